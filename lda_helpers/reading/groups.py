"""Read and check the group column."""

import re
from collections import Counter
from collections.abc import Hashable
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import MAX_GROUPS, DataError, listing
from .cells import tidy
from .measurements import EXCEL_ERROR, bad_cell
from .names import folded, tidy_name, way_on
from .rows import row_numbers, source_of


def group_labels(table: pd.DataFrame, columns: dict[Hashable, int]) -> pd.Series:
    """The group of each row, as a categorical, with NaN where it is missing."""
    parts = [_labels(table, k).rename(name) for name, k in columns.items()]
    if len(parts) == 1:
        return parts[0]
    first, *others = (part.cat.rename_categories(str).astype(object) for part in parts)
    joined = first.str.cat([other.to_numpy() for other in others], sep=" / ")
    return joined.astype("category").rename(" / ".join(map(str, columns)))


def _labels(table: pd.DataFrame, position: int) -> pd.Series:
    """Labels of one kind: all whole numbers, all decimal numbers, all True/False, or all text."""
    column, source = table.iloc[:, position], source_of(table)
    codes, found = pd.factorize(column, sort=isinstance(column.dtype, pd.CategoricalDtype))
    names = list(found if pd.api.types.infer_dtype(list(found)) == "boolean" else tidy(found))
    value_labels = source.labels.get(column.name, {}) if source else {}
    uses = Counter(value_labels.get(code) for code in names)
    for k, code in enumerate(names):
        if isinstance(code, str) and EXCEL_ERROR.fullmatch(code):
            raise bad_cell(table, column.name, tidy(column), codes == k)
        if label := value_labels.get(code):  # Two SPSS codes with one label stay two groups.
            names[k] = label if uses[label] == 1 else f"{label} ({code})"
    if any(isinstance(label, str) for label in names):
        names = [None if label is None else tidy_name(label) for label in names]
    merged, groups = pd.factorize(np.array([*names, None], dtype=object))
    return pd.Series(pd.Categorical.from_codes(merged[codes], list(groups)), table.index)


def check_is_group(labels: pd.Series, rows: pd.Series) -> None:
    """Refuse a column that is really a measurement or an ID, or that is mostly empty."""
    groups = labels.cat.categories
    g, n = len(groups), labels.count()
    if 1 < g == n <= len(labels) / 2:
        raise DataError(
            f"'{labels.name}' names each group only once, and is empty in "
            f"{row_numbers(rows, labels.isna())}. Write the group in every row."
        )
    too_many = g > MAX_GROUPS or g == n > 2 or (g > 4 and n < 2 * g)
    advice = "Choose the column that says which group each row belongs to."
    if not too_many and groups.dtype.kind in "iuf":
        too_many = g > 20 or (g > 10 and (groups.dtype.kind == "f" or n < 5 * g))
        advice += " If these numbers really are groups, write them as names, such as G1 and G2."
    if too_many:
        limit = f" The limit is {MAX_GROUPS} groups." if g > MAX_GROUPS else ""
        raise DataError(
            f"The group column '{labels.name}' has {g:,} different values in {n:,} rows "
            f"({listing(groups, 5)}), so it looks like a measurement or an ID.{limit} {advice}"
        )


def check_spelling(labels: pd.Series, rows: pd.Series, keep_case: bool, keep: list[Any]) -> None:
    """Refuse two labels that are probably one, in the groups or in a text predictor."""
    sizes = labels.value_counts()
    # Numbers and short words are no typos: "Type A" and "Type B" are meant to differ.
    cores = {label: re.sub(r"\b\w{1,3}\b|\d", "", folded(label)) for label in sizes.index}
    for label, size in sizes[sizes > 0].items():
        alike = [other for other in cores if folded(other) == folded(label)]
        if len(alike) > 1 and not keep_case:
            places = "; ".join(f"'{one}' in {row_numbers(rows, labels == one)}" for one in alike)
            raise DataError(
                f"Some labels in '{labels.name}' differ only in letter case: {places}. If these "
                "are typos, correct them. If they are different, such as the genotypes AA, Aa "
                "and aa, set keep_case=True (KEEP_CASE in the notebook)."
            )
        for other in sizes.index[sizes >= 4 * size] if size <= 2 and label not in keep else []:
            one, two = cores[label], cores[other]
            if (
                one != two
                and abs(len(one) - len(two)) < 2
                and get_close_matches(one, [two], 1, 0.75)
            ):
                raise DataError(
                    f"Column '{labels.name}', {row_numbers(rows, labels == label)}: is '{label}' a "
                    f"typo for '{other}'? Correct it. If it is right, {way_on(keep, label)}"
                )


def plain_labels(labels: pd.Series, dtype: Any) -> pd.Series:
    """Ordinary text or numbers. Only a column that was categorical stays so, in its own order."""
    used = labels.cat.remove_unused_categories()
    if isinstance(dtype, pd.CategoricalDtype):
        return used.cat.as_ordered() if dtype.ordered else used
    groups = used.cat.categories
    # A note in the column must not turn the codes of the real groups into text.
    codes = all(re.fullmatch(r"0|-?[1-9]\d{0,9}", str(label)) for label in groups)
    return used.astype(
        "int64" if codes and len(groups) < labels.cat.categories.size else groups.dtype
    )
