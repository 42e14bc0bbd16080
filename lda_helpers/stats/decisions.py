"""Bayes' rule: priors and costs go in; posteriors and decisions come out."""

import numpy as np
import pandas as pd

from ..checks.inputs import Labels, as_codes, as_labels
from ..checks.priors import Costs, Priors, checked_costs, checked_priors


def priors_and_costs(y: Labels, priors: Priors = None, costs: Costs = None) -> pd.DataFrame:
    """Check priors and costs. Gives, for each true group: its size, prior and costs."""
    labels = as_labels(y, "y")
    codes, groups = as_codes(labels, labels.index)
    counts, table = np.bincount(codes), checked_costs(costs, groups)
    sizes = pd.DataFrame({"n": counts, "prior": checked_priors(priors, groups, counts)}, groups)
    return sizes if table is None else sizes.join(table.add_prefix("cost if called "))


def posteriors(scores: np.ndarray) -> np.ndarray:
    """P(k | x) = exp(score_k) / sum of exp(score_j), for scores in groups x rows.

    We first take away each row's largest score. That changes no ratio, and exp cannot overflow.
    """
    weights = scores - scores.max(axis=0)
    np.exp(weights, out=weights)
    weights /= weights.sum(axis=0)
    return weights


def decide(scores: np.ndarray, costs: pd.DataFrame | None = None) -> np.ndarray:
    """The number of the best group for each row. A tie goes to the first group.

    Without costs, it has the highest score. With costs, it is the group j with the lowest
    expected cost, sum over k of c(j | k) P(k | x).
    """
    if costs is not None:
        scores = -costs.to_numpy().T @ posteriors(scores)
    # This loop is scores.argmax(axis=0), which NumPy does several times more slowly.
    best, top = np.zeros(scores.shape[1], dtype=np.int8), scores[0]
    for k in range(1, len(scores)):
        best = np.maximum(best, (scores[k] > top) * np.int8(k))
        top = np.maximum(top, scores[k])
    return best
