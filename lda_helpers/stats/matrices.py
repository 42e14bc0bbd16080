"""Group means, covariance matrices and scatter matrices."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from ..checks.inputs import Labels, Sample, Table, checked
from .whitening import Whitening, whiten

ROUNDING = 1e-13  # a spread this small, relative to the mean, is only rounding error


def group_means(X: Table, y: Labels) -> pd.DataFrame:
    """The mean vector m_k of each group: groups x predictors."""
    return summarise(X, y).means_table()


def group_covariances(X: Table, y: Labels) -> dict[object, pd.DataFrame]:
    """Each group's covariance matrix, S_k = sum of (x - m_k)(x - m_k)' / (n_k - 1)."""
    summary = summarise(X, y)
    summary.require_group_rows(2, "A covariance matrix")
    return {group: summary.square_table(S_k) for group, S_k in summary.covariances.items()}


def pooled_covariance(X: Table, y: Labels) -> pd.DataFrame:
    """S = W / (n - g): the average of the S_k, with weights n_k - 1."""
    summary = summarise(X, y)
    return summary.square_table(summary.S)


def within_scatter(X: Table, y: Labels) -> pd.DataFrame:
    """W = sum over all rows of (x - m_k)(x - m_k)', where m_k is the row's own group mean."""
    summary = summarise(X, y)
    return summary.square_table(summary.W)


def between_scatter(X: Table, y: Labels) -> pd.DataFrame:
    """B = sum over groups of n_k (m_k - m)(m_k - m)', where m is the grand mean."""
    summary = summarise(X, y)
    return summary.square_table(summary.B)


@dataclass(frozen=True)
class Summary:
    """All that discriminant analysis needs from a sample.

    The p x p matrices are built only when a call asks for them, because they can be huge.
    """

    sample: Sample
    counts: np.ndarray  # n_k
    means: np.ndarray  # g x p
    deviations: list[np.ndarray]  # for each group, n_k x p: x - m_k

    @cached_property
    def scatters(self) -> np.ndarray:
        """g x p x p: each group's sum of (x - m_k)(x - m_k)'."""
        scatters = np.array([d.T @ d for d in self.deviations])
        group, column = np.nonzero(self._is_constant(scatters.diagonal(axis1=1, axis2=2)))
        scatters[group, column, :] = scatters[group, :, column] = 0
        return scatters

    @property
    def squares(self) -> np.ndarray:
        """g x p: each group's sum of (x - m_k)^2. These are the diagonals of `scatters`."""
        squares = np.array([np.einsum("ij,ij->j", d, d) for d in self.deviations])
        return np.where(self._is_constant(squares), 0, squares)

    def _is_constant(self, squares: np.ndarray) -> np.ndarray:
        return squares <= self.counts[:, None] * (ROUNDING * self.means) ** 2

    @property
    def sizes(self) -> tuple[int, int, int]:
        """n rows, p predictors, g groups."""
        n, p = self.sample.values.shape
        return n, p, len(self.counts)

    @property
    def grand_mean(self) -> np.ndarray:
        return self.counts @ self.means / self.counts.sum()

    @property
    def W(self) -> np.ndarray:
        return self.scatters.sum(axis=0)

    @property
    def B(self) -> np.ndarray:
        gaps = self.means - self.grand_mean
        return (gaps.T * self.counts) @ gaps

    @property
    def S(self) -> np.ndarray:
        n, _, g = self.sizes
        self.require_rows(g + 1)
        return self.W / (n - g)

    @property
    def covariances(self) -> dict[object, np.ndarray]:
        """S_k for each group."""
        matrices = self.scatters / (self.counts - 1)[:, None, None]
        return dict(zip(self.sample.groups, matrices, strict=True))

    def pooled_whitening(self) -> Whitening:
        """The whitening of S. It needs n - g >= p."""
        _, p, g = self.sizes
        self.require_rows(p + g)
        return whiten(self.S, self.sample.predictors, "within every group")

    def group_whitenings(self, purpose: str, spare_rows: int = 0) -> list[Whitening]:
        """The whitening of each S_k. It needs n_k - 1 >= p."""
        self.require_group_rows(self.sizes[1] + 1 + spare_rows, purpose)
        return [
            whiten(S_k, self.sample.predictors, f"in group {listing([group])}")
            for group, S_k in self.covariances.items()
        ]

    def require_rows(self, least: int) -> None:
        n, p, g = self.sizes
        if n < least:
            raise DataError(
                f"Too few rows: {p} predictors and {g} groups need at least {least} rows, and "
                f"there are {n}. Use fewer predictors or groups, or collect more rows."
            )

    def require_group_rows(self, least: int, purpose: str) -> None:
        if self.counts.min() < least:
            small = ", ".join(
                f"group {listing([group])} has {n_k}"
                for group, n_k in zip(self.sample.groups, self.counts, strict=True)
                if n_k < least
            )
            fewer = "use fewer predictors, " if least > 3 else ""
            raise DataError(
                f"{purpose} needs at least {least} rows in each group, but {small}. "
                f"Collect more rows, {fewer}or leave small groups out."
            )

    def means_table(self) -> pd.DataFrame:
        return pd.DataFrame(self.means, self.sample.groups, self.sample.predictors)

    def square_table(self, matrix: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(matrix, self.sample.predictors, self.sample.predictors)


def summarise(X: Table, y: Labels) -> Summary:
    """Check `X` and `y`, then centre each group on its own mean."""
    sample = checked(X, y)
    parts = sample.split()
    means = np.array([_centre(part) for part in parts])
    return Summary(sample, np.array([len(part) for part in parts]), means, parts)


def _centre(part: np.ndarray) -> np.ndarray:
    """Subtract the mean from these rows, and return it. Two steps keep more of the digits."""
    origin = part[0].copy()
    part -= origin  # a constant column, even 0.1, is now exactly 0
    shift = np.ones(len(part)) @ part / len(part)
    part -= shift
    return origin + shift
