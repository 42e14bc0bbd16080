"""From a table to X and y, with an account of every row."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from ..checks.errors import DataError, listing
from .groups import check_is_group, check_spelling, group_labels, plain_labels
from .measurements import coded, find_levels, read_values
from .names import as_list, find_columns, folded, way_on
from .predictors import check_collinear, check_counters
from .rows import file_rows, row_numbers
from .summaries import second_blocks, summary_words


def prepare(
    table: pd.DataFrame,
    group: Hashable | list[Hashable],
    predictors: Iterable[Hashable],
    *,
    keep_case: bool = False,
    keep: Iterable[Hashable] | None = None,
    like: pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """`X` and `y` of the complete rows. Prints which rows were left out, and why.

    Set `keep_case=True` if labels such as AA, Aa and aa really differ. `keep` lists predictors or
    labels that a message doubted, but that are right. For test rows, `like` is the training `X`.
    """
    keep = as_list(keep)
    values, labels, rows, not_cases = _read(table, group, predictors, keep)
    if len(not_cases):
        print(f"Not cases, but summaries or a block under an empty row: {_all(not_cases)}.")
    if like is None:
        check_is_group(labels, rows)
    missing = pd.concat([labels.isna(), values.isna()], axis=1)
    complete = ~missing.any(axis=1).to_numpy()
    first, *others = find_columns(table, group, "group").values()
    y = plain_labels(labels[complete], None if others else table.dtypes.iloc[first])
    print(*_account(missing, labels, y, rows), sep="\n")
    if y.nunique() < (2 if like is None else 1):
        raise DataError(
            f"The complete rows have {'only one group' if len(y) else 'no group'} in '{y.name}'. "
            "Check the group column, or leave out a predictor that has many missing values. If it "
            "holds formulas, open the file in Excel and save it."
        )
    levels = find_levels(values[complete]) if like is None else like.attrs.get("levels", {})
    X = coded(values[complete], levels, rows[complete])
    if like is None:
        text = values.select_dtypes("category")
        for name, column in text.items():
            print(
                f"'{name}' is text, coded 0/1. The baseline, all 0, is '{levels[folded(name)][0]}'."
            )
            check_spelling(
                column[complete].cat.remove_unused_categories(), rows[complete], keep_case, keep
            )
        check_spelling(labels, rows, keep_case, keep)
        for label in y.value_counts().loc[lambda size: size == 1].index:
            place = row_numbers(rows[complete], y == label)
            print(f"Check: group '{label}' has only one case ({place}). Is it a typing error?")
        check_counters(values.select_dtypes(float), labels, keep)
        check_collinear(X, keep)
    return X, y


def ungrouped(
    table: pd.DataFrame, group: Hashable | list[Hashable], predictors: Iterable[Hashable]
) -> pd.DataFrame:
    """`X` for the rows that have every predictor but no group. They are cases to classify."""
    values, labels, rows, not_cases = _read(table, group, predictors, keep=None)
    if len(not_cases):
        print(f"Not classified: {_all(not_cases)}, a summary or a block under an empty row.")
    no_group, gaps = labels.isna().to_numpy(), values.isna().any(axis=1).to_numpy()
    if (no_group & gaps).any():
        print(f"Cannot classify {row_numbers(rows, no_group & gaps)}: a predictor is missing.")
    return coded(
        values[no_group & ~gaps], find_levels(values[~no_group & ~gaps]), rows[no_group & ~gaps]
    )


def new_cases(
    table: pd.DataFrame | Iterable[Mapping[Any, Any]],
    predictors: Iterable[Hashable],
    *,
    like: pd.DataFrame | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    """`X` for cases to classify, from a DataFrame or from a list with one dict for each case.

    `like` is the `X` from `prepare`. Text predictors get its 0/1 columns.
    """
    predictors = as_list(predictors)
    if not isinstance(table, pd.DataFrame):
        cases = [table] if isinstance(table, Mapping) else list(table)
        if not all(isinstance(case, Mapping) for case in cases):
            raise DataError(
                'Write each new case with its names, such as {"length": 4.2, "age": 3}.'
            )
        loose = [{folded(name): value for name, value in case.items()} | {**case} for case in cases]
        lines = [[case.get(name, case.get(folded(name))) for name in predictors] for case in loose]
        table = pd.DataFrame(lines, columns=predictors, dtype=object)
    if len(table) == 0:
        raise DataError("There are no new cases. Give at least one.")
    values, rows = (
        read_values(table, find_columns(table, predictors, "predictors"), decimal),
        file_rows(table),
    )
    for name, blank in values.isna().items():
        if blank.any():
            raise DataError(
                f"A new case has no value for '{name}' ({row_numbers(rows, blank)}). "
                "Fill it in, or remove that case."
            )
    return coded(values, {} if like is None else like.attrs.get("levels", {}), rows)


def _read(
    table: pd.DataFrame, group: Any, predictors: Any, keep: list[Any] | None
) -> tuple[pd.DataFrame, pd.Series, pd.Series, pd.Series]:
    """The predictors, groups and row numbers of the cases, and the numbers of the other rows.

    A summary without a group is left out. One with a group is refused, unless `keep` is None.
    """
    columns, by = find_columns(table, predictors, "predictors"), find_columns(table, group, "group")
    if both := [name for name, k in by.items() if k in columns.values()]:
        raise DataError(f"{listing(both)} is the group column. Remove it from the predictors.")
    labels, rows = group_labels(table, by), file_rows(table)
    words = summary_words(table, labels, keep or [])
    out, has_group = pd.notna(words), labels.notna().to_numpy()
    if keep is not None and (out & has_group).any():
        word = words[out & has_group][0]
        raise DataError(
            f"'{word}' marks a summary of other rows, not a case. Delete "
            f"{row_numbers(rows, out)}. If it is a real name, {way_on(keep, word)}"
        )
    out &= ~has_group
    values = read_values(table[~out], columns)
    apart = second_blocks(values.select_dtypes(float), labels[~out], rows[~out], table[~out])
    if keep is not None and (apart & has_group[~out]).any():
        raise DataError(
            f"A second block stands under an empty row: {row_numbers(rows[~out], apart)}. "
            "If these are means or other results, delete them. If they are cases, delete the "
            "empty rows above them."
        )
    apart &= ~has_group[~out]
    out[~out] = apart
    return values[~apart], labels[~out], rows[~out], rows[out]


def _all(rows: pd.Series) -> str:
    return row_numbers(rows, rows.notna())


def _account(
    missing: pd.DataFrame, labels: pd.Series, y: pd.Series, rows: pd.Series
) -> Iterator[str]:
    """The rows used and left out, in a few lines however long the table is."""
    sizes = y.value_counts().sort_index()
    yield f"Used {len(y):,} of {len(rows):,} rows."
    if len(y):
        yield "Groups: " + ", ".join(f"{label} ({n:,})" for label, n in sizes.items()) + "."
    gaps = missing.loc[:, missing.any()]
    if gaps.size:
        yield f"Left out {len(rows) - len(y):,} with a missing value:"
    for name, blank in gaps.iloc[:, :10].items():
        yield f"  '{name}' has {blank.sum():,} missing: {row_numbers(rows, blank)}"
    if gaps.shape[1] > 10:
        yield f"  Also missing in {listing(gaps.columns[10:], 20)}"
    if lost := set(labels.dropna().unique()) - set(labels[~missing.any(axis=1)].unique()):
        yield f"A whole group is lost, because it has no complete row: {listing(sorted(lost))}."
