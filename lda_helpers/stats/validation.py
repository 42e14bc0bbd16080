"""Test a rule on rows that it has not seen: leave-one-out and hold-out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from ..checks.inputs import Labels, Table, as_codes, as_labels
from ..checks.priors import Costs, Priors
from ..checks.rank import each_invertible, invertible
from ..checks.sample import Sample
from ..checks.sizes import checked_for_leaving_out
from ..display import Result
from .bayes import decide, posteriors
from .lda import fit_lda
from .matrices import group_covariances, group_means, pooled_covariance
from .primitives import inverse, log_det, squared_distances
from .qda import fit_qda

FRAGILE = 1e-4  # if less than this share of |W| is left, the shortcut loses its digits


def leave_one_out(
    X: Table, y: Labels, method: str = "lda", priors: Priors = None, costs: Costs = None
) -> "LeaveOneOut":
    """Classify each row by the "lda" or "qda" rule of all the other rows. The priors stay fixed.

    This equals n refits, by a shortcut. Take a row of group k, with d = x - m_k and
    c = n_k / (n_k - 1). Without it, m_k moves away, so that x - m_k becomes c d. And W loses
    c d d'. With h = d' W^-1 d, that multiplies |W| by 1 - c h, and it adds
    c (d' W^-1 e)^2 / (1 - c h) to any e' W^-1 e. QDA has the group's own W_k in place of W.
    """
    sample, method, pi, costs = checked_for_leaving_out(X, y, method, priors, costs)
    n, p, g, m = sample.n, sample.p, sample.g, group_means(sample).to_numpy()
    if method == "lda":  # v is the divisor of S. It drops by 1.
        S, v = [invertible(pooled_covariance(sample))] * g, [n - g] * g
    else:
        S, v = each_invertible(group_covariances(sample)), list(sample.counts - 1)

    scores, fragile = np.empty((g, n)), []
    for k, d in enumerate(sample.deviations):
        rows, c, W = sample.rows(k), len(d) / (len(d) - 1), v[k] * S[k]
        h = squared_distances(d, 0, W)
        left = np.maximum(1 - c * h, FRAGILE)  # the share of |W| that is left
        fragile += rows[left == FRAGILE].tolist()
        if method == "lda":  # these rows get a new score for every group j
            gaps = m[k] - m  # e = x - m_j = d + gap
            for j, a in enumerate(gaps @ inverse(W)):
                dWe = h + d @ a  # d' W^-1 e
                eWe = 2 * dWe - h + gaps[j] @ a  # e' W^-1 e
                D2 = (v[k] - 1) * (eWe + c * dWe**2 / left) * (c**2 if j == k else 1)
                scores[j, rows] = -D2 / 2
        else:  # group k's score stays as it was, but for its own rows
            D2 = squared_distances(sample.values, m[k], S[k])
            D2[rows] = (v[k] - 1) * c**2 * h / left
            scores[k] = -log_det(S[k]) / 2 - D2 / 2
            scores[k, rows] -= np.log(left * (v[k] / (v[k] - 1)) ** p) / 2  # |S_k| changes too
    for row in fragile:
        scores[:, row] = _refit(sample, row, method)
    scores += np.log(pi)[:, None]
    table = pd.DataFrame(scores.T, sample.index, sample.groups, copy=False)
    return LeaveOneOut(predicted=decide(table, costs), posterior=posteriors(table))


def _refit(sample: Sample, row: int, method: str) -> np.ndarray:
    """One row's scores without the priors, the slow way. At most 2p rows a group need this."""
    fit = fit_lda if method == "lda" else fit_qda
    try:
        rule = fit(sample.without(row), priors="equal")
    except DataError as error:
        name = listing(sample.index[[row]])
        raise DataError(f"Leave-one-out is impossible without row {name}. {error}") from None
    case = pd.DataFrame(sample.values[[row]], columns=sample.predictors)
    return rule._scores_to_compare(case).to_numpy()[0]


@dataclass(frozen=True, eq=False, repr=False)
class LeaveOneOut(Result):
    """Each row's posterior and predicted group, from a rule built without that row."""

    posterior: pd.DataFrame
    predicted: pd.Series

    def _tables(self) -> dict[str, Any]:
        first = pd.concat([self.posterior.head().round(4), self.predicted.head()], axis=1)
        return {f"Leave-one-out: the first of {len(self.predicted)} rows": first}


def holdout(y: Labels, share: float = 0.3, seed: int = 1) -> pd.Series:
    """True for the rows to keep back for testing: the same share of each group, at random.

    Each group keeps at least one row for training.
    """
    if not (isinstance(share, float) and 0 < share < 1):
        raise DataError(f"share is {share!r}. Give a number between 0 and 1, such as 0.3.")
    labels = as_labels(y, "y")
    codes, groups = as_codes(labels, labels.index)
    shuffle = np.random.RandomState(seed).permutation  # NumPy never changes this generator
    test = np.zeros(len(codes), dtype=bool)
    for k in range(len(groups)):
        rows = shuffle(np.flatnonzero(codes == k))
        test[rows[: min(int(share * len(rows) + 0.5), len(rows) - 1)]] = True
    if not test.any():
        raise DataError("The groups are too small to keep any row back. Use a larger share.")
    return pd.Series(test, labels.index, name="test")
