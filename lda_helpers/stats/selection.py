"""Which predictors separate the groups: one at a time, and step by step."""

import numpy as np
import pandas as pd

from ..checks.errors import DataError
from ..checks.inputs import Labels, Table
from .distributions import f_p
from .matrices import summarise
from .whitening import require_spread


def equal_means(X: Table, y: Labels) -> pd.DataFrame:
    """One-way ANOVA of each predictor by itself.

    With its diagonal entries w of W and b of B:
    wilks = w / (w + b), and F = (b / (g - 1)) / (w / (n - g)).
    """
    summary = summarise(X, y)
    n, _, g = summary.sizes
    predictors = summary.sample.predictors
    summary.require_rows(g + 1)
    w = summary.squares.sum(axis=0)
    b = summary.counts @ (summary.means - summary.grand_mean) ** 2
    require_spread(w, predictors, "within every group")
    F = (b / (g - 1)) / (w / (n - g))
    columns = {"wilks": w / (w + b), "F": F, "df1": g - 1, "df2": n - g, "p": f_p(F, g - 1, n - g)}
    return pd.DataFrame(columns, predictors)


def stepwise(X: Table, y: Labels, enter: float = 3.84, remove: float = 2.71) -> pd.DataFrame:
    """Choose predictors by Wilks' lambda = |W| / |W + B|, one step at a time.

    Given q other predictors, one more has F = (n - g - q) / (g - 1) * (without / with - 1),
    where `without` and `with` are the two lambdas. Each step removes the weakest chosen
    predictor if its F < `remove`, or else enters the strongest other one if its F >= `enter`.
    `wilks` is lambda after the step. `p` takes no account of the search, so it is too small.
    """
    if not 0 <= remove < enter:
        raise DataError(
            f"enter={enter} must be above remove={remove}, and remove must be 0 or more. "
            "Otherwise one predictor could enter and leave for ever. Try 3.84 and 2.71."
        )
    summary = summarise(X, y)
    n, p, g = summary.sizes
    summary.pooled_whitening()  # refuses constant and collinear columns
    W, T = summary.W, summary.W + summary.B
    chosen, wilks, steps = np.zeros(p, dtype=bool), 1.0, []
    while True:
        change = W.diagonal() / T.diagonal()  # lambda after the step / lambda now
        df2 = n - g - chosen.sum() + chosen
        F = np.maximum(np.where(chosen, change, 1 / change) - 1, 0) * df2 / (g - 1)
        weakest = np.where(chosen, F, np.inf).argmin()
        strongest = np.where(chosen, -np.inf, F).argmax()
        if chosen[weakest] and F[weakest] < remove:
            j, action = weakest, "remove"
        elif not chosen[strongest] and F[strongest] >= enter:
            j, action = strongest, "enter"
        else:
            break
        chosen[j], wilks = not chosen[j], wilks * change[j]
        W, T = _sweep(W, int(j)), _sweep(T, int(j))
        steps.append((summary.sample.predictors[j], action, wilks, F[j], f_p(F[j], g - 1, df2[j])))
    index = pd.RangeIndex(1, len(steps) + 1, name="step")
    return pd.DataFrame(steps, index, ["predictor", "action", "wilks", "F", "p"])


def _sweep(M: np.ndarray, j: int) -> np.ndarray:
    """Regress every column on column j. A second sweep of j takes it out again.

    Afterwards a diagonal entry is the residual sum of squares of a column that is not chosen,
    and 1 over that sum for a chosen one. Either way, it is the factor by which the determinant
    changes when that column enters or leaves.
    """
    swept = M - np.outer(M[:, j], M[j] / M[j, j])
    swept[j], swept[:, j] = M[j] / M[j, j], -M[:, j] / M[j, j]
    swept[j, j] = 1 / M[j, j]
    return swept
