"""Linear discriminant analysis: Bayes' rule for normal groups with one covariance matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..checks.inputs import Labels, Table, checked_cases
from ..checks.printed import checked_lda
from ..checks.priors import Costs, Priors
from ..checks.sizes import checked_for_pooling
from .bayes import Rule
from .matrices import group_means, pooled_covariance
from .primitives import inverse, squared_distances


def fit_lda(X: Table, y: Labels = None, priors: Priors = None, costs: Costs = None) -> "LDA":
    """Estimate each group's mean m_k, one covariance matrix S for all groups, and the priors.

    Group k then scores b_k' x + c_k, and the highest score wins. For the arithmetic, see
    `lh.LDA.coefficients??`, `lh.LDA.constants??` and `lh.LDA.scores??`.

    priors: None (the sample proportions), "equal", or {group: probability}.
    costs: {true group: {assigned group: cost}}, or a DataFrame with the true group in rows.
    """
    sample = checked_for_pooling(X, y)
    means = group_means(sample)
    S = pooled_covariance(sample)  # W / (n - g)
    if priors is None:
        priors = dict(zip(sample.groups, sample.counts / sample.n, strict=True))
    return LDA(means, S, priors, costs)


@dataclass(frozen=True, eq=False, repr=False)
class LDA(Rule):
    """The linear rule. Use `fit_lda`, or give a textbook's printed matrices.

    `means` is groups x predictors, and `priors` is "equal" or {group: probability}.
    """

    means: pd.DataFrame
    covariance: pd.DataFrame
    priors: pd.Series
    costs: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        vars(self).update(checked_lda(self))

    @property
    def coefficients(self) -> pd.DataFrame:
        """b_k = S^-1 m_k: predictors x groups."""
        S, m = self.covariance, self.means.T
        return pd.DataFrame(inverse(S), S.index, S.columns) @ m

    @property
    def constants(self) -> pd.Series:
        """c_k = -1/2 b_k' m_k + ln prior_k."""
        b, m = self.coefficients, self.means.T
        return (-0.5 * (b * m).sum() + np.log(self.priors)).rename("constant")

    def scores(self, X: Table) -> pd.DataFrame:
        """The classification functions b_k' x + c_k: rows x groups."""
        x = checked_cases(X, self.means.columns)
        return x @ self.coefficients + self.constants

    def distances(self, X: Table) -> pd.DataFrame:
        """The squared Mahalanobis distances (x - m_k)' S^-1 (x - m_k): rows x groups."""
        x = checked_cases(X, self.means.columns)
        D2 = [squared_distances(x.to_numpy(), m, self.covariance) for m in self.means.to_numpy()]
        return pd.DataFrame(np.transpose(D2), x.index, self.means.index)

    def _scores_to_compare(self, X: Table) -> pd.DataFrame:
        """The two-group rule a'x - h, for each group against the first one.

        It decides as `scores` does. Subtracting the means first keeps more of the digits.
        """
        x, m = checked_cases(X, self.means.columns), self.means.to_numpy()
        a = (m - m[0]) @ inverse(self.covariance.to_numpy())
        h = (a * (m + m[0])).sum(axis=1) / 2 - np.log(self.priors.to_numpy())
        return pd.DataFrame((a @ x.to_numpy().T).T - h, x.index, self.means.index, copy=False)

    def _tables(self) -> dict[str, Any]:
        return {
            "LDA: priors": self.priors.to_frame(),
            "Costs": self.costs,
            "Group means": self.means,
            "Classification functions": pd.concat([self.coefficients, self.constants.to_frame().T]),
        }
