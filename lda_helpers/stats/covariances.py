"""Do the groups share one covariance matrix, and do the predictors repeat each other?"""

import numpy as np
import pandas as pd
from scipy import stats

from ..checks.inputs import Labels, Table
from ..checks.rank import POOLED, each_invertible, invertible
from ..checks.sizes import checked_by_group, checked_for_pooling
from .matrices import group_covariances, pooled_covariance
from .primitives import inverse, log_det


def box_m(X: Table, y: Labels) -> pd.Series:
    """Box's test that all groups share one covariance matrix.

    M = (n - g) ln |S| - the sum of (n_k - 1) ln |S_k|. It is 0 when all S_k are equal.

    In large groups, M follows chi-square. In small groups it runs too high, and c1 is the share
    by which it does. So (1 - c1) M is compared with chi-square. c2 is the next, smaller term of
    the same correction. Box uses both to fit an F curve, which is closer still; SPSS prints it.
    c1 and c2 depend only on the sizes, and both go to 0 as the groups grow.
    """
    sample = checked_by_group(X, y, "Box's M")
    n, p, g, v = sample.n, sample.p, sample.g, sample.counts - 1.0
    log_dets = [log_det(S_k) for S_k in each_invertible(group_covariances(sample))]
    M = max(0, (n - g) * log_det(pooled_covariance(sample)) - v @ log_dets)

    c1 = (sum(1 / v) - 1 / (n - g)) * (2 * p**2 + 3 * p - 1) / (6 * (p + 1) * (g - 1))
    chi2 = (1 - c1) * M
    df = (g - 1) * p * (p + 1) / 2  # the numbers that g matrices have, and one matrix has not

    c2 = (sum(1 / v**2) - 1 / (n - g) ** 2) * (p - 1) * (p + 2) / (6 * (g - 1))
    df2 = (df + 2) / abs(c2 - c1**2)
    if c2 > c1**2:
        F = M * (1 - c1 - df / df2) / df
    else:
        b = df2 / (1 - c1 + 2 / df2)
        F = df2 * M / (df * (b - M)) if b > M else np.inf

    by_chi2 = {"M": M, "chi2": chi2, "df": df, "p": stats.chi2.sf(chi2, df)}
    by_F = {"F": F, "df1": df, "df2": df2, "p_F": stats.f.sf(F, df, df2)}
    return pd.Series(by_chi2 | by_F, name="Box's M")


def vif(X: Table, y: Labels = None) -> pd.Series:
    """The variance inflation factor 1 / (1 - R^2), from regressing each predictor on the others.

    It is the diagonal of the inverse of the correlation matrix. Without `y` we use all rows, as
    regression programs do. With `y` we use the correlations within the groups, as LDA does.
    """
    sample = checked_for_pooling(X, y, optional_y=True)
    S = invertible(pooled_covariance(sample), "over all rows" if y is None else POOLED)
    sd = np.sqrt(np.diag(S))
    R = S / np.outer(sd, sd)
    return pd.Series(np.diag(inverse(R)), sample.predictors, name="VIF")
