"""Check means and covariance matrices that were typed in from a textbook."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..checks.errors import MAX_GROUPS, DataError, listing
from ..checks.inputs import Table, as_frame, as_numbers
from ..checks.priors import as_floats, check_names
from .whitening import Whitening, whiten


def checked_means(means: Table) -> pd.DataFrame:
    """Groups x predictors, from a table or from {group: mean vector}."""
    if isinstance(means, Mapping):
        rows = [
            row if isinstance(row, Mapping | pd.Series) else [*np.ravel(row)]
            for row in means.values()
        ]
        if len(set(map(len, rows))) > 1:
            raise DataError(f"The means of {listing(means)} differ in length. Check each of them.")
        means = as_frame(rows, "means").set_axis(list(means))
    frame = as_frame(means, "means")
    if not 2 <= len(frame) <= MAX_GROUPS or frame.index.has_duplicates:
        raise DataError(f"means must have one row for each group, and 2 to {MAX_GROUPS} groups.")
    return pd.DataFrame(as_numbers(frame, means), frame.index, frame.columns, copy=True)


def checked_covariance(
    S: Table, predictors: pd.Index, where: str
) -> tuple[pd.DataFrame, Whitening]:
    """The matrix in the order of `predictors`, and its whitening."""
    what = f"The covariance matrix of {listing(predictors, 5)} {where}"
    if isinstance(S, pd.DataFrame):
        for names in S.axes:
            check_names(list(names), predictors, "The covariance matrix's labels", "predictors")
        S = S.reindex(index=predictors, columns=predictors)
    values = as_floats(S, predictors.shape * 2, what)
    _check_typing(values, predictors, where)
    whitening = whiten((values + values.T) / 2, predictors, where)
    return pd.DataFrame(values, predictors, predictors, copy=False), whitening


def _check_typing(S: np.ndarray, predictors: pd.Index, where: str) -> None:
    """Refuse a matrix with a slip of the finger in it. Rounding in print is fine."""
    slips = ~np.isfinite(S)
    if not slips.any():
        sd = np.sqrt(np.abs(S.diagonal()))
        slips = (np.abs(S - S.T) > 1e-4 * sd * sd[:, None]) | np.diag(S.diagonal() < 0)
    if slips.any():
        names = predictors[slips.any(axis=0)]
        raise DataError(
            f"The covariance matrix {where} must be complete and symmetric, with variances "
            f"above 0. Check what you typed for {listing(names)}."
        )
