"""Figures that show the data, before any rule is built."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.cbook import boxplot_stats
from matplotlib.patches import Patch

from ..checks.errors import DataError
from ..checks.inputs import Labels, Sample, Table, checked
from ..stats import mahalanobis
from . import style
from .style import COLOURS, TEXT, Units, label, say, with_unit, wrap


def boxes(X: Table, y: Labels, units: Units = None) -> np.ndarray:
    """Box plots by group: one panel for each predictor, up to 36."""
    sample = _at_most(36, checked(X, y))
    p, g = len(sample.predictors), len(sample.groups)
    names = [wrap(group) for group in sample.groups]
    lines = max(name.count("\n") + 1 for name in names)
    axes = style.grid(p, min(p, 2 if p <= 4 else 3), 0.9 + g * (0.1 + 0.22 * lines), sharey=True)
    members = [sample.rows(k) for k in range(g)]
    for ax, name, column in zip(axes, sample.predictors, sample.values.T, strict=True):
        for k, rows in enumerate(members):
            _box(ax, k, boxplot_stats(column[rows])[0])
        ax.locator_params(axis="x", nbins=4)
        label(ax, x=wrap(with_unit(name, units), 28))
    axes[0].set_ylim(g - 0.5, -0.5)
    for ax in axes:
        ax.set_yticks(range(g), names, **TEXT)
    return axes


def _box(ax: plt.Axes, k: int, box: dict) -> None:
    """The middle half as a bar, the median, the whiskers, and the points beyond them."""
    shade = style.colour(k)
    ax.plot([box["whislo"], box["whishi"]], [k, k], color="#444444", zorder=1)
    ax.barh(k, box["iqr"], 0.65, box["q1"], color=shade, zorder=2)[0].sticky_edges.x.clear()
    ax.plot([box["med"]] * 2, [k - 0.32, k + 0.32], "k", lw=2.5, gid="median", zorder=3)
    ax.plot(box["fliers"], np.full(len(box["fliers"]), k), **style.marker(k))


def pairs(X: Table, y: Labels, units: Units = None, colours: Sequence[str] = COLOURS) -> np.ndarray:
    """A scatter plot for each pair of up to 8 predictors, with histograms on the diagonal."""
    sample = _at_most(8, checked(X, y))
    p, shown = len(sample.predictors), style.shown_rows(sample)
    names = [wrap(with_unit(name, units), 15) for name in sample.predictors]
    name_height = 0.24 * max(name.count("\n") + 1 for name in names)  # in inches
    size = (11, max(3.2, max(0.95, name_height + 0.1) * p) + name_height + 0.8)
    figure = plt.figure(figsize=size)
    cells = figure.add_gridspec(
        p,
        p,
        left=0.2,
        right=0.98 if p > 3 else 0.75,
        bottom=(0.45 + name_height) / size[1],
        top=0.98,
        wspace=0.08,
        hspace=0.1,
    )
    places, note = _jittered(sample.values)
    axes = np.full((p, p), None)
    dot_size = np.clip(50 / np.sqrt(sum(map(len, shown))), 2.5, 7)
    for i, j in np.transpose(np.tril_indices(p)).tolist():
        ax = axes[i, j] = figure.add_subplot(cells[i, j], sharex=axes[j, j])
        if i == j:
            style.bars(ax, sample.values[:, j], sample, colours, bins=18)
        else:
            for k, rows in enumerate(shown):
                dots = places[rows, j], places[rows, i]
                ax.plot(*dots, ms=dot_size, alpha=0.7, **style.marker(k, colours))
        label(ax, x=names[j] * (i == p - 1), y=(names[i] if i else say("count")) * (j == 0))
        ax.yaxis.label.set(rotation=0, ha="right", va="center")
        ax.locator_params(nbins=3)
        ax.tick_params(labelbottom=i == p - 1, labelleft=j == 0)
    keys = style.group_keys(sample.groups, colours) + style.thinning_note(sample, shown) + note
    style.legend(figure, keys, loc="upper right", ncols=-(-len(keys) // 12))
    return axes


def _jittered(values: np.ndarray) -> tuple[np.ndarray, list[tuple[Any, object]]]:
    """Spread out a column with few values, such as answers from 1 to 5, so that all points show."""
    places = values.copy()
    note: list[tuple[Any, object]] = []
    for column in places.T:
        levels = pd.unique(column)
        if 1 < len(levels) <= min(10, len(column) / 3):
            step = np.diff(np.sort(levels)).min()
            column += step * np.random.RandomState(len(note)).uniform(-0.25, 0.25, len(column))
            note.append((Patch(visible=False), say("equal values are spread a little")))
    return places, note[:1]


def scatter(X: Table, y: Labels, units: Units = None, ax: plt.Axes | None = None) -> plt.Axes:
    """Two predictors, or two scores, against each other."""
    sample, ax = style.plane(X, y), style.panel(ax)
    style.legend(ax, style.points(ax, sample))
    style.label_plane(ax, sample, units)
    return ax


def qq(X: Table, y: Labels) -> np.ndarray:
    """The chi-square Q-Q plot of each group. A normal group follows the line.

    It draws the sorted squared distances of `lh.mahalanobis` against the quantiles of
    chi-square with p df, at the probabilities (i - 1/2) / n_k.
    """
    from scipy.special import chdtri

    sample, D2 = checked(X, y), mahalanobis(X, y)["D2"].to_numpy()
    g = len(sample.groups)
    axes = style.grid(g, 2 if g in (2, 4) else 3, 3.3, sharey=True)
    for k, (ax, group) in enumerate(zip(axes, sample.groups, strict=True)):
        distances = np.sort(D2[sample.rows(k)])
        n = len(distances)
        # A large group is thinned in its crowded middle, but not in its tail.
        i = np.union1d(np.arange(0, n, n // 500 + 1), np.arange(max(0, n - 200), n))
        quantiles = chdtri(len(sample.predictors), 1 - (i + 0.5) / n)
        ax.plot(quantiles, distances[i], gid="points", **style.marker(k))
        ax.axline((quantiles[0], quantiles[0]), slope=1, color="#444444", linestyle="--")
        label(ax, say("chi-square quantile"), say("squared distance D²"), wrap(group))
    return axes


def _at_most(limit: int, sample: Sample) -> Sample:
    if len(sample.predictors) > limit:
        raise DataError(
            f"This figure has room for {limit} predictors, and X has {len(sample.predictors)}. "
            f"Draw some of them at a time, as in X.iloc[:, :{limit}]."
        )
    return sample
