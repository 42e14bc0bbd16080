"""Figures for lessons and reports. Each function returns the Axes that it drew on.

`units` is one unit for every predictor, such as "mm", or a mapping from predictor to unit.
"""

from .data import boxes, pairs, qq, scatter
from .experiments import changing_units, moving_boundary, projection, turning
from .results import discriminant, error_chart, histogram, regions, territories
from .style import COLOURS, MARKERS, theme
from .widgets import sliders

__all__ = [
    "COLOURS",
    "MARKERS",
    "boxes",
    "changing_units",
    "discriminant",
    "error_chart",
    "histogram",
    "moving_boundary",
    "pairs",
    "projection",
    "qq",
    "regions",
    "scatter",
    "sliders",
    "territories",
    "theme",
    "turning",
]
