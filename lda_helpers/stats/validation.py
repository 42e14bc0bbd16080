"""Test a rule on rows that it has not seen: leave-one-out and hold-out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from ..checks.inputs import Labels, Sample, Table, as_codes, as_labels, blocks
from ..checks.priors import Costs, Priors, checked_costs, checked_priors
from ..display import Result
from .classifiers import as_predictions, fit_lda, fit_qda, quadratic_scores
from .decisions import decide, posteriors
from .matrices import Summary, summarise

FRAGILE = 1e-4  # where the update keeps less than this share of |W|, we refit instead


@dataclass(frozen=True, eq=False, repr=False)
class LeaveOneOut(Result):
    """Each row's posterior and predicted group, from a rule built without that row."""

    posterior: pd.DataFrame
    predicted: pd.Series

    def _tables(self) -> dict[str, Any]:
        first = pd.concat([self.posterior.head().round(4), self.predicted.head()], axis=1)
        return {f"Leave-one-out: the first of {len(self.predicted)} rows": first}


def leave_one_out(
    X: Table, y: Labels, method: str = "lda", priors: Priors = None, costs: Costs = None
) -> LeaveOneOut:
    """Classify each row by the "lda" or "qda" rule of all the other rows.

    The priors stay those of the full sample. We do not refit n times. Leaving out a row x of
    group k changes the scatter matrix W to W - c dd', with d = x - m_k and c = n_k / (n_k - 1).
    That multiplies |W| by 1 - ch, where h = d' W^-1 d, and it changes W^-1 to
    W^-1 + c W^-1 dd' W^-1 / (1 - ch).
    """
    if (method := str(method).lower()) not in ("lda", "qda"):
        raise DataError(f'method must be "lda" or "qda", not "{method}".')
    summary = summarise(X, y)
    sample = summary.sample
    pi = checked_priors(priors, sample.groups, summary.counts)
    costs = checked_costs(costs, sample.groups)
    update, fit = (_lda_scores, fit_lda) if method == "lda" else (_qda_scores, fit_qda)
    scores, fragile = update(summary, pi)
    for row in np.flatnonzero(fragile).tolist():
        scores[:, row] = _refit(sample, row, fit) + np.log(pi)
    predicted = as_predictions(decide(scores, costs), sample.groups, sample.index)
    posterior = pd.DataFrame(posteriors(scores).T, sample.index, sample.groups, copy=False)
    return LeaveOneOut(posterior, predicted)


def _lda_scores(summary: Summary, priors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """-1/2 D^2 + ln prior, groups x rows; and the rows for which the update is not safe."""
    n, p, g = summary.sizes
    summary.require_group_rows(2, "Leave-one-out")
    summary.require_rows(p + g + 1)
    A = summary.pooled_whitening().A / np.sqrt(n - g)  # now W^-1 = A A'
    scores, fragile = np.empty((g, n)), np.empty(n, dtype=bool)
    for k, n_k in enumerate(summary.counts):
        c, gaps = n_k / (n_k - 1), (summary.means[k] - summary.means) @ A
        members = summary.sample.rows(k)
        for block in blocks(n_k):
            rows, u = members[block], A.T @ summary.deviations[k][block].T
            h, cross = np.einsum("ij,ij->j", u, u), gaps @ u
            kept = np.maximum(1 - c * h, FRAGILE)
            # x - m_j is u + gap for another group, and c u for the row's own group.
            D2 = h + 2 * cross + (gaps**2).sum(axis=1)[:, None] + c * (h + cross) ** 2 / kept
            D2[k] = c**2 * h / kept
            scores[:, rows] = -0.5 * (n - 1 - g) * D2 + np.log(priors)[:, None]
            fragile[rows] = kept == FRAGILE
    return scores, fragile


def _qda_scores(summary: Summary, priors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `_lda_scores`. Only the score of a row's own group changes, with W_k in place of W."""
    n, p, _ = summary.sizes
    whitenings = summary.group_whitenings("Leave-one-out for QDA", spare_rows=1)
    scores = quadratic_scores(summary.sample.values, summary.means, whitenings, priors)
    fragile = np.empty(n, dtype=bool)
    for k, n_k in enumerate(summary.counts):
        rows, c = summary.sample.rows(k), n_k / (n_k - 1)
        h = whitenings[k].squared_distances(summary.deviations[k]) / (n_k - 1)
        kept = np.maximum(1 - c * h, FRAGILE)
        log_det = whitenings[k].log_det + np.log(kept) + p * np.log((n_k - 1) / (n_k - 2))
        scores[k, rows] = -0.5 * (log_det + (n_k - 2) * c**2 * h / kept) + np.log(priors[k])
        fragile[rows] = kept == FRAGILE
    return scores, fragile


def _refit(sample: Sample, row: int, fit: Any) -> np.ndarray:
    """One row's scores under equal priors, the slow way. Few rows need this: at most 2p a group."""
    others = np.arange(len(sample.codes)) != row
    X = pd.DataFrame(sample.values[others], columns=sample.predictors, copy=False)
    try:
        model = fit(X, pd.Categorical.from_codes(sample.codes[others], sample.groups), "equal")
    except DataError as error:
        name = listing(sample.index[[row]])
        raise DataError(f"Leave-one-out is impossible without row {name}. {error}") from None
    return model._scores(sample.values[[row]])[:, 0]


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
