"""What a rule says about each case, in one table."""

import pandas as pd
from scipy import stats

from ..stats import LDA, QDA

UNLIKE = "unlike every group"
RARE = 0.001


def case_table(rule: LDA | QDA, X: pd.DataFrame, y: pd.Series | None = None) -> pd.DataFrame:
    """Each case's predicted group, posteriors P(group) and, with costs, expected costs EC(group).

    For new cases, also give the `y` that built the rule. A case that lies too far from every
    group then gets the words "unlike every group", and no posteriors.
    """
    table = verdicts(rule.predict(X), rule.posterior(X), rule.costs)
    if y is not None:
        far = (_typicality(rule, X, y) < RARE).all(axis=1)
        table = table.mask(far, axis=0)
        table.loc[far, "predicted"] = UNLIKE
    return table


def verdicts(
    predicted: pd.Series, posterior: pd.DataFrame, costs: pd.DataFrame | None
) -> pd.DataFrame:
    parts = [predicted.astype(object), posterior.rename(columns="P({})".format)]
    if costs is not None:
        parts.append((posterior @ costs).rename(columns="EC({})".format))
    return pd.concat(parts, axis=1).rename_axis(columns=None)


def _typicality(rule: LDA | QDA, X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """The chance that a new member of each group lies at least this far from the group's mean.

    If the covariance matrix has v degrees of freedom, then
    D2 n_k / (n_k + 1) (v - p + 1) / (p v) follows F with p and v - p + 1 df.
    """
    D2, p = rule.distances(X), rule.means.shape[1]
    n_k = y.value_counts().reindex(D2.columns).to_numpy()
    v = n_k - 1 if isinstance(rule, QDA) else n_k.sum() - len(n_k)
    F = D2.to_numpy() * n_k / (n_k + 1) * (v - p + 1) / (p * v)
    return pd.DataFrame(stats.f.sf(F, p, v - p + 1), D2.index, D2.columns)
