"""The parts that every figure shares: colours, markers, labels and legends."""

import string
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, ScalarFormatter

from ..checks.errors import DataError
from ..checks.inputs import Labels, Sample, Table, checked

Units = str | Mapping[Any, str] | None

# Okabe and Ito's colours, which colour-blind readers can tell apart, with a darker yellow.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#555555", "#A89F00"]
MARKERS = ["o", "^", "s", "D", "v", "P", "*", "<", ">"]
HATCHES = ("", "///", "...", "\\\\\\")
TEXT: dict[str, Any] = {"fontsize": 14, "parse_math": False}  # so that $a$ stays $a$
MOST_POINTS, MOST_RINGS = 2000, 250  # more would only hide each other
THEME: dict[Any, Any] = {
    "axes.prop_cycle": plt.cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.figsize": (9.5, 4.6),
    "font.size": 14,
    "axes.labelsize": 14,
    "axes.titlesize": 14,
    "legend.fontsize": 13,
    "legend.title_fontsize": 13,
    "legend.frameon": False,
    "xtick.labelsize": 12,
    "ytick.labelsize": 12,
}

# Every word that a figure draws by itself.
PHRASES = (
    "count",
    "score",
    "centroid",
    "95% ellipse",
    "misclassified",
    "misclassified ({errors})",
    "{errors} misclassified, too many to mark",
    "{drawn} of {n} rows drawn",
    "equal values are spread a little",
    "chi-square quantile",
    "squared distance D²",
    "cut-off {cutoff:z.4g}",
    "{axis} ({share:.0%} of the separation)",
    "{rule}: {errors} errors",
    "error rate (%)",
    "{rate:.1f}%",
    "errors",
    "boundary",
    "halfway",
    "axis, with shadows",
    "shadow",
    "the shadows",
    "angle {angle:g}°",
    "angle (degrees)",
    "Fisher's ratio",
    "ratio {ratio:.2f}",
    "prior of {group}: {prior:g}; cost of missing one: {cost:g}",
    "{actual}\ncalled {predicted}",
    "unit length",
    "unit variance (LDA)",
)
_WORDS: ContextVar[Mapping[str, str] | None] = ContextVar("words", default=None)
_DECIMAL = ContextVar("decimal", default=".")


def theme() -> None:
    """Give your own seaborn and Matplotlib figures these colours, and text for a projector.

    For the marker shapes, pass `markers=lh.plots.MARKERS[:3]`, with one for each group.
    """
    plt.rcParams.update(THEME)
    quiet_seaborn()


def quiet_seaborn() -> None:
    """seaborn 0.13's box plots use an option that Matplotlib 3.11 warns about. They still work."""
    warnings.filterwarnings("ignore", "vert: bool", module="seaborn")


@contextmanager
def wording(words: Mapping[str, str], decimal: str = ".") -> Iterator[None]:
    """In this block, figures look up each of `PHRASES` in `words`, and use this decimal mark."""
    tokens = _WORDS.set(words), _DECIMAL.set(decimal)
    try:
        yield
    finally:
        _WORDS.reset(tokens[0])
        _DECIMAL.reset(tokens[1])


def say(phrase: str, **values: Any) -> str:
    """One of `PHRASES`, in the present wording and with its values filled in."""
    return _Filler().format((_WORDS.get() or {}).get(phrase, phrase), **values)


class _Filler(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(value, format_spec)  # only a number has a format, so names keep their dots
        return text.replace(".", _DECIMAL.get()) if format_spec else text


class _Ticks(ScalarFormatter):
    """Numbers along an axis, with the decimal mark that held when the figure was made."""

    def __init__(self) -> None:
        super().__init__(useOffset=False)
        self.decimal = _DECIMAL.get()

    def format_ticks(self, values: list[float]) -> list[str]:
        if max(np.abs(values), default=0) > 1e5:  # 20M, and not 2 with a 1e7
            texts = EngFormatter(sep="").format_ticks(values)
        else:
            texts = super().format_ticks(values)
        return [text.replace(".", self.decimal) for text in texts]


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
        if isinstance(axis.get_major_formatter(), ScalarFormatter):
            axis.set_major_formatter(_Ticks())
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
    note = say("{drawn} of {n} rows drawn", drawn=drawn, n=n)
    return [(Patch(visible=False), note)] if drawn < n else []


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
        return Patch(visible=False), say("{errors} misclassified, too many to mark", errors=errors)
    size, width = (2 * size, 1.4) if len(places) <= 25 else (1.4 * size, 0.5)
    (rings,) = ax.plot(*places.T, "ko", ms=size, mfc="none", mew=width, gid="misclassified")
    return rings, say("misclassified ({errors})", errors=errors)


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
