"""Group means, scatter matrices and covariance matrices.

In the code, a case x is a row. So `d.T @ d` is the sum of (x - m_k)(x - m_k)' over a group.
"""

from typing import Any

import numpy as np
import pandas as pd

from ..checks.inputs import Labels, Table, checked
from ..checks.sizes import checked_for_variances, with_group_rows


def group_means(X: Table, y: Labels = None) -> pd.DataFrame:
    """The mean vector m_k of each group: groups x predictors."""
    sample = checked(X, y)
    means = np.array([x.mean(axis=0) for x in sample.parts])
    return pd.DataFrame(means, sample.groups, sample.predictors)


def group_covariances(X: Table, y: Labels = None) -> dict[Any, pd.DataFrame]:
    """Each group's S_k = the sum over its rows of (x - m_k)(x - m_k)' / (n_k - 1)."""
    sample = with_group_rows(checked(X, y), 2, "A covariance matrix")
    covariances = [sample.labelled(d.T @ d / (len(d) - 1)) for d in sample.deviations]
    return dict(zip(sample.groups, covariances, strict=True))


def within_scatter(X: Table, y: Labels = None) -> pd.DataFrame:
    """W = the sum over all rows of (x - m_k)(x - m_k)', where m_k is the row's own group mean."""
    sample = checked(X, y)
    return sample.labelled(sum(d.T @ d for d in sample.deviations))


def pooled_covariance(X: Table, y: Labels = None) -> pd.DataFrame:
    """S = W / (n - g). This is the average of the S_k, with weights n_k - 1."""
    sample = checked_for_variances(X, y)
    return within_scatter(sample) / (sample.n - sample.g)


def between_scatter(X: Table, y: Labels = None) -> pd.DataFrame:
    """B = the sum over groups of n_k (m_k - m)(m_k - m)', where m is the grand mean."""
    sample = checked(X, y)
    means = group_means(sample).to_numpy()
    between = means - sample.counts @ means / sample.n
    return sample.labelled((between.T * sample.counts) @ between)
