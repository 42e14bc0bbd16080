"""From a table to X and y, with an account of every row."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd

from ..checks.errors import DataError, listing
from .groups import check_is_group, check_spelling, group_labels, plain_labels
from .measurements import coded, find_levels, read_values
from .names import as_list, folded, select
from .predictors import check_collinear, check_counters
from .rows import file_rows, where
from .summaries import second_blocks, summary_words

Names = Hashable | Iterable[Hashable]  # one name, or several


def prepare(
    table: pd.DataFrame,
    group: Names,
    predictors: Names,
    *,
    keep_case: bool = False,
    keep: Names = None,
    like: pd.DataFrame | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """`X` and `y` of the complete rows. Prints which rows were left out, and why.

    Set `keep_case=True` if labels such as AA, Aa and aa really differ. `keep` lists predictors or
    labels that a message doubted, but that are right. For test rows, `like` is the training `X`.
    """
    keep = as_list(keep)
    by, columns, labels, words, apart = _sort_out(table, group, predictors, keep)
    if (marked := words.notna() & labels.notna()).any():
        raise DataError(
            f"'{words[marked].iloc[0]}' marks a summary, not a case. Delete {where(words.notna())}. "
            f"If it is a real name, set keep={[*keep, *set(words[marked])]} (KEEP in the notebook)."
        )
    if (apart & labels.notna()).any():
        raise DataError(
            f"A second block stands under an empty row: {where(apart)}. Delete it if it holds means "
            "or other results. If it holds cases, delete the empty rows above them."
        )
    cases = (words.isna() & ~apart).to_numpy()
    if like is None:
        check_is_group(labels[cases])
    values, labels = read_values(columns[cases]), labels[cases]
    complete = _account(values, labels)
    y = plain_labels(labels[complete], by.iloc[:, -1] if by.shape[1] == 1 else by.iloc[:, 0].isna())
    if y.nunique() < (2 if like is None else 1):
        raise DataError(
            f"The complete rows have {'only one group' if len(y) else 'no group'} in '{y.name}'. "
            "Check that column, or leave out a predictor that has many missing values. If it "
            "holds formulas, open the file in Excel and save it."
        )
    X = coded(values[complete], find_levels(values[complete]) if like is None else _levels(like))
    if like is None:
        for _, column in [(y.name, labels), *values[complete].select_dtypes("category").items()]:
            check_spelling(column, keep_case, keep)
        check_counters(values.select_dtypes(float), labels, keep)
        check_collinear(X, keep)
        for name in values.select_dtypes("category"):
            first = _levels(X)[folded(name)][0]
            print(f"'{name}' is text. Each value has a 0/1 column, except '{first}'.")
        for label in y.value_counts().loc[lambda size: size == 1].index:
            print(f"Check: group '{label}' has only one case ({where(y == label)}). Is it a typo?")
    X.index = y.index = table.index[cases][complete]
    return X, y


def ungrouped(table: pd.DataFrame, group: Names, predictors: Names) -> pd.DataFrame:
    """`X` for the rows that have every predictor but no group. They are cases to classify."""
    _, columns, labels, words, apart = _sort_out(table, group, predictors, [])
    cases = (labels.notna() | words.isna() & ~apart).to_numpy()
    values, new = read_values(columns[cases]), labels[cases].isna()
    whole = values.notna().all(axis=1)
    if (new & ~whole).any():
        print(f"Cannot classify {where(new & ~whole)}: a predictor is missing.")
    X = coded(values[new & whole], find_levels(values[~new & whole]))
    return X.set_axis(table.index[cases][new & whole])


def new_cases(
    table: Any, predictors: Names, *, like: pd.DataFrame | None = None, decimal: str | None = None
) -> pd.DataFrame:
    """`X` for a DataFrame of cases, or a dict for each case. It is coded `like` a prepared `X`."""
    predictors = as_list(predictors)
    if not isinstance(table, pd.DataFrame):
        cases = [table] if isinstance(table, Mapping) else list(table)
        if not all(isinstance(case, Mapping) for case in cases):
            raise DataError('Write each new case with its names, such as {"age": 31, "mass": 4.2}.')
        loose = [{folded(name): value for name, value in case.items()} | {**case} for case in cases]
        lines = [[case.get(name, case.get(folded(name))) for name in predictors] for case in loose]
        table = pd.DataFrame(lines, columns=predictors, dtype=object)
    if len(table) == 0:
        raise DataError("There are no new cases. Give at least one.")
    values = read_values(select(table.set_axis(file_rows(table)), predictors), decimal)
    for name, blank in values.isna().items():
        if blank.any():
            raise DataError(f"A new case has no value for '{name}' ({where(blank)}). Fill it in.")
    return coded(values, _levels(like)).set_axis(table.index)


def _levels(X: pd.DataFrame | None) -> dict[str, list[str]]:
    return {} if X is None else X.attrs.get("levels", {})


def _sort_out(table: pd.DataFrame, group: Names, predictors: Names, keep: list) -> tuple[Any, ...]:
    """The group's and predictors' columns, the labels, and the two signs that a row is no case."""
    if not isinstance(table, pd.DataFrame):
        raise DataError("The table must be a DataFrame. Read a file with read_table first.")
    table, group, predictors = table.set_axis(file_rows(table)), as_list(group), as_list(predictors)
    select(table, group + predictors)
    by, columns = select(table, group), select(table, predictors)
    labels = group_labels(by)
    words = pd.Series(summary_words(table, labels.cat.codes.to_numpy(), keep), table.index)
    apart = second_blocks(columns.select_dtypes("number"), labels.cat.codes.to_numpy())
    if (out := (words.notna() | apart) & labels.isna()).any():
        print(f"Left out {where(out)}: a summary, or numbers under an empty row, and not a case.")
    return by, columns, labels, words, pd.Series(apart, table.index)


def _account(values: pd.DataFrame, labels: pd.Series) -> Any:
    """Print the rows used and left out, in a few lines. Return which rows are complete."""
    missing = pd.concat([labels.isna(), values.isna()], axis=1)
    complete = ~missing.any(axis=1).to_numpy()
    sizes = labels[complete].value_counts(sort=False)
    print(f"Used {complete.sum():,} of {len(labels):,} rows.")
    print("Groups:", ", ".join(f"{k} ({n:,})" for k, n in sorted(sizes.items()) if n) + ".")
    if not complete.all():
        print(f"Left out {sum(~complete):,} with a missing value:")
    for name, blank in missing.loc[:, missing.any()].iloc[:, :10].items():
        print(f"  '{name}' has {blank.sum():,} missing: {where(blank)}")
    if lost := list(sizes.index[sizes == 0]):
        print(f"A whole group is lost, because it has no complete row: {listing(lost)}.")
    return complete
