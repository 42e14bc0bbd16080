"""Discriminant analysis for students. Read any function in a notebook with `lh.name??`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .checks.errors import DataError
from .course.datasets import load_crabs, load_penguins
from .course.exercises import check
from .course.sampling import sample_for
from .reading import file_rows, new_cases, prepare, read_table, ungrouped
from .report.showing import part, show, show_equations
from .stats.assumptions import box_m, mahalanobis, mardia, shapiro
from .stats.classifiers import LDA, QDA, fit_lda, fit_qda
from .stats.decisions import priors_and_costs
from .stats.evaluation import chance_criteria, confusion, error_rates
from .stats.fisher import Fisher, fit_fisher
from .stats.matrices import (
    between_scatter,
    group_covariances,
    group_means,
    pooled_covariance,
    within_scatter,
)
from .stats.selection import equal_means, stepwise
from .stats.validation import holdout, leave_one_out

if TYPE_CHECKING:
    from . import plots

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


def __getattr__(name: str) -> Any:
    """Matplotlib is slow to import, so `lh.plots` loads when it is first used."""
    if name == "plots":
        return import_module(".plots", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
