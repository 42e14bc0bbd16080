"""Quadratic discriminant analysis: Bayes' rule when each group has its own covariance matrix."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..checks.inputs import Labels, Table, checked_cases
from ..checks.printed import checked_qda
from ..checks.priors import Costs, Priors
from ..checks.sizes import checked_by_group
from .bayes import Rule
from .matrices import group_covariances, group_means
from .primitives import log_det, squared_distances


def fit_qda(X: Table, y: Labels = None, priors: Priors = None, costs: Costs = None) -> "QDA":
    """Estimate each group's mean m_k, its own covariance matrix S_k, and its prior.

    Group k then scores ln prior_k - 1/2 ln |S_k| - 1/2 (x - m_k)' S_k^-1 (x - m_k). For the
    arithmetic, see `lh.QDA.scores??`. `priors` and `costs` are as in `fit_lda`.
    """
    sample = checked_by_group(X, y, "QDA")
    means = group_means(sample)
    covariances = group_covariances(sample)  # S_k for each group
    if priors is None:
        priors = dict(zip(sample.groups, sample.counts / sample.n, strict=True))
    return QDA(means, covariances, priors, costs)


@dataclass(frozen=True, eq=False, repr=False)
class QDA(Rule):
    """The quadratic rule. Use `fit_qda`, or give printed matrices, with {group: S_k}."""

    means: pd.DataFrame
    covariances: Mapping[Any, pd.DataFrame]
    priors: pd.Series
    costs: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        vars(self).update(checked_qda(self))

    def scores(self, X: Table) -> pd.DataFrame:
        """q_k(x) = ln prior_k - 1/2 ln |S_k| - 1/2 (x - m_k)' S_k^-1 (x - m_k): rows x groups."""
        x = checked_cases(X, self.means.columns)
        q = []
        for m_k, (group, prior) in zip(self.means.to_numpy(), self.priors.items(), strict=True):
            S_k = self.covariances[group].to_numpy()
            D2 = squared_distances(x.to_numpy(), m_k, S_k)
            q.append(np.log(prior) - log_det(S_k) / 2 - D2 / 2)
        return pd.DataFrame(np.transpose(q), x.index, self.means.index, copy=False)

    def distances(self, X: Table) -> pd.DataFrame:
        """The squared Mahalanobis distances (x - m_k)' S_k^-1 (x - m_k): rows x groups."""
        x = checked_cases(X, self.means.columns)
        groups = zip(self.means.to_numpy(), self.covariances.values(), strict=True)
        D2 = [squared_distances(x.to_numpy(), m_k, S_k) for m_k, S_k in groups]
        return pd.DataFrame(np.transpose(D2), x.index, self.means.index)

    def _tables(self) -> dict[str, Any]:
        return {
            "QDA: priors": self.priors.to_frame(),
            "Costs": self.costs,
            "Group means": self.means,
        }
