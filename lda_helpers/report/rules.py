"""Two more rules to set beside LDA. Both are called like `fit_lda`, so folds can repeat them."""

import warnings
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from ..checks.inputs import Table, checked, checked_cases
from ..checks.priors import Costs, Priors, checked_costs, checked_priors
from ..checks.rank import SINGULAR
from ..checks.sample import ROUNDING
from ..stats import LDA, fit_lda, stepwise
from ..stats.bayes import decide, posteriors


@dataclass(frozen=True, eq=False)
class Logistic:
    """Group k scores b_k' x + c_k, and its probability is proportional to exp(score)."""

    coefficients: pd.DataFrame  # predictors x groups
    constants: pd.Series
    costs: pd.DataFrame | None
    separated: list[tuple[Any, Any]]  # the pairs of groups that it separates perfectly

    def scores(self, X: Table) -> pd.DataFrame:
        return checked_cases(X, self.coefficients.index) @ self.coefficients + self.constants

    def posterior(self, X: Table) -> pd.DataFrame:
        return posteriors(self.scores(X))

    def predict(self, X: Table) -> pd.Series:
        return decide(self.scores(X), self.costs)


def fit_logistic(
    X: pd.DataFrame, y: pd.Series, priors: Priors = None, costs: Costs = None
) -> Logistic:
    """scikit-learn's logistic regression with no penalty; multinomial for 3 or more groups.

    To be fair to LDA, it takes the same priors: each constant moves by ln(prior / sample share).
    """
    from sklearn.linear_model import LogisticRegression

    sample = checked(X, y)
    groups, codes, counts = sample.groups, sample.codes, sample.counts
    # Uncorrelated columns of one size give the same probabilities, and the search is quicker.
    centre, spread = sample.values.mean(axis=0), sample.values.std(axis=0)
    spread[spread <= ROUNDING * np.abs(centre)] = np.inf  # a constant column gets no weight
    sizes, directions = np.linalg.eigh(np.atleast_2d(np.cov(((sample.values - centre) / spread).T)))
    A = directions / np.sqrt(np.where(sizes > SINGULAR, sizes, np.inf)) / spread[:, None]
    model = LogisticRegression(C=np.inf, tol=1e-8, max_iter=300)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # with separated groups, the search can never settle
        model.fit((sample.values - centre) @ A, codes)
    b, c = A @ model.coef_.T, model.intercept_
    if len(groups) == 2:  # scikit-learn gives only the second group's score
        b, c = np.c_[np.zeros(len(b)), b], np.r_[0, c]
    c = c - centre @ b
    pairs = _separated(sample.values @ b + c, codes)
    shift = np.log(checked_priors(priors, groups, counts) * counts.sum() / counts)
    return Logistic(
        pd.DataFrame(b, sample.predictors, groups),
        pd.Series(c + shift, groups, name="constant"),
        checked_costs(costs, groups),
        [(groups[j], groups[k]) for j, k in pairs],
    )


def _separated(scores: np.ndarray, codes: np.ndarray) -> list[tuple[int, int]]:
    """The pairs of groups that do not overlap, not even through a group between them."""
    g = scores.shape[1]
    own = [scores[codes == k] for k in range(g)]
    overlap = np.array([(rows >= rows[:, [k]]).any(axis=0) for k, rows in enumerate(own)])
    _, island = connected_components(overlap, directed=False)
    return [(j, k) for j, k in combinations(range(g), 2) if island[j] != island[k]]


@dataclass(frozen=True, eq=False)
class Stepwise:
    """LDA on the predictors that stepwise selection chose. With none, the priors decide."""

    steps: pd.DataFrame
    chosen: list[Any]
    lda: LDA | None
    priors: pd.Series
    costs: pd.DataFrame | None

    def predict(self, X: pd.DataFrame) -> pd.Series:
        if self.lda:
            return self.lda.predict(X)
        scores = np.tile(np.log(self.priors.to_numpy()), (len(X), 1))
        return decide(pd.DataFrame(scores, X.index, self.priors.index), self.costs)


def fit_stepwise(
    X: pd.DataFrame, y: pd.Series, priors: Priors = None, costs: Costs = None
) -> Stepwise:
    """Run `stepwise`, then `fit_lda` on the predictors that remain."""
    sample = checked(X, y)
    steps = stepwise(sample, None)
    last_action = dict(zip(steps["predictor"], steps["action"], strict=True))
    chosen = [name for name in X if last_action.get(name) == "enter"]
    shares = checked_priors(priors, sample.groups, sample.counts)
    lda = fit_lda(X[chosen], y, priors, costs) if chosen else None
    table = checked_costs(costs, sample.groups)
    return Stepwise(steps, chosen, lda, pd.Series(shares, sample.groups), table)
