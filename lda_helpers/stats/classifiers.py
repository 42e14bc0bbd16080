"""Linear and quadratic discriminant analysis."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from ..checks.inputs import Labels, Table, blocks, checked_cases
from ..checks.priors import Costs, Priors, check_names, checked_costs, checked_priors
from ..display import Result
from .decisions import decide, posteriors
from .matrices import summarise
from .printed import checked_covariance, checked_means
from .whitening import Whitening


def fit_lda(X: Table, y: Labels, priors: Priors = None, costs: Costs = None) -> "LDA":
    """Estimate the group means and one pooled covariance matrix S = W / (n - g).

    priors: None (the sample proportions), "equal", or {group: probability}.
    costs: {true group: {assigned group: cost}}, or a DataFrame with the true group in rows.
    """
    summary = summarise(X, y)
    _, p, g = summary.sizes
    summary.require_rows(p + g)
    groups = summary.sample.groups
    priors = dict(zip(groups, checked_priors(priors, groups, summary.counts), strict=True))
    return LDA(summary.means_table(), summary.S, priors, costs)


def fit_qda(X: Table, y: Labels, priors: Priors = None, costs: Costs = None) -> "QDA":
    """Estimate a mean and a covariance matrix S_k for each group. See `fit_lda` for the rest."""
    summary = summarise(X, y)
    summary.require_group_rows(summary.sizes[1] + 1, "QDA")
    groups = summary.sample.groups
    priors = dict(zip(groups, checked_priors(priors, groups, summary.counts), strict=True))
    return QDA(summary.means_table(), summary.covariances, priors, costs)


class Classifier(Result):
    """What LDA and QDA share: Bayes' rule, applied to their own scores."""

    means: pd.DataFrame
    priors: pd.Series
    costs: pd.DataFrame | None

    def posterior(self, X: Table) -> pd.DataFrame:
        """P(k | x) = exp(score_k) / sum of exp(score_j): rows x groups."""
        values, index = checked_cases(X, self.means.columns)
        return self._by_group(posteriors(self._scores(values)), index)

    def predict(self, X: Table) -> pd.Series:
        """The group with the highest posterior or, with costs, the lowest expected cost."""
        values, index = checked_cases(X, self.means.columns)
        best = [decide(self._scores(values[rows]), self.costs) for rows in blocks(len(values))]
        return as_predictions(np.concatenate(best), self.means.index, index)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        """Groups x rows. The scores of one row may all be shifted by the same amount."""
        raise NotImplementedError

    def _by_group(self, numbers: np.ndarray, index: pd.Index) -> pd.DataFrame:
        return pd.DataFrame(numbers.T, index, self.means.index, copy=False)

    def _check_shared_parts(self) -> None:
        means = checked_means(self.means)
        priors = pd.Series(checked_priors(self.priors, means.index), means.index, name="prior")
        vars(self).update(means=means, priors=priors, costs=checked_costs(self.costs, means.index))


@dataclass(frozen=True, eq=False, repr=False)
class LDA(Classifier):
    """Bayes' rule for normal groups that share one covariance matrix S.

    Group k scores d_k(x) = b_k' x + c_k. Use `fit_lda`, or give a textbook's printed matrices:
    `means` is groups x predictors, and `priors` is "equal" or {group: probability}.
    """

    means: pd.DataFrame
    covariance: pd.DataFrame
    priors: pd.Series
    costs: pd.DataFrame | None = None
    _whitening: Whitening = field(init=False)

    def __post_init__(self) -> None:
        self._check_shared_parts()
        S, whitening = checked_covariance(self.covariance, self.means.columns, "within every group")
        vars(self).update(covariance=S, _whitening=whitening)

    @property
    def coefficients(self) -> pd.DataFrame:
        """b_k = S^-1 m_k: predictors x groups."""
        return pd.DataFrame(self._functions(0)[0].T, self.means.columns, self.means.index)

    @property
    def constants(self) -> pd.Series:
        """c_k = -1/2 m_k' S^-1 m_k + ln prior_k."""
        return pd.Series(self._functions(0)[1], self.means.index, name="constant")

    def scores(self, X: Table) -> pd.DataFrame:
        """The classification functions d_k(x) = b_k' x + c_k: rows x groups."""
        values, index = checked_cases(X, self.means.columns)
        return self._by_group(self._linear_scores(values, origin=0), index)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        # An origin among the groups gives the same differences, and keeps their digits.
        return self._linear_scores(values, origin=self.means.to_numpy()[0])

    def _linear_scores(self, values: np.ndarray, origin: Any) -> np.ndarray:
        b, c = self._functions(origin)
        scores = b @ values.T
        scores += c[:, None]
        return scores

    def _functions(self, origin: Any) -> tuple[np.ndarray, np.ndarray]:
        """b_k = S^-1 (m_k - origin) and c_k = -1/2 b_k' (m_k + origin) + ln prior_k."""
        means, A = self.means.to_numpy(), self._whitening.A
        b = (means - origin) @ A @ A.T
        return b, -0.5 * (b * (means + origin)).sum(axis=1) + np.log(self.priors.to_numpy())

    def _tables(self) -> dict[str, Any]:
        return {
            "LDA: priors": self.priors.to_frame(),
            "Costs": self.costs,
            "Group means": self.means,
            "Classification functions": pd.concat([self.coefficients, self.constants.to_frame().T]),
        }


@dataclass(frozen=True, eq=False, repr=False)
class QDA(Classifier):
    """Bayes' rule for normal groups that each have their own covariance matrix S_k.

    Use `fit_qda`, or give printed matrices as for `LDA`, with `covariances` as {group: S_k}.
    """

    means: pd.DataFrame
    covariances: Mapping[Any, pd.DataFrame]
    priors: pd.Series
    costs: pd.DataFrame | None = None
    _whitenings: list[Whitening] = field(init=False)

    def __post_init__(self) -> None:
        self._check_shared_parts()
        if not isinstance(self.covariances, Mapping):
            raise DataError("Give the covariance matrices by group name, as {group: matrix}.")
        check_names(list(self.covariances), self.means.index, "The covariances", "groups")
        covariances, whitenings = {}, []
        for group in self.means.index:
            covariances[group], whitening = checked_covariance(
                self.covariances[group], self.means.columns, f"in group {listing([group])}"
            )
            whitenings.append(whitening)
        vars(self).update(covariances=covariances, _whitenings=whitenings)

    def scores(self, X: Table) -> pd.DataFrame:
        """q_k(x) = -1/2 ln |S_k| - 1/2 (x - m_k)' S_k^-1 (x - m_k) + ln prior_k: rows x groups."""
        values, index = checked_cases(X, self.means.columns)
        return self._by_group(self._scores(values), index)

    def _scores(self, values: np.ndarray) -> np.ndarray:
        means, priors = self.means.to_numpy(), self.priors.to_numpy()
        return quadratic_scores(values, means, self._whitenings, priors)

    def _tables(self) -> dict[str, Any]:
        return {
            "QDA: priors": self.priors.to_frame(),
            "Costs": self.costs,
            "Group means": self.means,
        }


def quadratic_scores(
    values: np.ndarray, means: np.ndarray, whitenings: list[Whitening], priors: np.ndarray
) -> np.ndarray:
    """QDA's scores, groups x rows."""
    scores = np.empty((len(means), len(values)))
    for rows in blocks(len(values)):
        block = np.asfortranarray(values[rows])
        for k, whitening in enumerate(whitenings):
            D2 = whitening.squared_distances(block - means[k])
            scores[k, rows] = -0.5 * (whitening.log_det + D2) + np.log(priors[k])
    return scores


def as_predictions(numbers: np.ndarray, groups: pd.Index, index: pd.Index) -> pd.Series:
    """Turn group numbers back into the user's own labels."""
    return pd.Series(groups.values[numbers.astype(np.intp)], index, name="predicted", copy=False)
