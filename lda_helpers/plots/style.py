"""How every figure looks and speaks: colours, markers, words, labels and legends."""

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
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, ScalarFormatter

from ..checks.errors import DataError
from ..checks.inputs import Sample

Units = str | Mapping[Any, str] | None
Keys = list[tuple[Any, object]]  # the lines of a legend: a symbol and its name

# Okabe and Ito's colours, which colour-blind readers can tell apart, with a darker yellow.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#555555", "#A89F00"]
MARKERS = ["o", "^", "s", "D", "v", "P", "*", "<", ">"]
HATCHES = ("", "///", "...", "\\\\\\")
TEXT: dict[str, Any] = {"fontsize": 14, "parse_math": False}  # so that $a$ stays $a$
WIDTH = 9.5  # inches; on an A4 page, 16 cm wide, the smallest text is then 8 points
THEME: dict[Any, Any] = {
    "axes.prop_cycle": plt.cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.figsize": (WIDTH, 4.6),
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
    *(f"{{number}}{size}" for size in "kMGT"),  # 20M on an axis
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
    """Numbers along an axis, in the wording that held when the figure was made."""

    def __init__(self) -> None:
        super().__init__()
        self.words, self.decimal = _WORDS.get() or {}, _DECIMAL.get()

    def format_ticks(self, values: list[float]) -> list[str]:
        if len(values) and np.ptp(values) > 1e5:  # 20M, and not 2 with a 1e7
            texts = [self.shortened(EngFormatter(sep="").format_eng(value)) for value in values]
        else:
            texts = super().format_ticks(values)
        return [text.replace(".", self.decimal) for text in texts]

    def shortened(self, text: str) -> str:
        """M is a million in English, but a thousand million in Indonesian."""
        return self.words.get("{number}" + text[-1], text).format(number=text[:-1])

    def get_offset(self) -> str:
        return super().get_offset().replace(".", self.decimal)


def colour(k: int, colours: Sequence[str] = COLOURS) -> str:
    return colours[k % len(colours)]


def shape(k: int) -> str:
    return MARKERS[k % len(MARKERS)]


def panel(ax: Axes | None, height: float = 4.6) -> Axes:
    """The given Axes, or a new figure with one."""
    return ax or plt.subplots(figsize=(WIDTH, height), layout="constrained", gid="panel")[1]


def grid(count: int, columns: int, height: float, **options: Any) -> np.ndarray:
    """A new figure with `count` panels, each of this height."""
    rows = -(-count // columns)
    size = (min(WIDTH, 2 + 4.5 * columns), rows * height + 0.6)
    _, axes = plt.subplots(rows, columns, figsize=size, squeeze=False, **options)
    for unused in axes.flat[count:]:
        unused.remove()
    axes[0, 0].figure.set_layout_engine("constrained")
    return axes.ravel()[:count]


def wrap(name: object, width: int = 22) -> str:
    return "\n".join(textwrap.wrap(str(name), width, break_on_hyphens=False))


def lines(texts: list[str]) -> int:
    """The number of lines in the tallest text."""
    return max(text.count("\n") + 1 for text in texts)


def with_unit(name: object, units: Units) -> str:
    if not isinstance(units, str | Mapping | None):
        raise DataError(f'Give the units as one word, or by name, as in {{{name!r}: "cm"}}.')
    unit = units.get(name) if isinstance(units, Mapping) else units
    return f"{name} ({unit})" if unit else str(name)


def label(ax: Axes, x: str = "", y: str = "", title: str = "") -> None:
    """Name the axes in text large enough for a projector."""
    ax.set_xlabel(x, visible=True, **TEXT)
    ax.set_ylabel(y, visible=True, **TEXT)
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


def legend(where: Any, keys: Keys, **place: Any) -> None:
    """A legend from (symbol, name) pairs. By default it stands to the right of the panel."""
    if not place:
        columns = -(-len(keys) // 14)
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1), "ncols": columns}
        if (figure := where.figure).get_gid() == "panel":  # our own figure, so it may grow
            height = max(figure.get_figheight(), legend_height(keys, columns) + 0.7)
            figure.set_size_inches(WIDTH + 2 * (columns - 1), height)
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


def legend_height(keys: Keys, columns: int = 1) -> float:
    """The height of a legend's tallest column, in inches."""
    heights = [0.1 + 0.22 * lines([wrap(name)]) for _, name in keys]
    return max(part.sum() for part in np.array_split(heights, columns))


def group_keys(groups: Any, colours: Sequence[str] = COLOURS) -> Keys:
    return [
        (Line2D([], [], color=colour(k, colours), marker=shape(k), ms=9, mew=0, ls=""), name)
        for k, name in enumerate(groups)
    ]


def note(text: str) -> Keys:
    """A line of the legend that has no symbol."""
    return [(Patch(visible=False), text)]
