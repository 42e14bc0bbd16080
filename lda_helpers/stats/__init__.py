"""The mathematics, and nothing else. Each function checks its input, then gives its formula.

A good order to read in: matrices, lda, bayes, qda, fisher, evaluation, validation, and then the
tests in means, covariances, normality and selection. `sample` is a checked X and y: see
checks/sample.py. One function can hand it to another in place of X and y.
"""

from .covariances import box_m, vif
from .evaluation import chance_criteria, class_metrics, confusion, error_rates
from .fisher import Fisher, fit_fisher
from .lda import LDA, fit_lda
from .matrices import (
    between_scatter,
    group_covariances,
    group_means,
    pooled_covariance,
    within_scatter,
)
from .means import equal_means, hotelling, manova
from .normality import henze_zirkler, mahalanobis, mardia, shapiro
from .qda import QDA, fit_qda
from .selection import stepwise
from .validation import holdout, leave_one_out

__all__ = [
    "Fisher",
    "LDA",
    "QDA",
    "between_scatter",
    "box_m",
    "chance_criteria",
    "class_metrics",
    "confusion",
    "equal_means",
    "error_rates",
    "fit_fisher",
    "fit_lda",
    "fit_qda",
    "group_covariances",
    "group_means",
    "henze_zirkler",
    "holdout",
    "hotelling",
    "leave_one_out",
    "mahalanobis",
    "manova",
    "mardia",
    "pooled_covariance",
    "shapiro",
    "stepwise",
    "vif",
    "within_scatter",
]
