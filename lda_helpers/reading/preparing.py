"""From a table to X and y, with an account of every row."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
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
            f"'{words[marked].iloc[0]}' marks a summary. Delete {where(words.notna())}. If it is "
            f"a real case, set keep={[*keep, *set(words[marked])]} (KEEP in the notebook)."
        )
    if (apart & labels.notna()).any():
        raise DataError(
            f"A second block stands under an empty row: {where(apart)}. Delete it if it holds "
            "means or other results. If it holds cases, delete the empty rows above them."
        )
    if (out := words.notna() | apart).any():
        print(f"Left out {where(out)}: a summary, or numbers under an empty row, and not a case.")
    check_is_group(labels[cases := ~out.to_numpy()], is_test=like is not None)
    values, labels = read_values(columns[cases]), labels[cases]
    complete = _account(values, labels)
    y = plain_labels(labels[complete], by)
    if y.nunique() < (2 if like is None else 1):
        raise DataError(
            f"The complete rows have {'only one group' if len(y) else 'no group'} in '{y.name}'. "
            "Check that column, or leave out a predictor that has many missing values. If it "
            "holds formulas, open the file in Excel and save it."
        )
    levels = find_levels(values[complete]) if like is None else like.attrs.get("levels", {})
    X = coded(values[complete], levels)
    if like is None:
        check_spelling(labels, keep_case, keep)
        for name, column in values[complete].select_dtypes("category").items():
            check_spelling(column, keep_case, keep)
            found = listing(levels[folded(name)])
            print(f"'{name}' is text: {found}. Each but the first gets a 0/1 column.")
        check_counters(values.select_dtypes(float), labels, keep)
        check_collinear(X, keep)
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
        if not cases or not all(isinstance(case, Mapping) for case in cases):
            raise DataError('Give at least one case, with its names: [{"age": 31, "mass": 4.2}].')
        loose = [{folded(name): value for name, value in case.items()} | {**case} for case in cases]
        lines = [[case.get(name, case.get(folded(name))) for name in predictors] for case in loose]
        table = pd.DataFrame(lines, columns=predictors, dtype=object)
    levels = {} if like is None else like.attrs.get("levels", {})
    named = table.set_axis(file_rows(table))
    words = summary_words(named, np.full(len(table), -1), sum(levels.values(), []))
    if words.notna().any():
        raise DataError(f"A summary is no new case. Delete or rename {where(words.notna())}.")
    values = read_values(select(named, predictors), decimal)
    for name, blank in values.isna().items():
        if blank.any():
            raise DataError(f"A new case has no value for '{name}' ({where(blank)}). Fill it in.")
    return coded(values, levels).set_axis(table.index)


def _sort_out(table: pd.DataFrame, group: Names, predictors: Names, keep: list) -> tuple[Any, ...]:
    """The group's and predictors' columns, the labels, and the two signs that a row is no case."""
    if not isinstance(table, pd.DataFrame):
        raise DataError("The table must be a DataFrame. Read a file with read_table first.")
    table, group, predictors = table.set_axis(file_rows(table)), as_list(group), as_list(predictors)
    chosen = select(table, group + predictors if group and predictors else [])
    by, columns = chosen.iloc[:, : len(group)], chosen.iloc[:, len(group) :]
    labels = group_labels(by)
    words = summary_words(table, labels.cat.codes.to_numpy(), keep)
    apart = second_blocks(columns.select_dtypes("number"), labels.cat.codes.to_numpy())
    return by, columns, labels, words, pd.Series(apart, table.index)


def _account(values: pd.DataFrame, labels: pd.Series) -> np.ndarray:
    """Print the rows used and left out, in a few lines. Return which rows are complete."""
    missing = pd.concat([labels.isna(), values.isna()], axis=1)
    complete = ~missing.any(axis=1).to_numpy()
    sizes = labels[complete].value_counts(sort=False)
    print(f"Used {complete.sum():,} of {len(labels):,} rows.")
    print(f"Groups: {', '.join(f'{k} ({n:,})' for k, n in sorted(sizes.items()) if n) or 'none'}.")
    if not complete.all():
        print(f"Left out {(~complete).sum():,} with a missing value:")
    for name, blank in missing.loc[:, missing.any()].iloc[:, :10].items():
        print(f"  '{name}' has {blank.sum():,} missing: {where(blank)}")
    if lost := list(sizes.index[sizes == 0]):
        print(f"A whole group is lost, because it has no complete row: {listing(lost)}.")
    return complete
