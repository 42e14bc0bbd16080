"""Fisher's discriminant axes, also called canonical discriminant functions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, stats
from scipy.spatial.distance import cdist

from ..checks.inputs import Labels, Table, checked_cases
from ..checks.priors import Costs, Priors, checked_costs, checked_priors
from ..checks.rank import count_axes, invertible
from ..checks.sizes import checked_for_pooling
from ..display import Result
from .bayes import decide
from .matrices import between_scatter, group_means, within_scatter


def fit_fisher(X: Table, y: Labels) -> "Fisher":
    """Find the directions a that maximise a'Ba / a'Wa: the eigenvectors of W^-1 B.

    There are min(g - 1, p) of them, or fewer if an eigenvalue is 0. Each is scaled so that
    a'Sa = 1, and signed so that its largest standardized coefficient is positive.
    """
    sample = checked_for_pooling(X, y)
    B, W = between_scatter(sample).to_numpy(), invertible(within_scatter(sample))
    S = W / (sample.n - sample.g)

    values, vectors = linalg.eigh(B, W)  # solves B a = eigenvalue W a
    top = np.argsort(-values)[: count_axes(values, B, W, sample)]  # the largest first
    eigenvalues, V = values[top], vectors[:, top]

    A = V / np.sqrt(np.diag(V.T @ S @ V))  # now a'Sa = 1 on each axis
    standardized = A.T * np.sqrt(np.diag(S))
    A *= [np.sign(a[abs(a).round(8).argmax()]) for a in standardized]  # a tie goes to the first

    axes = pd.Index([f"LD{j + 1}" for j in range(len(top))])
    return Fisher(
        eigenvalues=pd.Series(eigenvalues, axes, name="eigenvalue"),
        coefficients=pd.DataFrame(A, sample.predictors, axes),
        means=group_means(sample),
        counts=pd.Series(sample.counts, sample.groups, name="n"),
        covariance=sample.labelled(S),
    )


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
        grand_mean = self.counts @ self.means / self.counts.sum()
        return (-grand_mean @ self.coefficients).rename("constant")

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
        columns = {"wilks": np.exp(log_wilks), "chi2": chi2, "df": df, "p": stats.chi2.sf(chi2, df)}
        return pd.DataFrame(columns, self.eigenvalues.index)

    def transform(self, X: Table) -> pd.DataFrame:
        """The scores a'(x - m): rows x axes."""
        x = checked_cases(X, self.means.columns)
        return x @ self.coefficients + self.constants

    def predict(self, X: Table) -> pd.Series:
        """The group with the nearest centroid. This equals LDA with equal priors."""
        scores = self.transform(X)
        distances = cdist(scores, self.centroids)  # ordinary distances: rows x groups
        return decide(pd.DataFrame(-distances, scores.index, self.means.index))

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

    def _tables(self) -> dict[str, Any]:
        strength = [self.eigenvalues, self.proportions, self.canonical_correlations]
        return {
            "Fisher's axes": pd.concat(strength, axis=1),
            "Coefficients": pd.concat([self.coefficients, self.constants.to_frame().T]),
            "Centroids": self.centroids,
        }
