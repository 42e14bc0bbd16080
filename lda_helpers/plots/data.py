"""Figures that show the data, before any rule is built."""

import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from scipy.stats import chi2

from ..checks.errors import DataError
from ..checks.inputs import Labels, Sample, Table, checked
from ..stats import mahalanobis
from . import layers, style
from .style import COLOURS, Keys, Units, label, say, with_unit, wrap


def boxes(X: Table, y: Labels, units: Units = None) -> np.ndarray:
    """Box plots by group: one panel for each predictor, up to 36."""
    sample = _at_most(36, checked(X, y))
    p, g = len(sample.predictors), len(sample.groups)
    names = [wrap(group) for group in sample.groups]
    lines = style.lines(names)
    axes = style.grid(p, min(p, 2 if p <= 4 else 3), 0.8 + g * max(0.33, 0.2 * lines))
    for ax, name, column in zip(axes, sample.predictors, sample.values.T, strict=True):
        with warnings.catch_warnings():
            style.quiet_seaborn()
            sns.boxplot(
                x=column,
                y=sample.codes,
                orient="y",
                native_scale=True,
                width=0.65,
                linecolor="#333333",
                medianprops={"color": "k", "linewidth": 2.5, "gid": "median"},
                ax=ax,
            )
        drawn = ax.containers[0]
        for k, (box, beyond) in enumerate(zip(drawn.boxes, drawn.fliers, strict=True)):
            box.set_facecolor(style.colour(k))
            beyond.set(marker=style.shape(k), mfc=style.colour(k), mew=0)
        ax.locator_params(axis="x", nbins=4)
        label(ax, x=wrap(with_unit(name, units), 24))
        ax.set_yticks(
            range(g), names, fontsize=14 if lines == 1 else 12, linespacing=0.95, parse_math=False
        )
        ax.tick_params(labelleft=ax.get_subplotspec().is_first_col())
        ax.set_ylim(g - 0.5, -0.5)
    return axes


def pairs(X: Table, y: Labels, units: Units = None, colours: Sequence[str] = COLOURS) -> np.ndarray:
    """A scatter plot for each pair of up to 8 predictors, with histograms on the diagonal."""
    sample = _at_most(8, checked(X, y))
    p, shown = len(sample.predictors), layers.shown_rows(sample)
    names = [wrap(with_unit(name, units), min(15, 72 // p - 1)) for name in sample.predictors]
    places, note = _jittered(sample.values)
    keys = style.group_keys(sample.groups, colours) + layers.thinning_note(sample, shown) + note
    cells = _corner(p, names, keys)
    axes = np.full((p, p), None)
    dot_size = np.clip(50 / np.sqrt(len(shown)), 2.5, 7)
    for i, j in np.transpose(np.tril_indices(p)).tolist():
        ax = axes[i, j] = cells.figure.add_subplot(cells[i, j], sharex=axes[j, j])
        if i == j:
            layers.bars(ax, sample.values[:, j], sample, colours, bins=18)
        else:
            layers.dots(ax, places[shown][:, [j, i]], sample.codes[shown], dot_size, colours)
        label(ax, x=names[j] * (i == p - 1), y=(names[i] if i else say("count")) * (j == 0))
        ax.yaxis.label.set(rotation=0, ha="right", va="center")
        ax.xaxis.label.set_size(14 if p < 4 else 12)  # so that neighbours do not touch
        ax.locator_params(nbins=3, steps=[1, 2, 5, 10])
        ax.tick_params(labelbottom=i == p - 1, labelleft=j == 0)
    return axes


def _corner(p: int, names: list[str], keys: Keys) -> Any:
    """A figure with its legend and p x p cells. Fixed margins draw much faster than a PairGrid."""
    name_height = 0.24 * style.lines(names)  # in inches, like the other lengths
    cells_height = max(3.2, max(1, name_height + 0.1) * p)
    crowded = style.legend_height(keys) > 0.5 * cells_height  # then the legend goes on top
    above, below = 0.15 + crowded * style.legend_height(keys, 3), 0.6 + name_height
    height = above + cells_height + below
    figure = plt.figure(figsize=(style.WIDTH if p <= 5 else 11, height))
    style.legend(figure, keys, loc="upper right", ncols=3 if crowded else 1)
    return figure.add_gridspec(
        p,
        p,
        left=0.22,
        right=0.98 if p > 2 or crowded else 0.72,
        bottom=below / height,
        top=1 - above / height,
        wspace=0.08,
        hspace=0.1,
    )


def _jittered(values: np.ndarray) -> tuple[np.ndarray, Keys]:
    """Spread out a column with few values, such as answers from 1 to 5, so that all points show."""
    places = values.copy()
    note: Keys = []
    for column in places.T:
        levels = pd.unique(column)
        if 1 < len(levels) <= min(10, len(column) / 3):
            step = np.diff(np.sort(levels)).min()
            column += step * np.random.RandomState(len(note)).uniform(-0.25, 0.25, len(column))
            note += style.note(say("equal values are spread a little"))
    return places, note[:1]


def scatter(X: Table, y: Labels, units: Units = None, ax: plt.Axes | None = None) -> plt.Axes:
    """Two predictors, or two scores, against each other."""
    sample, ax = layers.plane(X, y), style.panel(ax)
    style.legend(ax, layers.points(ax, sample))
    style.label_plane(ax, sample, units)
    return ax


def qq(X: Table, y: Labels = None) -> np.ndarray:
    """The chi-square Q-Q plot of each group. A normal group follows the line.

    It draws the sorted squared distances of `lh.mahalanobis` against the quantiles of
    chi-square with p df, at the probabilities (i - 1/2) / n_k. Without `y`, all rows are one group.
    """
    sample = checked(X, y, optional_y=True)
    g, D2 = sample.g, mahalanobis(sample)["D2"].to_numpy()
    axes = style.grid(g, 2 if g == 4 else min(g, 3), 3.3, sharey=True)
    for k, (ax, group) in enumerate(zip(axes, sample.groups, strict=True)):
        distances = np.sort(D2[sample.rows(k)])
        n = len(distances)
        # A large group is thinned in its crowded middle, but not in its tail.
        i = np.union1d(np.arange(0, n, n // 500 + 1), np.arange(max(0, n - 200), n))
        quantiles = chi2.ppf((i + 0.5) / n, len(sample.predictors))
        layers.dots(ax, np.c_[quantiles, distances[i]], np.full(len(i), k), 7)
        ax.axline((quantiles[0], quantiles[0]), slope=1, color="#444444", linestyle="--")
        up = say("squared distance D²") * ax.get_subplotspec().is_first_col()
        label(ax, say("chi-square quantile"), up, "" if y is None else wrap(group))
    return axes


def _at_most(limit: int, sample: Sample) -> Sample:
    if len(sample.predictors) > limit:
        raise DataError(
            f"This figure has room for {limit} predictors, and X has {len(sample.predictors)}. "
            f"Draw some of them at a time, as in X.iloc[:, :{limit}]."
        )
    return sample
