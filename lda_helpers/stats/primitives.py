"""The few calculations that need care about rounding or speed. The other files use them.

Those for a covariance matrix start from its Cholesky factor L, where S = L L'. Its accuracy does
not depend on the units, so one predictor may be in grams and another in kilometres.
"""

from typing import Any

import numpy as np


def whitener(S: Any) -> np.ndarray:
    """L^-1. It turns a deviation d into z = L^-1 d, whose covariance matrix is I."""
    return np.linalg.inv(np.linalg.cholesky(S).T).T


def inverse(S: Any) -> np.ndarray:
    """S^-1."""
    A = whitener(S)
    return A.T @ A


def log_det(S: Any) -> float:
    """ln |S|. The determinant itself is often too large or too small for a computer."""
    return 2 * np.log(np.linalg.cholesky(S).diagonal()).sum()


def squared_distances(x: np.ndarray, m: Any, S: Any) -> np.ndarray:
    """The squared Mahalanobis distance (x - m)' S^-1 (x - m) of each row x.

    It is the squared length of L^-1 (x - m). We take 4096 rows at a time, because a small
    block stays in the processor's fast memory.
    """
    A, D2 = whitener(S), np.empty(len(x))
    for start in range(0, len(x), 4096):
        block = slice(start, start + 4096)
        z = A @ (x[block] - m).T
        D2[block] = np.einsum("ij,ij->j", z, z)  # the sum of squares of each column
    return D2


def mean_cubed_product(z: np.ndarray) -> float:
    """The mean of (z_i' z_j)^3 over all pairs of rows.

    It equals the sum of the squared third moments of the columns, which needs no n x n table.
    """
    return sum(np.sum(((z.T * column) @ z / len(z)) ** 2) for column in z.T)


def shortened(d: np.ndarray) -> np.ndarray:
    """A table with the same d'd, and no more rows than columns. A regression on it is quick."""
    return np.asarray(np.linalg.qr(d, mode="r"))
