"""The parts that every figure shares: colours, markers, labels and legends."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter

from ..checks.errors import DataError
from ..checks.inputs import Labels, Sample, Table, checked

Units = str | Mapping[Any, str] | None

# Okabe and Ito's colours, which colour-blind readers can tell apart, with a darker yellow.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#555555", "#A89F00")
MARKERS = "o^sDvP*<>"
HATCHES = ("", "///", "...", "\\\\\\")
TEXT: dict[str, Any] = {"fontsize": 14, "parse_math": False}  # so that $a$ stays $a$
MOST_POINTS, MOST_RINGS = 2000, 250  # more would only hide each other


def colour(k: int, colours: Sequence[str] = COLOURS) -> str:
    return colours[k % len(colours)]


def marker(k: int, colours: Sequence[str] = COLOURS) -> dict[str, Any]:
    """How to draw the points of group number k."""
    shape = MARKERS[k % len(MARKERS)]
    return {"color": colour(k, colours), "marker": shape, "linestyle": "", "markeredgewidth": 0}


def panel(ax: Axes | None, height: float = 4.6) -> Axes:
    """The given Axes, or a new figure with one."""
    return ax or plt.subplots(figsize=(9.5, height), layout="constrained")[1]


def grid(count: int, columns: int, height: float, **options: Any) -> np.ndarray:
    """A new figure with `count` panels, each of this height."""
    rows = -(-count // columns)
    size = (min(11, 2 + 4.5 * columns), rows * height + 0.6)
    _, axes = plt.subplots(rows, columns, figsize=size, squeeze=False, **options)
    for unused in axes.flat[count:]:
        unused.remove()
    axes[0, 0].figure.set_layout_engine("constrained")
    return axes.ravel()[:count]


def wrap(name: object, width: int = 22) -> str:
    return "\n".join(textwrap.wrap(str(name), width, break_on_hyphens=False))


def with_unit(name: object, units: Units) -> str:
    if not isinstance(units, str | Mapping | None):
        raise DataError(f'Give the units as one word, or by name, as in {{{name!r}: "cm"}}.')
    unit = units.get(name) if isinstance(units, Mapping) else units
    return f"{name} ({unit})" if unit else str(name)


def label(ax: Axes, x: str = "", y: str = "", title: str = "") -> None:
    """Name the axes in text large enough for a projector."""
    ax.set_xlabel(x, **TEXT)
    ax.set_ylabel(y, **TEXT)
    ax.set_title(title, y=1, **TEXT)
    ax.tick_params(labelsize=12)
    for axis in (ax.xaxis, ax.yaxis):
        if np.ptp(axis.get_view_interval()) > 1e5:
            axis.set_major_formatter(EngFormatter(sep=""))  # 20M, and not 2 with a 1e7
    ax.spines["top"].set_visible(False)
    ax.spines["right"].set_visible(False)


def label_plane(ax: Axes, sample: Sample, units: Units, title: str = "") -> None:
    across, up = (with_unit(name, units) for name in sample.predictors)
    label(ax, across, up, title)


def legend(where: Any, keys: list[tuple[Any, object]], **place: Any) -> None:
    """A legend from (symbol, name) pairs. By default it stands to the right of the panel."""
    place = place or {"loc": "upper left", "bbox_to_anchor": (1, 1), "ncols": -(-len(keys) // 14)}
    box = where.legend(
        [key for key, _ in keys],
        ["?"] * len(keys),
        fontsize=13,
        frameon=False,
        handletextpad=0.4,
        columnspacing=1,
        **place,
    )
    for text, (_, name) in zip(box.get_texts(), keys, strict=True):
        text.set(text=wrap(name), parse_math=False)  # a legend would drop a name such as _other


def group_keys(groups: Any, colours: Sequence[str] = COLOURS) -> list[tuple[Any, object]]:
    return [(Line2D([], [], ms=9, **marker(k, colours)), name) for k, name in enumerate(groups)]


def shown_rows(sample: Sample) -> list[np.ndarray]:
    """The rows to draw from each group: all, or an evenly spread part of a large sample."""
    share = MOST_POINTS / len(sample.codes)
    members = [sample.rows(k) for k in range(len(sample.groups))]
    counts = [min(len(rows), max(30, int(share * len(rows)))) for rows in members]
    return [rows[np.arange(n) * len(rows) // n] for rows, n in zip(members, counts, strict=True)]


def thinning_note(sample: Sample, shown: list[np.ndarray]) -> list[tuple[Any, object]]:
    drawn, n = sum(map(len, shown)), len(sample.codes)
    return [(Patch(visible=False), f"{drawn} of {n} rows drawn")] if drawn < n else []


def plane(X: Table, y: Labels) -> Sample:
    """A sample with exactly two predictors."""
    sample = checked(X, y)
    if len(sample.predictors) != 2:
        raise DataError(
            f"This figure needs exactly 2 predictors, and X has {len(sample.predictors)}. "
            "Choose two, as in X[['FL', 'CW']], and fit any model on those two."
        )
    return sample


def points(
    ax: Axes, sample: Sample, wrong: np.ndarray | None = None, size: float = 6.5
) -> list[tuple[Any, object]]:
    """Draw the first two columns, with a ring round each wrong row. Gives the legend's keys."""
    shown = shown_rows(sample)
    size = size if len(sample.codes) < 500 else 4
    for k, rows in enumerate(shown):
        ax.plot(*sample.values[rows, :2].T, ms=size, alpha=0.7, gid="points", **marker(k))
    keys = group_keys(sample.groups)
    if wrong is not None:
        rows = np.concatenate(shown)
        rows = rows[wrong[rows]]
        keys.append(_rings(ax, sample.values[rows, :2], size, wrong.sum()))
    return keys + thinning_note(sample, shown)


def _rings(ax: Axes, places: np.ndarray, size: float, errors: int) -> tuple[Any, object]:
    if len(places) > MOST_RINGS:
        return Patch(visible=False), f"{errors} misclassified, too many to mark"
    size, width = (2 * size, 1.4) if len(places) <= 25 else (1.4 * size, 0.5)
    (rings,) = ax.plot(*places.T, "ko", ms=size, mfc="none", mew=width, gid="misclassified")
    return rings, f"misclassified ({errors})"


def bars(
    ax: Axes,
    values: np.ndarray,
    sample: Sample,
    colours: Sequence[str] = COLOURS,
    bins: int = 30,
    cutoff: float | None = None,
) -> list[tuple[Any, object]]:
    """One histogram a group. A bar never straddles the cut-off. Gives the legend's keys."""
    edges = np.histogram_bin_edges(values, min(bins, max(8, len(values) // 4)))
    if cutoff is not None:
        width = edges[1] - edges[0]
        edges = np.append(edges[0] - width, edges) + (cutoff - edges[0]) % width
    ax.locator_params(axis="y", integer=True)
    keys = []
    for k, name in enumerate(sample.groups):
        counts = np.histogram(values[sample.rows(k)], edges)[0]
        shade = colour(k, colours)
        hatch, tint = (HATCHES[k], 0.3) if len(sample.groups) <= len(HATCHES) else ("", 0.08)
        style: dict[str, Any] = {
            "fc": (*to_rgb(shade), tint),
            "ec": shade,
            "lw": 1.5,
            "hatch": hatch,
        }
        keys.append((ax.stairs(counts, edges, fill=True, **style), name))
    return keys
