"""Read and check the group column."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import MAX_GROUPS, DataError, listing
from .cells import (
    tidy,
)
from .measurements import EXCEL_ERRORS, bad_cell
from .names import tidy_name
from .rows import row_numbers, source_of

SUMMARY_ROWS = {"total", "grand total", "sum", "mean", "average", "jumlah", "rata-rata"}


def group_labels(table: pd.DataFrame, position: int, keep_case: bool) -> pd.Series:
    """The checked group of each row, as a categorical, with NaN where it is missing."""
    name = table.columns[position]
    column = table.iloc[:, position]
    codes, found = pd.factorize(column, sort=isinstance(column.dtype, pd.CategoricalDtype))
    source = source_of(table)
    names = _label_names(list(found), source.labels.get(name, {}) if source else {})
    merged, groups = pd.factorize(np.array([*names, None], dtype=object))
    labels = pd.Series(pd.Categorical.from_codes(merged[codes], list(groups)), table.index)
    _check_is_group(name, labels)
    spellings = defaultdict(list)
    for label, size in labels.value_counts(sort=False).items():
        spellings[str(label).casefold()].append(label)
        if label in EXCEL_ERRORS:
            cells = labels.to_numpy(dtype=object)
            raise bad_cell(table, name, cells, cells == label, None)
        if size == 1 and str(label).casefold().rstrip(":") in SUMMARY_ROWS:
            raise DataError(
                f"Column '{name}', {row_numbers(table, labels == label)}: '{label}' looks like a "
                "summary of the other rows, not a case. Delete that row, or rename its group."
            )
    for alike in spellings.values():
        if len(alike) > 1 and not keep_case:
            places = "; ".join(
                f"'{label}' in {row_numbers(table, labels == label)}" for label in alike
            )
            raise DataError(
                f"Some labels in '{name}' differ only in letter case: {places}. If these are "
                "typos, correct them. If they are different groups, such as the genotypes AA, Aa "
                "and aa, set keep_case=True (KEEP_CASE = True in the notebook)."
            )
    return labels


def _label_names(found: list[Any], value_labels: dict[Any, str]) -> list[Any]:
    """Labels of one kind: all whole numbers, all decimal numbers, all True/False, or all text."""
    if all(isinstance(label, (bool, np.bool_)) for label in found):
        return found
    names = [
        int(cell) if not isinstance(cell, str | None) and float(cell).is_integer() else cell
        for cell in tidy(found)
    ]
    # Two SPSS codes with one value label stay two groups.
    uses = Counter(value_labels.get(code) for code in names)
    for k, code in enumerate(names):
        if label := value_labels.get(code):
            names[k] = label if uses[label] == 1 else f"{label} ({code})"
    if any(isinstance(label, str) for label in names):
        return [None if label is None else tidy_name(label) for label in names]
    return names


def _check_is_group(name: Hashable, labels: pd.Series) -> None:
    """Refuse a column that is really a measurement or an ID."""
    groups = labels.cat.categories
    g, n = len(groups), labels.count()
    too_many = g > MAX_GROUPS or g == n > 2 or (g > 4 and n < 2 * g)
    way_on = "Choose the column that says which group each row belongs to."
    if not too_many and groups.dtype.kind in "iuf":
        too_many = g > 20 or (g > 10 and (groups.dtype.kind == "f" or n < 5 * g))
        way_on += " If these numbers really are groups, write them as names, such as G1 and G2."
    if too_many:
        limit = f" The limit is {MAX_GROUPS} groups." if g > MAX_GROUPS else ""
        raise DataError(
            f"The group column '{name}' has {g:,} different values in {n:,} rows "
            f"({listing(groups, 5)}), so it looks like a measurement or an ID.{limit} {way_on}"
        )


def plain_labels(labels: pd.Series, dtype: Any) -> pd.Series:
    """Ordinary text or numbers. Only a column that was categorical stays so, in its own order."""
    labels = labels.cat.remove_unused_categories()
    if isinstance(dtype, pd.CategoricalDtype):
        return labels.cat.as_ordered() if dtype.ordered else labels
    return labels.astype(labels.cat.categories.dtype)
