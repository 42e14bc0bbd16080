"""From a table to X and y, with an account of every row."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from .groups import group_labels, plain_labels
from .measurements import read_measurements
from .names import find_column, find_predictors, from_dicts
from .rows import file_rows, row_numbers


def prepare(
    table: pd.DataFrame, group: Hashable, predictors: Iterable[Hashable], *, keep_case: bool = False
) -> tuple[pd.DataFrame, pd.Series]:
    """`X` and `y` of the complete rows. Prints which rows were left out, and why.

    Names match whatever their letter case, and `X` and `y` carry them as you gave them. Set
    `keep_case=True` if labels such as AA, Aa and aa are really different groups.
    """
    if not isinstance(table, pd.DataFrame):
        raise DataError("The table must be a DataFrame. Read a file with read_table first.")
    columns = find_predictors(table, predictors)
    position = find_column(table, group)
    if position in columns.values():
        raise DataError(f"'{group}' is the group column. Remove it from the predictors.")
    labels = group_labels(table, position, keep_case)
    X = read_measurements(table, columns)
    missing = {group: labels.isna().to_numpy()} | {name: X[name].isna().to_numpy() for name in X}
    complete = ~np.any(list(missing.values()), axis=0)
    y = plain_labels(labels[complete], table.iloc[:, position].dtype).rename(group)
    print(_account(table, missing, labels, y), *_doubts(table, X, labels), sep="\n")
    if y.nunique() < 2:
        raise DataError(
            f"The complete rows have {'only one group' if len(y) else 'no group'} in '{group}', "
            "and the analysis needs two or more. Check the group column, or leave out a predictor "
            "that has many missing values."
        )
    return X[complete], y


def ungrouped(table: pd.DataFrame, group: Hashable, predictors: Iterable[Hashable]) -> pd.DataFrame:
    """`X` for the rows that have every predictor but no group. They are cases to classify."""
    X = read_measurements(table, find_predictors(table, predictors))
    labels = group_labels(table, find_column(table, group), keep_case=True)
    no_group, gaps = labels.isna().to_numpy(), X.isna().any(axis=1).to_numpy()
    if (no_group & gaps).any():
        print(f"Cannot classify {row_numbers(table, no_group & gaps)}: a predictor is missing.")
    return X[no_group & ~gaps]


def new_cases(
    table: pd.DataFrame | Iterable[Mapping[Any, Any]], predictors: Iterable[Hashable]
) -> pd.DataFrame:
    """`X` for cases to classify, from a DataFrame or from a list with one dict for each case."""
    predictors = [predictors] if isinstance(predictors, str) else list(predictors)
    if not isinstance(table, pd.DataFrame):
        table = [table] if isinstance(table, Mapping) else list(table)
    if len(table) == 0:
        raise DataError("There are no new cases. Give at least one.")
    if isinstance(table, list):
        table = from_dicts(table, predictors)
    X = read_measurements(table, find_predictors(table, predictors))
    for name in X:
        if X[name].isna().any():
            raise DataError(
                f"A new case has no value for '{name}' ({row_numbers(table, X[name].isna())}). "
                "Fill it in, or remove that case."
            )
    return X


def _doubts(table: pd.DataFrame, X: pd.DataFrame, labels: pd.Series) -> Iterator[str]:
    """Things that may be right, but are more often slips."""
    for name, column in X.items():
        if column.count() >= 10 and (np.diff(column.dropna()) == 1).all():
            yield (
                f"Check: '{name}' counts up by 1 from row to row. If it is an ID, remove it from "
                "the predictors. In a sorted file an ID gives perfect, but false, results."
            )
    for label, size in labels.value_counts(sort=False).items():
        if size == 1:
            place = row_numbers(table, labels == label)
            yield f"Check: group '{label}' has only one case ({place}). Is it a typing error?"


def _account(
    table: pd.DataFrame, missing: dict[Hashable, np.ndarray], labels: pd.Series, y: pd.Series
) -> str:
    """The rows used and left out, in a few lines however long the table is."""
    sizes = y.value_counts().sort_index()
    lines = [f"Used {len(y):,} of {len(table):,} rows."]
    if len(y):
        lines.append("Groups: " + ", ".join(f"{label} ({n:,})" for label, n in sizes.items()) + ".")
    gaps = {name: blank for name, blank in missing.items() if blank.any()}
    if gaps:
        rows = file_rows(table)
        lines.append(f"Left out {len(table) - len(y):,} with a missing value:")
        for name, blank in list(gaps.items())[:10]:
            lines.append(
                f"  '{name}' has {blank.sum():,} missing: {row_numbers(table, blank, rows)}"
            )
        if len(gaps) > 10:
            lines.append(f"  Also missing in {listing(list(gaps)[10:], 20)}")
    lost = [label for label in labels.cat.categories if label not in sizes.index]
    if lost:
        lines.append(f"A whole group is lost, because it has no complete row: {listing(lost)}.")
    return "\n".join(lines)
