"""The mathematics, and nothing else."""

from .assumptions import box_m, mahalanobis, mardia, shapiro
from .classifiers import LDA, QDA, fit_lda, fit_qda
from .decisions import priors_and_costs
from .evaluation import chance_criteria, confusion, error_rates
from .fisher import Fisher, fit_fisher
from .matrices import (
    between_scatter,
    group_covariances,
    group_means,
    pooled_covariance,
    within_scatter,
)
from .selection import equal_means, stepwise
from .validation import holdout, leave_one_out

__all__ = [
    "Fisher",
    "LDA",
    "QDA",
    "between_scatter",
    "box_m",
    "chance_criteria",
    "confusion",
    "equal_means",
    "error_rates",
    "fit_fisher",
    "fit_lda",
    "fit_qda",
    "group_covariances",
    "group_means",
    "holdout",
    "leave_one_out",
    "mahalanobis",
    "mardia",
    "pooled_covariance",
    "priors_and_costs",
    "shapiro",
    "stepwise",
    "within_scatter",
]
