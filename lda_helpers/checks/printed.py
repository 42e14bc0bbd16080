"""Check the parts of a rule. They may have been typed in from a textbook."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .errors import MAX_GROUPS, DataError, listing
from .inputs import Table, as_frame, as_numbers
from .priors import checked_costs, checked_priors
from .rank import POOLED, in_group, invertible
from .typed import as_floats, positions


def checked_lda(rule: Any) -> dict[str, Any]:
    """The parts of an LDA rule, labelled and in one order."""
    parts = _shared_parts(rule)
    return parts | {"covariance": _covariance(rule.covariance, parts["means"].columns, POOLED)}


def checked_qda(rule: Any) -> dict[str, Any]:
    """The parts of a QDA rule, labelled and in one order."""
    parts = _shared_parts(rule)
    groups, predictors = parts["means"].axes
    if not isinstance(rule.covariances, Mapping):
        raise DataError("Give the covariance matrices by group name, as {group: matrix}.")
    given = list(rule.covariances.values())
    order = positions(rule.covariances, groups, "The covariances", "groups")
    covariances = {
        group: _covariance(given[k], predictors, in_group(group))
        for group, k in zip(groups, order, strict=True)
    }
    return parts | {"covariances": covariances}


def _shared_parts(rule: Any) -> dict[str, Any]:
    means = _means(rule.means)
    priors = pd.Series(checked_priors(rule.priors, means.index), means.index, name="prior")
    return {"means": means, "priors": priors, "costs": checked_costs(rule.costs, means.index)}


def _means(means: Table) -> pd.DataFrame:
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
    return pd.DataFrame(as_numbers(frame), frame.index, frame.columns, copy=True)


def _covariance(S: Table, predictors: pd.Index, where: str) -> pd.DataFrame:
    """The matrix in the order of `predictors`, if it has an inverse."""
    if isinstance(S, pd.DataFrame):
        what = "The covariance matrix's labels"
        rows, columns = (positions(names, predictors, what, "predictors") for names in S.axes)
        S = S.to_numpy()[rows][:, columns]
    values = as_floats(S, predictors.shape * 2, f"The covariance matrix {where}")
    _check_typing(values, predictors, where)
    matrix = pd.DataFrame((values + values.T) / 2, predictors, predictors, copy=False)
    invertible(matrix, where)
    return matrix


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
