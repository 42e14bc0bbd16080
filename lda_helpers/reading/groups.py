"""Read and check the group column."""

import re
from collections import Counter
from difflib import get_close_matches

import numpy as np
import pandas as pd

from ..checks.errors import MAX_GROUPS, DataError, listing
from .cells import tidy
from .measurements import EXCEL_ERROR, bad_cell
from .names import folded, tidy_name
from .rows import where


def group_labels(columns: pd.DataFrame) -> pd.Series:
    """The group of each row, as a categorical, with NaN where it is missing."""
    parts = [_labels(column).rename(name) for name, column in columns.items()]
    if len(parts) == 1:
        return parts[0]
    first, *others = (part.cat.rename_categories(str).astype(object) for part in parts)
    return first.str.cat(others, " / ").astype("category").rename(" / ".join(map(str, columns)))


def _labels(column: pd.Series) -> pd.Series:
    """Labels of one kind: all whole numbers, all decimal numbers, all True/False, or all text."""
    codes, found = pd.factorize(column, sort=column.dtype == "category")
    names = list(found if pd.api.types.infer_dtype(list(found)) == "boolean" else tidy(found))
    source = column.attrs.get("lda_source")
    value_labels = source.labels.get(folded(column.name), {}) if source else {}
    uses = Counter(value_labels.get(code) for code in names)
    for k, code in enumerate(names):
        if EXCEL_ERROR.fullmatch(str(code)):
            raise bad_cell(column, codes == k)
        if label := value_labels.get(code):  # Two SPSS codes with one label stay two groups.
            names[k] = label if uses[label] == 1 else f"{label} ({code})"
    if any(isinstance(label, str) for label in names):
        names = [None if label is None else tidy_name(label) for label in names]
    merged, groups = pd.factorize(np.array([*names, None], dtype=object))
    return pd.Series(pd.Categorical.from_codes(merged[codes], list(groups)), column.index)


def check_is_group(labels: pd.Series, is_test: bool) -> None:
    """Refuse a column that is really a measurement or an ID, or that is mostly empty."""
    groups, n, g = labels.cat.categories, labels.count(), len(labels.cat.categories)
    if 1 < g == n <= len(labels) / 2:
        raise DataError(f"'{labels.name}' is empty in {where(labels.isna())}. Fill in each group.")
    most = {"i": 20 if n >= 5 * g else 10, "f": 10}.get(groups.dtype.kind, MAX_GROUPS)
    if not is_test and (g > most or g == n > 2 or g > max(4, n / 2)):
        raise DataError(
            f"The group column '{labels.name}' has {g:,} different values in {n:,} rows "
            f"({listing(groups, 5)}), so it looks like a measurement or an ID. Choose another. "
            f"If they are groups ({MAX_GROUPS} at most), write number codes as names: G1, G2."
        )


def check_spelling(labels: pd.Series, keep_case: bool, keep: list) -> None:
    """Refuse two labels that are probably one, in the groups or in a text predictor."""
    sizes = labels.value_counts().loc[lambda size: size > 0]
    for label, size in sizes.items():
        alike = [other for other in sizes.index if folded(other) == folded(label)]
        if len(alike) > 1 and not keep_case:
            places = "; ".join(f"'{one}' in {where(labels == one)}" for one in alike)
            raise DataError(
                f"Some labels in '{labels.name}' differ only in letter case: {places}. Correct the "
                "typos. If they really differ, set keep_case=True (KEEP_CASE in the notebook)."
            )
        for other in sizes.index[sizes >= 4 * size] if size <= 2 and label not in keep else []:
            # Numbers and short words are no typos: "Type A" and "Type B" are meant to differ.
            a, b = (re.sub(r"\b\w{1,3}\b|\d", "", folded(name)) for name in (label, other))
            if a != b and abs(len(a) - len(b)) < 2 and get_close_matches(a, [b], 1, 0.75):
                raise DataError(
                    f"Column '{labels.name}', {where(labels == label)}: is '{label}' a typo for "
                    f"'{other}'? Correct it, or set keep={[*keep, label]} (KEEP in the notebook)."
                )


def plain_labels(labels: pd.Series, columns: pd.DataFrame) -> pd.Series:
    """Ordinary text or numbers. Only a column that was categorical stays so, in its own order."""
    used = labels.cat.remove_unused_categories()
    if list(columns.dtypes) == ["category"]:
        return used.cat.as_ordered() if columns.dtypes.iloc[0].ordered else used
    # A note in the column must not turn the codes of the real groups into text.
    groups, has_note = used.cat.categories, used.dtype != labels.dtype
    codes = has_note and all(re.fullmatch(r"0|-?[1-9]\d{0,9}", str(label)) for label in groups)
    return used.astype("int64" if codes else groups.dtype)
