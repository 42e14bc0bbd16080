"""Does a covariance matrix have an inverse? If not, say which columns are the cause."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .errors import COLLINEAR, CONSTANT, DataError, listing
from .sample import Sample

SINGULAR = 1e-11  # an eigenvalue of the correlation matrix below this counts as 0
POOLED = "within every group"


def in_group(group: object) -> str:
    return f"in group {listing([group])}"


def invertible(S: pd.DataFrame, where: str = POOLED) -> np.ndarray:
    """The numbers of S, if it has an inverse. `where` finishes a sentence in the message.

    We judge by the correlations. They have no units, so a change of units changes no verdict.
    """
    values = S.to_numpy()
    sd = np.sqrt(with_spread(values.diagonal(), S.columns, where))
    R = values / sd / sd[:, None]
    if np.linalg.eigvalsh(R)[0] < SINGULAR:
        raise _why_singular(R, S.columns, where)
    return values


def each_invertible(covariances: Mapping[Any, pd.DataFrame]) -> list[np.ndarray]:
    """The numbers of each group's S_k, if they all have an inverse."""
    return [invertible(S_k, in_group(group)) for group, S_k in covariances.items()]


def with_spread(variances: np.ndarray, predictors: pd.Index, where: str = POOLED) -> np.ndarray:
    """The variances, or sums of squares, if none of them is 0."""
    if variances.min() <= 0:
        raise DataError(
            f"Column {listing(predictors[variances <= 0])} is constant {where}, so it has no "
            "spread there to measure distances by. Leave it out of this calculation.",
            CONSTANT,
        )
    return variances


def count_axes(eigenvalues: np.ndarray, B: np.ndarray, W: np.ndarray, sample: Sample) -> int:
    """How many eigenvalues of W^-1 B are more than rounding error? There must be one.

    A float has about 16 digits. The solver's error grows with the gaps between the groups, and the
    error in the means with their distance from 0. Correlated predictors inflate both.
    """
    sd = np.sqrt(W.diagonal())
    inflation = np.linalg.inv(W / sd / sd[:, None]).diagonal()
    in_solving = 1e-15 * inflation @ (B.diagonal() / W.diagonal())
    in_the_means = 1e-24 + 1e-30 * sample.n * inflation @ (sample.values[0] / sd) ** 2
    count = min(sample.g - 1, int((eigenvalues > sample.p * (in_solving + in_the_means)).sum()))
    if count == 0:
        raise DataError(
            f"The groups {listing(sample.groups)} have exactly the same means, so no axis "
            "separates them. Did you centre each group by itself? Use the original values."
        )
    return count


def _why_singular(R: np.ndarray, predictors: pd.Index, where: str) -> DataError:
    """The eigenvectors with eigenvalue 0 show which columns take part."""
    e, V = np.linalg.eigh(R)
    if e[0] < -SINGULAR:
        return DataError(
            f"No real data has this covariance matrix of {listing(predictors)} {where}: it is not "
            "positive definite. Check the numbers that you typed, or give more digits."
        )
    share = np.linalg.norm(V[:, e < 2 * SINGULAR], axis=1)
    return DataError(
        f"Columns {listing(predictors[share > 1e-6])} are collinear {where}: one of them "
        "can be computed from the others, like a total or a copy in another unit. "
        "Leave one of them out. If none is computed, look for one extreme row.",
        COLLINEAR,
    )
