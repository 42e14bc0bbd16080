"""Invert a covariance matrix safely, or say which columns make that impossible."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing

COLLINEAR = 1e-11  # an eigenvalue of the correlation matrix below this counts as 0


@dataclass(frozen=True)
class Whitening:
    """A covariance matrix, written as S = L L' with a triangular L (its Cholesky factor).

    After the change of coordinates x -> A'x, Mahalanobis distance is ordinary distance.
    """

    sd: np.ndarray
    root: np.ndarray  # the Cholesky factor of the correlation matrix, so L = diag(sd) root

    @cached_property
    def A(self) -> np.ndarray:
        """The inverse of L'. Then A' S A = I and S^-1 = A A'."""
        return np.linalg.inv(self.root).T / self.sd[:, None]

    @cached_property
    def log_det(self) -> float:
        """ln |S| = 2 ln |L|."""
        return 2 * np.log(self.sd * self.root.diagonal()).sum()

    def squared_distances(self, deviations: np.ndarray) -> np.ndarray:
        """D^2 = d' S^-1 d for each row d."""
        whitened = self.A.T @ deviations.T
        return np.einsum("ij,ij->j", whitened, whitened)


def whiten(S: np.ndarray, predictors: pd.Index, where: str) -> Whitening:
    """Factor S, on the correlation scale. Correlations have no units, so a change of units
    cannot change the verdict. `where` finishes a sentence, such as "within every group".
    """
    require_spread(S.diagonal(), predictors, where)
    sd = np.sqrt(S.diagonal())
    R = S / sd / sd[:, None]
    try:
        np.linalg.cholesky(R - COLLINEAR * np.eye(len(R)))  # fails if an eigenvalue is that small
    except np.linalg.LinAlgError:
        raise _why_singular(R, predictors, where) from None
    return Whitening(sd, np.linalg.cholesky(R))


def _why_singular(R: np.ndarray, predictors: pd.Index, where: str) -> DataError:
    """The eigenvectors with eigenvalue 0 show which columns take part."""
    e, V = np.linalg.eigh(R)
    if e[0] < -COLLINEAR:
        return DataError(
            f"No real data has this covariance matrix of {listing(predictors)} {where}: it is not "
            "positive definite. Check the numbers that you typed, or give more digits."
        )
    share = np.linalg.norm(V[:, e < 2 * COLLINEAR], axis=1)
    return DataError(
        f"Columns {listing(predictors[share > 1e-6])} are collinear {where}: one of them "
        "can be computed from the others, like a total or a copy in another unit. "
        "Leave one of them out. If none is computed, look for one extreme row."
    )


def require_spread(variances: np.ndarray, predictors: pd.Index, where: str) -> None:
    """Refuse a predictor whose variance, or sum of squares, is 0."""
    if variances.min() <= 0:
        raise DataError(
            f"Column {listing(predictors[variances <= 0])} is constant {where}, so it has no "
            "spread there to measure distances by. Leave it out of this calculation."
        )
