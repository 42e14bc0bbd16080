"""Do the groups differ in their means: on one predictor, or on all of them together?"""

import numpy as np
import pandas as pd
from scipy import linalg, stats

from ..checks.inputs import Labels, Table
from ..checks.rank import invertible, with_spread
from ..checks.sizes import checked_for_pooling, checked_for_variances, with_two_groups
from .matrices import between_scatter, group_means, pooled_covariance, within_scatter
from .primitives import inverse


def equal_means(X: Table, y: Labels) -> pd.DataFrame:
    """One-way ANOVA of each predictor by itself.

    w and b are its sums of squares within and between the groups: its diagonal entries of W and B.
    """
    sample = checked_for_variances(X, y)
    n, g, means = sample.n, sample.g, group_means(sample).to_numpy()
    squares = np.array([(d**2).sum(axis=0) for d in sample.deviations])
    w = with_spread(squares.sum(axis=0), sample.predictors)
    b = sample.counts @ (means - sample.counts @ means / n) ** 2
    F = (b / (g - 1)) / (w / (n - g))
    columns = {"wilks": w / (w + b), "F": F, "df1": g - 1, "df2": n - g}
    return pd.DataFrame(columns | {"p": stats.f.sf(F, g - 1, n - g)}, sample.predictors)


def hotelling(X: Table, y: Labels) -> pd.Series:
    """Hotelling's test that two groups have the same mean vector.

    T2 = n1 n2 / n (m1 - m2)' S^-1 (m1 - m2). With one predictor, it is the square of Student's t.
    """
    sample = with_two_groups(checked_for_pooling(X, y), "Hotelling's test")
    n, p, (n1, n2) = sample.n, sample.p, sample.counts
    m1, m2 = group_means(sample).to_numpy()
    S = invertible(pooled_covariance(sample))
    T2 = n1 / n * n2 * (m1 - m2) @ inverse(S) @ (m1 - m2)
    F = T2 * (n - p - 1) / (p * (n - 2))
    result = {"T2": T2, "F": F, "df1": p, "df2": n - p - 1, "p": stats.f.sf(F, p, n - p - 1)}
    return pd.Series(result, name="Hotelling's T2")


def manova(X: Table, y: Labels) -> pd.DataFrame:
    """Four tests that all groups have the same mean vector, from the eigenvalues e of W^-1 B.

    Each statistic gives a ratio of between to within, and F = ratio df2 / df1. With two groups
    all four F are equal and exact. With more, Roy's F is an upper bound, so its p is too small.
    """
    sample = checked_for_pooling(X, y, spare_rows=1)
    p, q, v = sample.p, sample.g - 1, sample.n - sample.g  # q and v are the df of B and of W
    s, r = min(p, q), max(p, q)
    B, W = between_scatter(sample), invertible(within_scatter(sample))
    e = linalg.eigvalsh(B, W)[-s:].clip(min=0)

    wilks, pillai, lawley, roy = np.prod(1 / (1 + e)), sum(e / (1 + e)), sum(e), max(e)
    t = np.sqrt((p**2 * q**2 - 4) / (p**2 + q**2 - 5)) if s > 1 else 1  # Rao's power
    tests = {
        "Wilks": [wilks, wilks ** (-1 / t) - 1, p * q, t * (v - (p - q + 1) / 2) - p * q / 2 + 1],
        "Pillai": [pillai, pillai / sum(1 / (1 + e)), p * q, s * (v - p + s)],
        "Hotelling-Lawley": [lawley, lawley / s, p * q, s * (v - p - 1) + 2],
        "Roy": [roy, roy, r, v - r + q],
    }
    value, ratio, df1, df2 = np.transpose(list(tests.values()))
    F = ratio * df2 / df1
    columns = {"value": value, "F": F, "df1": df1, "df2": df2, "p": stats.f.sf(F, df1, df2)}
    return pd.DataFrame(columns, list(tests))
