"""The rows of a sample on a panel, group by group: as points, or as histograms.

seaborn gets the groups as the numbers 0, 1, ..., so that no name is ever read as a formula.
"""

from collections.abc import Sequence

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ..checks.errors import DataError
from ..checks.inputs import Labels, Sample, Table, checked
from . import style
from .style import COLOURS, HATCHES, Keys, note, say

MOST_POINTS, MOST_RINGS = 2000, 250  # more would only hide each other


def plane(X: Table, y: Labels) -> Sample:
    """A sample with exactly two predictors."""
    sample = checked(X, y)
    if len(sample.predictors) != 2:
        raise DataError(
            f"This figure needs exactly 2 predictors, and X has {len(sample.predictors)}. "
            "Choose two, as in X[['FL', 'CW']], and fit any model on those two."
        )
    return sample


def shown_rows(sample: Sample) -> np.ndarray:
    """The rows to draw: all, or an evenly spread part of each group of a large sample."""
    share, shown = MOST_POINTS / len(sample.codes), []
    for rows in map(sample.rows, range(len(sample.groups))):
        n = min(len(rows), max(30, int(share * len(rows))))
        shown.append(rows[np.arange(n) * len(rows) // n])
    return np.sort(np.concatenate(shown))


def thinning_note(sample: Sample, shown: np.ndarray) -> Keys:
    drawn, n = len(shown), len(sample.codes)
    return note(say("{drawn} of {n} rows drawn", drawn=drawn, n=n)) if drawn < n else []


def dots(
    ax: Axes,
    places: np.ndarray,
    codes: np.ndarray,
    size: float,
    colours: Sequence[str] = COLOURS,
    gid: str = "points",
) -> None:
    """A scatter plot of the first two columns, with each group's colour and shape."""
    groups = range(codes.max() + 1)
    sns.scatterplot(
        x=places[:, 0],
        y=places[:, 1],
        hue=codes,
        style=codes,
        palette={k: style.colour(k, colours) for k in groups},
        markers={k: style.shape(k) for k in groups},
        s=size**2,
        alpha=0.7,
        linewidth=0,
        legend=False,
        gid=gid,
        ax=ax,
    )


def points(ax: Axes, sample: Sample, wrong: np.ndarray | None = None, size: float = 6.5) -> Keys:
    """Draw the first two columns, with a ring round each wrong row."""
    shown = shown_rows(sample)
    size = size if len(sample.codes) < 500 else 4
    dots(ax, sample.values[shown], sample.codes[shown], size)
    keys = style.group_keys(sample.groups)
    if wrong is not None:
        keys += _rings(ax, sample.values[shown[wrong[shown]], :2], size, wrong.sum())
    return keys + thinning_note(sample, shown)


def _rings(ax: Axes, places: np.ndarray, size: float, errors: int) -> Keys:
    if len(places) > MOST_RINGS:
        return note(say("{errors} misclassified, too many to mark", errors=errors))
    size, width = (2 * size, 1.4) if len(places) <= 25 else (1.4 * size, 0.5)
    (rings,) = ax.plot(*places.T, "ko", ms=size, mfc="none", mew=width, gid="misclassified")
    return [(rings, say("misclassified ({errors})", errors=errors))]


def bars(
    ax: Axes,
    values: np.ndarray,
    sample: Sample,
    colours: Sequence[str] = COLOURS,
    bins: int = 30,
    cutoff: float | None = None,
) -> Keys:
    """One histogram a group. A bar never straddles the cut-off."""
    edges = np.histogram_bin_edges(values, min(bins, max(8, len(values) // 4)))
    if cutoff is not None:
        width = edges[1] - edges[0]
        edges = np.append(edges[0] - width, edges) + (cutoff - edges[0]) % width
    keys = []
    for k, name in enumerate(sample.groups):
        shade = style.colour(k, colours)
        hatch, tint = (HATCHES[k], 0.3) if len(sample.groups) <= len(HATCHES) else ("", 0.08)
        look = {"facecolor": to_rgba(shade, tint), "edgecolor": shade, "hatch": hatch, "lw": 1.5}
        sns.histplot(x=values[sample.rows(k)], bins=edges, element="step", ax=ax, **look)
        keys.append((ax.collections[-1], name))
    ax.locator_params(axis="y", integer=True)
    return keys
