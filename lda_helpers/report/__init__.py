"""From a student's file to the report that they hand in: what `your_data.ipynb` stands on."""

from .cases import case_table
from .equations import quadratic_terms
from .report import Report
from .rules import fit_logistic, fit_stepwise
from .showing import part, show, show_equations

__all__ = [
    "Report",
    "case_table",
    "fit_logistic",
    "fit_stepwise",
    "part",
    "quadratic_terms",
    "show",
    "show_equations",
]
