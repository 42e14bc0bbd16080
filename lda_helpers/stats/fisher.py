"""Fisher's discriminant axes, also called canonical discriminant functions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from ..checks.inputs import Labels, Table, checked_cases
from ..checks.priors import Costs, Priors, checked_costs, checked_priors
from ..display import Result
from .classifiers import as_predictions
from .decisions import decide
from .distributions import chi2_p
from .matrices import Summary, summarise


@dataclass(frozen=True, eq=False, repr=False)
class Fisher(Result):
    """The axes LD1, LD2, ... on which the groups lie furthest apart. Made by `fit_fisher`."""

    eigenvalues: pd.Series  # between- over within-group sum of squares, on each axis
    coefficients: pd.DataFrame  # predictors x axes; the scores have within-group variance 1
    means: pd.DataFrame  # groups x predictors
    counts: pd.Series  # n_k
    covariance: pd.DataFrame  # the pooled S

    @property
    def proportions(self) -> pd.Series:
        """The proportion of trace: each eigenvalue over their sum."""
        return (self.eigenvalues / self.eigenvalues.sum()).rename("proportion")

    @property
    def canonical_correlations(self) -> pd.Series:
        """sqrt(eigenvalue / (1 + eigenvalue))."""
        return np.sqrt(self.eigenvalues / (1 + self.eigenvalues)).rename("canonical correlation")

    @property
    def constants(self) -> pd.Series:
        """-a'm for each axis a, which gives the grand mean m a score of 0."""
        return pd.Series(self._constants(), self.eigenvalues.index, name="constant")

    @property
    def standardized(self) -> pd.DataFrame:
        """Each coefficient times its predictor's pooled within-group standard deviation."""
        return self.coefficients.mul(np.sqrt(np.diag(self.covariance)), axis=0)

    @property
    def structure(self) -> pd.DataFrame:
        """The pooled within-group correlation of each predictor with each axis: S a / sd."""
        return (self.covariance @ self.coefficients).div(np.sqrt(np.diag(self.covariance)), axis=0)

    @property
    def centroids(self) -> pd.DataFrame:
        """The mean score of each group: groups x axes."""
        return self.transform(self.means)

    @property
    def wilks(self) -> pd.DataFrame:
        """Row j tests whether the groups differ on axis j or on any later axis.

        wilks = product of 1 / (1 + eigenvalue) over those axes. Bartlett's approximation is
        chi2 = -(n - 1 - (p + g) / 2) ln wilks, with df = (p - j + 1)(g - j).
        """
        (g, p), n = self.means.shape, self.counts.sum()
        j = np.arange(1, len(self.eigenvalues) + 1)
        log_wilks = -np.log1p(self.eigenvalues.to_numpy())[::-1].cumsum()[::-1]
        chi2, df = -(n - 1 - (p + g) / 2) * log_wilks, (p - j + 1) * (g - j)
        columns = {"wilks": np.exp(log_wilks), "chi2": chi2, "df": df, "p": chi2_p(chi2, df)}
        return pd.DataFrame(columns, self.eigenvalues.index)

    def transform(self, X: Table) -> pd.DataFrame:
        """The scores a'(x - m): rows x axes."""
        values, index = checked_cases(X, self.means.columns)
        return pd.DataFrame(self._scores(values).T, index, self.eigenvalues.index, copy=False)

    def predict(self, X: Table) -> pd.Series:
        """The group with the nearest centroid. This equals LDA with equal priors.

        For scores z and a centroid c, |z - c|^2 is least where c'z - c'c / 2 is greatest.
        """
        values, index = checked_cases(X, self.means.columns)
        centroids = self._scores(self.means.to_numpy()).T
        nearness = centroids @ self._scores(values)
        nearness -= 0.5 * (centroids**2).sum(axis=1, keepdims=True)
        return as_predictions(decide(nearness), self.means.index, index)

    def cutting_scores(self, priors: Priors = None, costs: Costs = None) -> pd.DataFrame:
        """For each pair of groups, where to cut the axis on which they lie furthest apart.

        With centroids z1 and z2: midpoint = (z1 + z2) / 2, and the textbooks' size-weighted
        score is (n2 z1 + n1 z2) / (n1 + n2). The best cut under the priors and costs is
        midpoint + ln(prior2 c(1 | 2) / (prior1 c(2 | 1))) / (z1 - z2).
        """
        groups, z, n = self.means.index, self.centroids.to_numpy(), self.counts.to_numpy()
        risk = np.outer(checked_priors(priors, groups, n), np.ones(len(groups)))
        if (table := checked_costs(costs, groups)) is not None:
            risk *= table.to_numpy()
        i, j = np.triu_indices(len(groups), 1)
        axis = np.abs(z[i] - z[j]).argmax(axis=1)
        z1, z2 = z[i, axis], z[j, axis]
        with np.errstate(divide="ignore", invalid="ignore"):  # a cost or a gap of 0 leaves no cut
            shift = np.log(risk[j, i] / risk[i, j]) / (z1 - z2)
        columns = {
            "axis": self.eigenvalues.index[axis],
            "midpoint": (z1 + z2) / 2,
            "size-weighted": (n[j] * z1 + n[i] * z2) / (n[i] + n[j]),
            "with priors and costs": (z1 + z2) / 2 + shift,
        }
        pairs = pd.MultiIndex.from_arrays([groups[i], groups[j]], names=["group", "against"])
        return pd.DataFrame(columns, pairs)

    def _constants(self) -> np.ndarray:
        counts = self.counts.to_numpy()
        return -counts @ self.means.to_numpy() / counts.sum() @ self.coefficients.to_numpy()

    def _scores(self, values: np.ndarray) -> np.ndarray:
        scores = self.coefficients.to_numpy().T @ values.T
        scores += self._constants()[:, None]
        return scores

    def _tables(self) -> dict[str, Any]:
        strength = [self.eigenvalues, self.proportions, self.canonical_correlations]
        return {
            "Fisher's axes": pd.concat(strength, axis=1),
            "Coefficients": pd.concat([self.coefficients, self.constants.to_frame().T]),
            "Centroids": self.centroids,
        }


def fit_fisher(X: Table, y: Labels) -> Fisher:
    """Find the directions a that maximise a'Ba / a'Wa: the eigenvectors of W^-1 B.

    There are min(g - 1, p) of them, or fewer if an eigenvalue is 0. Each is scaled so that
    a'Sa = 1, and signed so that its largest standardized coefficient is positive.
    """
    summary = summarise(X, y)
    sample = summary.sample
    eigenvalues, vectors = _eigen(summary)
    standardized = vectors * np.sqrt(summary.S.diagonal())[:, None]
    largest = np.abs(standardized).round(8).argmax(axis=0)  # a tie goes to the first predictor
    signs = np.sign(standardized[largest, np.arange(len(eigenvalues))])
    axes = pd.Index([f"LD{j + 1}" for j in range(len(eigenvalues))])
    return Fisher(
        pd.Series(eigenvalues, axes, name="eigenvalue"),
        pd.DataFrame(vectors * signs, sample.predictors, axes),
        summary.means_table(),
        pd.Series(summary.counts, sample.groups, name="n"),
        summary.square_table(summary.S),
    )


def _eigen(summary: Summary) -> tuple[np.ndarray, np.ndarray]:
    """After whitening, W is (n - g) I. So the axes are the main directions of the group means."""
    n, p, g = summary.sizes
    A = summary.pooled_whitening().A
    whitened_means = (summary.means - summary.grand_mean) @ A
    weights = np.sqrt(summary.counts / (n - g))[:, None]
    _, roots, directions = np.linalg.svd(weights * whitened_means, full_matrices=False)
    rounding = 1e-12 * (1 + roots[0]) + 1e-15 * (np.abs(summary.grand_mean) @ np.abs(A)).max()
    kept = min(g - 1, p, int((roots > rounding).sum()))
    if kept == 0:
        raise DataError(
            f"The groups {listing(summary.sample.groups)} have exactly the same means, so no axis "
            "separates them. Did you centre each group by itself? Use the original values."
        )
    return roots[:kept] ** 2, A @ directions[:kept].T
