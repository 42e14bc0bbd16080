"""Are the groups normal, and is any row far from its group? Without y, all rows are one group."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import pdist

from ..checks.inputs import Labels, Table, checked
from ..checks.rank import each_invertible, in_group, invertible, with_spread
from ..checks.sizes import (
    checked_by_group,
    checked_for_pooling,
    with_group_rows,
    with_modest_groups,
)
from .matrices import group_covariances, pooled_covariance
from .primitives import mean_cubed_product, squared_distances, whitener


def shapiro(X: Table, y: Labels = None) -> pd.DataFrame:
    """The Shapiro-Wilk test of each predictor in each group, one predictor at a time.

    W is near 1 when the sorted values follow the quantiles of a normal curve.
    """
    test = "The Shapiro-Wilk test"
    sample = with_modest_groups(with_group_rows(checked(X, y, optional_y=True), 3, test), test)
    results = []
    for group, d in zip(sample.groups, sample.deviations, strict=True):
        sd = with_spread(d.std(axis=0), sample.predictors, in_group(group))
        results += [tuple(stats.shapiro(column)) for column in (d / sd).T]
    index = pd.MultiIndex.from_product([sample.groups, sample.predictors])
    return pd.DataFrame(results, index.rename(["group", "predictor"]), ["W", "p"], dtype=float)


def mardia(X: Table, y: Labels = None) -> pd.DataFrame:
    """Mardia's tests of multivariate normality in each group.

    With d_ij = (x_i - m)' S^-1 (x_j - m), where S has the divisor n:
    skewness is the mean of d_ij^3, and is near 0 in a normal group;
    kurtosis is the mean of d_ii^2, and is near p(p + 2) in a normal group.
    Below 20 rows, chi2 has Mardia's small-sample correction. Without it, it is far too small.
    """
    # With only p + 1 rows, both numbers would be the same for any data.
    sample = checked_by_group(X, y, "Mardia's test", spare_rows=1, optional_y=True)
    results = []
    for d, S_k in zip(sample.deviations, each_invertible(group_covariances(sample)), strict=True):
        n, p = d.shape
        S = S_k * (n - 1) / n
        skewness = mean_cubed_product(d @ whitener(S).T)
        chi2 = n * skewness / 6
        if n < 20:
            chi2 *= (p + 1) * (n + 1) * (n + 3) / (n * ((n + 1) * (p + 1) - 6))
        p_skewness = stats.chi2.sf(chi2, df=p * (p + 1) * (p + 2) / 6)

        kurtosis = np.mean(squared_distances(d, 0, S) ** 2)
        z = (kurtosis - p * (p + 2)) / np.sqrt(8 * p * (p + 2) / n)
        results.append([skewness, chi2, p_skewness, kurtosis, z, 2 * stats.norm.sf(abs(z))])
    columns = ["skewness", "chi2", "p_skewness", "kurtosis", "z", "p_kurtosis"]
    return pd.DataFrame(results, sample.groups, columns)


def henze_zirkler(X: Table, y: Labels = None) -> pd.DataFrame:
    """The Henze-Zirkler test of multivariate normality in each group.

    HZ measures how far a smoothed picture of the rows is from a normal cloud; b sets the
    smoothing. D_ij is the squared Mahalanobis distance between rows i and j, and D_i is that
    from row i to the mean, both with the divisor n. In a normal group, HZ is about lognormal.
    """
    test = "The Henze-Zirkler test"
    sample = with_modest_groups(checked_by_group(X, y, test, spare_rows=1, optional_y=True), test)
    results = []
    for d, S_k in zip(sample.deviations, each_invertible(group_covariances(sample)), strict=True):
        n, p = d.shape
        b = ((2 * p + 1) * n / 4) ** (2 / (p + 4)) / 2  # the papers call this beta squared
        z = d @ whitener(S_k * (n - 1) / n).T
        D_ij, D_i = pdist(z, "sqeuclidean"), (z**2).sum(axis=1)
        row_to_row = 1 + 2 * np.exp(-b * D_ij / 2).sum() / n  # each pair twice, and i = j
        row_to_normal = (1 + b) ** (-p / 2) * np.exp(-b * D_i / (2 + 2 * b)).sum()
        HZ = row_to_row - 2 * row_to_normal + n * (1 + 2 * b) ** (-p / 2)
        results.append([HZ, _henze_zirkler_p(HZ, b, p)])
    return pd.DataFrame(results, sample.groups, ["HZ", "p"])


def _henze_zirkler_p(HZ: float, b: float, p: int) -> float:
    """The right tail of the lognormal curve with the mean and variance that HZ has by chance."""
    a, w, q = 1 + 2 * b, (1 + b) * (1 + 3 * b), p * (p + 2)
    mean = 1 - a ** (-p / 2) * (1 + p * b / a + q * b**2 / (2 * a**2))
    variance = (
        2 * (1 + 4 * b) ** (-p / 2)
        + 2 * a**-p * (1 + 2 * p * b**2 / a**2 + 3 * q * b**4 / (4 * a**4))
        - 4 * w ** (-p / 2) * (1 + 3 * p * b**2 / (2 * w) + q * b**4 / (2 * w**2))
    )
    log_variance = np.log1p(variance / mean**2)
    return stats.norm.sf(np.log(HZ), np.log(mean) - log_variance / 2, np.sqrt(log_variance))


def mahalanobis(X: Table, y: Labels = None, pooled: bool = False) -> pd.DataFrame:
    """How far each row lies from its own group's mean: D2 = (x - m_k)' S_k^-1 (x - m_k).

    With `pooled=True`, S takes the place of S_k, which also works for very small groups.
    In a large normal group, D2 follows chi-square with p df. Column `p` is its right tail.
    """
    if pooled:
        sample = checked_for_pooling(X, y, optional_y=True)
        covariances = [invertible(pooled_covariance(sample))] * sample.g
    else:
        purpose = "A distance by the group's own covariance matrix"
        sample = checked_by_group(X, y, purpose, optional_y=True)
        covariances = each_invertible(group_covariances(sample))
    D2 = np.empty(sample.n)
    for k, d in enumerate(sample.deviations):
        D2[sample.rows(k)] = squared_distances(d, 0, covariances[k])
    return pd.DataFrame({"D2": D2, "p": stats.chi2.sf(D2, sample.p)}, sample.index)
