"""Check `X` and `y`, and turn them into plain arrays. Every analysis starts here."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .errors import MAX_GROUPS, DataError, listing
from .sample import Sample

Table = Any  # a DataFrame, an array or a list of rows
Labels = Any  # a Series, an array or a list

ALL_ROWS = "all rows"
LARGEST = 1e100  # the squares of much larger numbers do not fit in a float


def checked(X: Table, y: Labels = None, optional_y: bool = False) -> Sample:
    """The sample, or a `DataError` that says why `X` and `y` cannot be analysed.

    A sample that is already checked passes straight through. With `optional_y`,
    leaving out `y` makes all the rows one group.
    """
    if isinstance(X, Sample):
        return X
    frame = as_frame(X)
    if as_one := y is None and optional_y:
        y = pd.Categorical.from_codes(np.zeros(len(frame), dtype=int), [ALL_ROWS])
    labels = as_labels(y, "y")
    check_pairing(X if is_labelled(X) else frame.index, y, "X and y")
    index = frame.index if is_labelled(X) else labels.index
    values = as_numbers(frame)
    codes, groups = as_codes(labels, index)
    if len(groups) < 2 and not as_one:
        raise DataError(
            f"y has only one group, {listing(groups)}. Discriminant analysis compares groups: "
            "keep the rows of at least two, or choose another group column."
        )
    return Sample(values, codes, index, frame.columns, groups)


def checked_cases(X: Table, predictors: pd.Index) -> pd.DataFrame:
    """The cases to classify, with just the predictors. Columns are matched by name."""
    frame = as_frame([X] if _is_one_case(X, predictors) else X)
    if not frame.columns.equals(predictors):
        if missing := [name for name in predictors if name not in frame.columns]:
            raise DataError(
                f"The new data has no column {listing(missing)}. It has {listing(frame.columns)}. "
                f"Columns are matched by name: use pd.DataFrame(rows, columns={list(predictors)})."
            )
        if isinstance(X, np.ndarray | list) and not isinstance(X[0], Mapping):
            raise DataError(
                f"The new data has {frame.shape[1]} columns without names. "
                f"Give just the {len(predictors)} predictors {listing(predictors)}."
            )
        frame = frame[predictors]
    return pd.DataFrame(as_numbers(frame), frame.index, predictors, copy=False)


def _is_one_case(X: Table, predictors: pd.Index) -> bool:
    """Is it one row, such as {"FL": 15, "CW": 34}, and not a table or a column?"""
    if isinstance(X, Mapping):
        return not any(np.ndim(value) for value in X.values())
    if isinstance(X, pd.Series):
        return len(predictors) > 1 or predictors[0] in X.index and X.name != predictors[0]
    is_flat = isinstance(X, list | tuple | np.ndarray) and len(X) > 0 and np.isscalar(X[0])
    return is_flat and len(predictors) > 1


def is_labelled(data: object) -> bool:
    """Does it carry an index of its own?"""
    return isinstance(data, pd.DataFrame | pd.Series)


def as_frame(X: Table, name: str = "X") -> pd.DataFrame:
    """`X` as a DataFrame. Columns without names are called x1, x2, ..."""
    if isinstance(X, pd.DataFrame):
        return X
    try:
        frame = pd.DataFrame(X, copy=False)
    except (ValueError, TypeError):
        raise DataError(
            f"{name} must be a table, such as a DataFrame or a list of rows of equal length."
        ) from None
    if frame.columns.equals(pd.RangeIndex(frame.shape[1])):
        frame.columns = [f"x{j + 1}" for j in range(frame.shape[1])]
    return frame


def as_labels(y: Labels, name: str) -> pd.Series:
    """`y` as a Series."""
    if isinstance(y, pd.Series):
        return y
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        return y.iloc[:, 0]
    if getattr(y, "ndim", 1) != 1 or not isinstance(y, list | tuple) and not hasattr(y, "dtype"):
        raise DataError(f"{name} must be one column of group labels, such as table['species'].")
    return pd.Series(y, copy=False)


def check_pairing(first: Any, second: Any, names: str) -> None:
    """Refuse two inputs whose rows may not belong together."""
    if len(first) != len(second):
        raise DataError(
            f"{names} have different lengths: {len(first)} and {len(second)} rows. "
            "Take both from the same rows of one table."
        )
    if is_labelled(first) and is_labelled(second) and not first.index.equals(second.index):
        raise DataError(
            f"{names} have different indexes, so their rows may not belong together. Take both "
            "from the same table after you sort or filter it. If the order is already right, "
            "add .to_numpy() to one of them."
        )


def as_numbers(frame: pd.DataFrame) -> np.ndarray:
    """The frame as an array of finite floats."""
    if frame.empty:
        raise DataError("The table has no rows or no columns. Check your filter and column names.")
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()].unique()
        raise DataError(f"Column {listing(twice)} appears twice. Keep one, or rename the other.")
    dtypes = set(frame.dtypes.to_numpy())
    if any(dtype.kind not in "fiub" for dtype in dtypes):
        _refuse_text(frame)
    if not all(isinstance(dtype, np.dtype) and dtype.kind != "O" for dtype in dtypes):
        frame = frame.astype("Float64").astype(float)  # turns pd.NA into NaN
    values = frame.to_numpy(dtype=float)
    if not -LARGEST < values.min() <= values.max() < LARGEST:  # NaN fails this too
        _refuse_gaps(frame, values)
    return values


def as_codes(labels: pd.Series, index: pd.Index) -> tuple[np.ndarray, pd.Index]:
    """Number the groups 0, 1, ...: in a categorical's own order, otherwise sorted."""
    try:
        codes, found = pd.factorize(labels.values, sort=True)
    except TypeError:
        raise DataError("Each group label must be one word or number, such as 'A' or 1.") from None
    if (codes < 0).any():
        raise DataError(
            f"The group is missing in row {listing(index[codes < 0], 10)}. "
            "Fill it in, or leave those rows out with lh.prepare(table, group, predictors)."
        )
    if len(found) > MAX_GROUPS:
        raise DataError(
            f"There are {len(found)} groups ({listing(found, 3)}), and the limit is {MAX_GROUPS}. "
            "Is this a measurement or an ID? Choose the column that names each row's group."
        )
    groups = list(found) if found.dtype.kind in "mM" else found.tolist()
    return codes.astype(np.int8), pd.Index(groups, name=labels.name)


def _refuse_text(frame: pd.DataFrame) -> None:
    numeric = {"floating", "integer", "mixed-integer-float", "boolean", "decimal", "empty"}
    text = [name for name in frame if pd.api.types.infer_dtype(frame[name]) not in numeric]
    if text:
        raise DataError(
            f"Column {listing(text)} holds text, dates or categories, not numbers. Leave it out, "
            "or use lh.prepare(table, group, predictors). That codes categories as 0/1 columns, "
            "and in a column of numbers it finds the cell that is not one."
        )


def _refuse_gaps(frame: pd.DataFrame, values: np.ndarray) -> None:
    for bad, problem, remedy in [
        (np.isnan(values), "missing", "Fill them in, or leave those rows out with dropna()."),
        (np.isinf(values), "infinite", "Look for a division by 0 or a log of 0, and correct it."),
        (np.abs(values) >= LARGEST, "huge (1e100 or more)", "Correct them, or change the unit."),
    ]:
        if bad.any():
            raise DataError(
                f"Column {listing(frame.columns[bad.any(axis=0)])} has {problem} values, "
                f"in row {listing(frame.index[bad.any(axis=1)], 10)}. {remedy}"
            )
