"""Discriminant analysis for students. Read any function in a notebook with `lh.name??`."""

from . import plots
from .checks.errors import DataError
from .course.datasets import load_crabs, load_penguins
from .course.exercises import check
from .course.sampling import sample_for
from .reading import file_rows, new_cases, prepare, read_table, ungrouped
from .report.showing import part, show, show_equations
from .stats import (
    LDA,
    QDA,
    Fisher,
    between_scatter,
    box_m,
    chance_criteria,
    confusion,
    equal_means,
    error_rates,
    fit_fisher,
    fit_lda,
    fit_qda,
    group_covariances,
    group_means,
    holdout,
    leave_one_out,
    mahalanobis,
    mardia,
    pooled_covariance,
    priors_and_costs,
    shapiro,
    stepwise,
    within_scatter,
)

__all__ = [
    "DataError",
    "Fisher",
    "LDA",
    "QDA",
    "between_scatter",
    "box_m",
    "chance_criteria",
    "check",
    "confusion",
    "equal_means",
    "error_rates",
    "file_rows",
    "fit_fisher",
    "fit_lda",
    "fit_qda",
    "group_covariances",
    "group_means",
    "holdout",
    "leave_one_out",
    "load_crabs",
    "load_penguins",
    "mahalanobis",
    "mardia",
    "new_cases",
    "part",
    "plots",
    "pooled_covariance",
    "prepare",
    "priors_and_costs",
    "read_table",
    "sample_for",
    "shapiro",
    "show",
    "show_equations",
    "stepwise",
    "ungrouped",
    "within_scatter",
]
