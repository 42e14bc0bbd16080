"""Does the sample have the rows, and the groups, that a calculation needs?"""

import numpy as np
import pandas as pd

from .errors import FEW_ROWS, DataError, listing
from .inputs import Labels, Table, checked
from .priors import Costs, Priors, checked_costs, checked_priors
from .sample import Sample

MOST_TESTED_ROWS = 5000


def checked_for_variances(X: Table, y: Labels) -> Sample:
    """The sample, if it has a pooled variance. That takes n - g >= 1."""
    sample = checked(X, y)
    return _with_rows(sample, sample.g + 1)


def checked_for_pooling(
    X: Table, y: Labels, spare_rows: int = 0, optional_y: bool = False
) -> Sample:
    """The sample, if it has the rows for S to have an inverse. That takes n - g >= p."""
    sample = checked(X, y, optional_y)
    return _with_rows(sample, sample.p + sample.g + spare_rows)


def checked_by_group(
    X: Table, y: Labels, purpose: str, spare_rows: int = 0, optional_y: bool = False
) -> Sample:
    """The sample, if it has the rows for each S_k to have an inverse: n_k - 1 >= p."""
    sample = checked(X, y, optional_y)
    return with_group_rows(sample, sample.p + 1 + spare_rows, purpose)


def checked_for_leaving_out(
    X: Table, y: Labels, method: str, priors: Priors, costs: Costs
) -> tuple[Sample, str, np.ndarray, pd.DataFrame | None]:
    """The sample, method, priors and costs, if that rule can do without any one row."""
    if (method := str(method).lower()) not in ("lda", "qda"):
        raise DataError(f'method must be "lda" or "qda", not "{method}".')
    sample = checked(X, y)
    pi = checked_priors(priors, sample.groups, sample.counts)
    table = checked_costs(costs, sample.groups)
    if method == "lda":
        _with_rows(with_group_rows(sample, 2, "Leave-one-out"), sample.p + sample.g + 1)
    else:
        with_group_rows(sample, sample.p + 2, "Leave-one-out for QDA")
    return sample, method, pi, table


def checked_for_steps(X: Table, y: Labels, enter: float, remove: float) -> Sample:
    """The sample, if a stepwise search can start, and will stop."""
    if not 0 <= remove < enter:
        raise DataError(
            f"enter={enter} must be above remove={remove}, and remove must be 0 or more. "
            "Otherwise one predictor could enter and leave for ever. Try 3.84 and 2.71."
        )
    return checked_for_variances(X, y)


def with_two_groups(sample: Sample, purpose: str) -> Sample:
    if sample.g != 2:
        raise DataError(
            f"{purpose} compares exactly 2 groups, and there are {sample.g}. "
            f"Keep two of {listing(sample.groups)}, or use MANOVA."
        )
    return sample


def with_group_rows(sample: Sample, least: int, purpose: str) -> Sample:
    if sample.counts.min() < least:
        small = ", ".join(
            f"group {listing([group])} has {n_k}"
            for group, n_k in zip(sample.groups, sample.counts, strict=True)
            if n_k < least
        )
        fewer = "use fewer predictors, " if least > 3 else ""
        raise DataError(
            f"{purpose} needs at least {least} rows in each group, but {small}. "
            f"Collect more rows, {fewer}or leave small groups out.",
            FEW_ROWS,
        )
    return sample


def with_modest_groups(sample: Sample, purpose: str) -> Sample:
    """Shapiro-Wilk's p-value is only known up to this size, and R has the same limit.
    Henze-Zirkler compares all pairs of rows, so its work grows as the square of the size.
    """
    if (large := sample.counts > MOST_TESTED_ROWS).any():
        raise DataError(
            f"{purpose} takes at most {MOST_TESTED_ROWS} rows a group, and group "
            f"{listing(sample.groups[large])} has more. Use Mardia's test and the Q-Q plot."
        )
    return sample


def _with_rows(sample: Sample, least: int) -> Sample:
    if sample.n < least:
        raise DataError(
            f"Too few rows: {sample.p} predictors and {sample.g} groups need at least {least} "
            f"rows, and there are {sample.n}. Use fewer predictors or groups, or collect more "
            "rows.",
            FEW_ROWS,
        )
    return sample
