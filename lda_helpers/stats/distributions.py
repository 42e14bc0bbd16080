"""p-values. SciPy is slow to import, so we wait until a test needs it."""

from typing import Any


def chi2_p(statistic: Any, df: Any) -> Any:
    """The area to the right of the statistic, under the chi-square curve."""
    from scipy.special import chdtrc

    return chdtrc(df, statistic)


def f_p(statistic: Any, df1: Any, df2: Any) -> Any:
    """The area to the right of the statistic, under the F curve."""
    from scipy.special import fdtrc

    return fdtrc(df1, df2, statistic)
