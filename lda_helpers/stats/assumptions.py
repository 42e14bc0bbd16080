"""Are the groups normal, and do they share one covariance matrix?"""

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from ..checks.inputs import Labels, Table, blocks
from .distributions import chi2_p, f_p
from .matrices import summarise
from .whitening import require_spread

SHAPIRO_MOST_ROWS = 5000  # its p-value is only known up to here; R has the same limit
BOX_NAMES = pd.Index(["M", "chi2", "df", "p", "F", "df1", "df2", "p_F"])


def shapiro(X: Table, y: Labels) -> pd.DataFrame:
    """The Shapiro-Wilk test of each predictor in each group, one predictor at a time.

    W is near 1 when the sorted values follow the quantiles of a normal curve.
    """
    from scipy import stats

    summary = summarise(X, y)
    groups, predictors = summary.sample.groups, summary.sample.predictors
    summary.require_group_rows(3, "The Shapiro-Wilk test")
    if (large := summary.counts > SHAPIRO_MOST_ROWS).any():
        raise DataError(
            f"The Shapiro-Wilk test takes at most {SHAPIRO_MOST_ROWS} rows a group, and group "
            f"{listing(groups[large])} has more. Use Mardia's test and the Q-Q plot."
        )
    results = []
    for group, deviations, squares in zip(groups, summary.deviations, summary.squares, strict=True):
        require_spread(squares, predictors, f"in group {listing([group])}")
        results += [tuple(stats.shapiro(column)) for column in (deviations / np.sqrt(squares)).T]
    index = pd.MultiIndex.from_product([groups, predictors], names=["group", "predictor"])
    return pd.DataFrame(results, index, ["W", "p"], dtype=float)


def mardia(X: Table, y: Labels) -> pd.DataFrame:
    """Mardia's tests of multivariate normality in each group.

    With d_ij = (x_i - m)' S^-1 (x_j - m), where S has the divisor n:
    skewness = mean of d_ij^3, and chi2 = n skewness / 6 has p(p + 1)(p + 2) / 6 df.
    kurtosis = mean of d_ii^2, and z = (kurtosis - p(p + 2)) / sqrt(8p(p + 2) / n), two-sided.
    """
    summary = summarise(X, y)
    n, p = summary.counts, summary.sizes[1]
    skewness, kurtosis = np.empty((2, len(n)))
    # With only p + 1 rows, both numbers would be the same for any data.
    for k, whitening in enumerate(summary.group_whitenings("Mardia's test", spare_rows=1)):
        Z = np.sqrt(n[k] / (n[k] - 1)) * whitening.A.T @ summary.deviations[k].T
        skewness[k] = _sum_of_cubes(Z) / n[k] ** 2
        kurtosis[k] = np.mean(np.einsum("ij,ij->j", Z, Z) ** 2)
    chi2 = n * skewness / 6
    z = (kurtosis - p * (p + 2)) / np.sqrt(8 * p * (p + 2) / n)
    columns = {
        "skewness": skewness,
        "chi2": chi2,
        "p_skewness": chi2_p(chi2, p * (p + 1) * (p + 2) / 6),
        "kurtosis": kurtosis,
        "z": z,
        "p_kurtosis": chi2_p(z**2, 1),
    }
    return pd.DataFrame(columns, summary.sample.groups)


def _sum_of_cubes(Z: np.ndarray) -> float:
    """The sum of (z_i' z_j)^3 over all pairs of columns of Z, with no n x n matrix.

    It equals the sum of the squared third moments, which is less work when n > p^2.
    """
    p, n = Z.shape
    if n > p**2:
        parts = [Z[:, rows] for rows in blocks(n)]
        moments = (sum((part * part[j]) @ part.T for part in parts) for j in range(p))
        return sum(np.sum(moment**2) for moment in moments)
    strips = (Z[:, start : start + p].T @ Z for start in range(0, n, p))
    return sum((d * d * d).sum() for d in strips)


def box_m(X: Table, y: Labels) -> pd.Series:
    """Box's test that all groups share one covariance matrix.

    M = (n - g) ln |S| - sum of (n_k - 1) ln |S_k|. It is 0 when all S_k are equal.
    `chi2 df p` is Box's chi-square approximation, and `F df1 df2 p_F` is his F approximation.
    """
    summary = summarise(X, y)
    n, p, g = summary.sizes
    log_dets = np.array([whitening.log_det for whitening in summary.group_whitenings("Box's M")])
    v = summary.counts - 1.0
    M = max(0.0, v @ (summary.pooled_whitening().log_det - log_dets))
    c1 = ((1 / v).sum() - 1 / (n - g)) * (2 * p**2 + 3 * p - 1) / (6 * (p + 1) * (g - 1))
    c2 = ((1 / v**2).sum() - 1 / (n - g) ** 2) * (p - 1) * (p + 2) / (6 * (g - 1))
    chi2, df = (1 - c1) * M, p * (p + 1) * (g - 1) / 2
    df2 = (df + 2) / abs(c2 - c1**2)
    if c2 > c1**2:
        F = M * (1 - c1 - df / df2) / df
    else:
        b = df2 / (1 - c1 + 2 / df2)
        F = df2 * M / (df * (b - M)) if b > M else np.inf
    values = [M, chi2, df, chi2_p(chi2, df), F, df, df2, f_p(F, df, df2)]
    return pd.Series(np.array(values), BOX_NAMES.copy(), name="Box's M")


def mahalanobis(X: Table, y: Labels, pooled: bool = False) -> pd.DataFrame:
    """How far each row lies from its own group's mean: D2 = (x - m_k)' S_k^-1 (x - m_k).

    With `pooled=True`, S takes the place of S_k, which also works for very small groups.
    In a large normal group, D2 follows chi-square with p df. Column `p` is its right tail.
    """
    summary = summarise(X, y)
    n, p, g = summary.sizes
    if pooled:
        whitenings = [summary.pooled_whitening()] * g
    else:
        whitenings = summary.group_whitenings("A distance by the group's own covariance matrix")
    D2 = np.empty(n)
    for k, whitening in enumerate(whitenings):
        D2[summary.sample.rows(k)] = whitening.squared_distances(summary.deviations[k])
    return pd.DataFrame({"D2": D2, "p": chi2_p(D2, p)}, summary.sample.index)
