"""Bayes' rule. LDA and QDA differ in their scores, and share the way from scores to decisions."""

import numpy as np
import pandas as pd

from ..checks.inputs import Table
from ..display import Result


class Rule(Result):
    """What `LDA` and `QDA` share."""

    means: pd.DataFrame  # groups x predictors
    priors: pd.Series
    costs: pd.DataFrame | None  # c(j | k): the true group k in rows, the assigned group j across

    def posterior(self, X: Table) -> pd.DataFrame:
        """P(k | x) = exp(score_k) / the sum of exp(score_j): rows x groups."""
        return posteriors(self._scores_to_compare(X))

    def expected_costs(self, X: Table) -> pd.DataFrame:
        """For each group j, the sum over k of P(k | x) c(j | k): rows x groups.

        Without costs, every mistake costs 1.
        """
        posterior = self.posterior(X)
        return 1 - posterior if self.costs is None else posterior @ self.costs

    def predict(self, X: Table) -> pd.Series:
        """The group with the highest posterior or, with costs, the lowest expected cost."""
        return decide(self._scores_to_compare(X), self.costs)

    def scores(self, X: Table) -> pd.DataFrame:
        raise NotImplementedError

    def _scores_to_compare(self, X: Table) -> pd.DataFrame:
        """The scores. Those of one row may all be shifted by the same amount."""
        return self.scores(X)


def posteriors(scores: pd.DataFrame) -> pd.DataFrame:
    """exp(score_k) / the sum of exp(score_j), along each row.

    We first take away the row's largest score. That changes no ratio, and exp cannot overflow.
    """
    weights = scores.to_numpy() - scores.to_numpy().max(axis=1, keepdims=True)
    np.exp(weights, out=weights)
    weights /= weights.sum(axis=1, keepdims=True)
    return pd.DataFrame(weights, scores.index, scores.columns, copy=False)


def decide(scores: pd.DataFrame, costs: pd.DataFrame | None = None) -> pd.Series:
    """The best group for each row. A tie goes to the first group."""
    if costs is None:
        best = scores.to_numpy().argmax(axis=1)
    else:
        best = (posteriors(scores).to_numpy() @ costs.to_numpy()).argmin(axis=1)
    groups = scores.columns.array[best]
    return pd.Series(groups, scores.index, scores.columns.dtype, "predicted", copy=False)
