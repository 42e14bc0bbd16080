"""Choose predictors step by step."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats

from ..checks.inputs import Labels, Table
from ..checks.rank import with_spread
from ..checks.sizes import checked_for_steps
from .matrices import group_means
from .primitives import shortened

TOLERANCE = 1e-9  # with less of its variance unexplained, the chosen ones determine a predictor


def stepwise(X: Table, y: Labels, enter: float = 3.84, remove: float = 2.71) -> pd.DataFrame:
    """Choose predictors by Wilks' lambda = |W| / |W + B|, one step at a time.

    A predictor multiplies the lambda of q others by w / t. These are its sums of squares, within
    the groups and in total, that those others leave unexplained. Each step removes the weakest
    chosen predictor if its F < `remove`, or else enters the strongest other one if F >= `enter`.
    `wilks` is lambda after the step. `p` takes no account of the search, so it is too small.
    """
    sample = checked_for_steps(X, y, enter, remove)
    n, g, means = sample.n, sample.g, group_means(sample).to_numpy()
    between = (means - sample.counts @ means / n) * np.sqrt(sample.counts)[:, None]
    within = shortened(np.vstack(list(sample.deviations)))  # W = within' within
    total = np.vstack([within, between])  # W + B = total' total
    least = TOLERANCE * with_spread((within**2).sum(axis=0), sample.predictors)

    chosen, wilks, steps = np.zeros(sample.p, dtype=bool), 1.0, []
    while True:
        w, t = _unexplained(within, chosen), _unexplained(total, chosen)
        w[~chosen & (w < least)] = np.inf  # pass over it: its F becomes 0
        df2 = n - g - (chosen.sum() - chosen)  # n - g - q
        F = np.maximum(t / w - 1, 0) * df2 / (g - 1)
        weak, strong = chosen & (remove > F), ~chosen & (enter <= F)
        if weak.any():
            j, action = _first(F, weak, min), "remove"
        elif strong.any():
            j, action = _first(F, strong, max), "enter"
        else:
            break
        wilks *= t[j] / w[j] if chosen[j] else w[j] / t[j]
        chosen[j] = not chosen[j]
        steps.append((sample.predictors[j], action, wilks, F[j], stats.f.sf(F[j], g - 1, df2[j])))
    index = pd.RangeIndex(1, len(steps) + 1, name="step")
    return pd.DataFrame(steps, index, ["predictor", "action", "wilks", "F", "p"])


def _unexplained(d: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Each column's residual sum of squares, after a regression on the other chosen columns."""
    Q, R = np.linalg.qr(d[:, chosen])
    squares = ((d - Q @ (Q.T @ d)) ** 2).sum(axis=0)
    squares[chosen] = 1 / (np.linalg.inv(R) ** 2).sum(axis=1)  # the diagonal of (d'd)^-1
    return squares


def _first(F: np.ndarray, among: np.ndarray, best: Callable[..., float]) -> int:
    """The predictor with the best F. A tie, as between a part and its total, goes to the first."""
    return int(np.argmax(among & np.isclose(F, best(F[among]), rtol=1e-7, atol=0)))
