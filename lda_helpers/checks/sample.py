"""A checked sample, with its sizes and its rows by group."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

ROUNDING = 1e-13  # a spread this small, relative to the mean, is only rounding error


@dataclass(frozen=True)
class Sample:
    """`X` and `y` as plain arrays: n rows, p predictors and g groups."""

    values: np.ndarray  # n x p numbers
    codes: np.ndarray  # the group of each row, as 0, 1, ..., g - 1
    index: pd.Index
    predictors: pd.Index
    groups: pd.Index

    @property
    def n(self) -> int:
        return len(self.codes)

    @property
    def p(self) -> int:
        return len(self.predictors)

    @property
    def g(self) -> int:
        return len(self.groups)

    @cached_property
    def counts(self) -> np.ndarray:
        """n_k for each group."""
        return np.array([len(part) for part in self.parts])

    def rows(self, k: int) -> np.ndarray:
        """The positions of the rows of group number k."""
        return np.flatnonzero(self.codes == k)

    @cached_property
    def parts(self) -> list[np.ndarray]:
        """For each group, its n_k x p numbers."""
        members = map(self.rows, range(self.g))
        return [np.array([column[rows] for column in self.values.T]).T for rows in members]

    @property
    def deviations(self) -> Iterator[np.ndarray]:
        """For each group, x - m_k. A column that is constant in the group gives exactly 0."""
        for x in self.parts:
            mean = x.mean(axis=0)
            d = x - mean
            d[:, np.einsum("ij,ij->j", d, d) <= len(d) * (ROUNDING * mean) ** 2] = 0
            yield d

    def labelled(self, matrix: Any) -> pd.DataFrame:
        """A p x p matrix, with the predictors' names on both sides."""
        return pd.DataFrame(matrix, self.predictors, self.predictors, copy=False)

    def without(self, row: int) -> "Sample":
        """The sample without the row at this position."""
        others = np.arange(self.n) != row
        kept = self.values[others], self.codes[others], self.index[others]
        return Sample(*kept, self.predictors, self.groups)
