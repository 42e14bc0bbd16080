"""Figures that show what a rule does."""

from itertools import combinations
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from ..checks.errors import DataError
from ..checks.inputs import Labels, Table, as_labels, check_pairing, checked
from ..checks.priors import Costs, Priors, checked_priors
from ..stats import LDA, QDA, Fisher
from . import layers, style
from .style import TEXT, Keys, Units, label, legend, panel, say, wrap

HALO = [patheffects.withStroke(linewidth=3.5, foreground="white")]


def histogram(
    scores: Any,
    y: Labels,
    cutoff: float | None = None,
    xlabel: str = "score",
    ax: Axes | None = None,
) -> Axes:
    """A histogram of one score for each group, with the cut-off if you give one."""
    sample, ax = checked(scores, y), panel(ax, 3.8)
    if len(sample.predictors) > 1:
        raise DataError("A histogram needs one column of scores. Choose one, as in scores['LD1'].")
    keys = layers.bars(ax, sample.values[:, 0], sample, cutoff=cutoff)
    if cutoff is not None:
        line = ax.axvline(cutoff, color="k", ls="--", lw=2, gid="cut-off")
        keys.append((line, say("cut-off {cutoff:z.4g}", cutoff=cutoff)))
    label(ax, say("score") if xlabel == "score" else xlabel, say("count"))
    legend(ax, keys)
    return ax


def discriminant(
    fisher: Fisher, X: Table, y: Labels, predicted: Labels = None, ax: Axes | None = None
) -> Axes:
    """The scores on LD1 and LD2, with each group's centroid and its 95% normal ellipse.

    Rows whose `predicted` group is wrong get a ring. With one axis, this draws a histogram.
    """
    scores, centroids = fisher.transform(X).iloc[:, :2], fisher.centroids.iloc[:, :2]
    check_pairing(X, y, "X and y")
    sample, ax = checked(scores.to_numpy(), y), panel(ax)
    if scores.shape[1] == 1:
        legend(ax, layers.bars(ax, sample.values[:, 0], sample) + _centroids(ax, centroids))
        label(ax, "LD1", say("count"))
        return ax
    keys = layers.points(ax, sample, None if predicted is None else mistakes(y, predicted))
    for k in range(len(sample.groups)):
        _ellipse(ax, sample.values[sample.rows(k)], style.colour(k))
    keys += [*_centroids(ax, centroids), (Line2D([], [], color="#444444"), say("95% ellipse"))]
    centres = centroids.to_numpy()
    if all(
        np.linalg.norm(a - b) > max(2, np.ptp(centres) / 4) for a, b in combinations(centres, 2)
    ):
        for name, centre in zip(centroids.index, centres, strict=True):  # there is room for names
            _name(ax, name, centre)
    ax.set_aspect("equal", adjustable="datalim")  # distances on paper are the real distances
    label(ax, *_axis_names(fisher))
    legend(ax, keys)
    return ax


def territories(
    fisher: Fisher, priors: Priors = None, costs: Costs = None, ax: Axes | None = None
) -> Axes:
    """The territorial map: the group that LDA gives each point, from LD1 and LD2 alone."""
    flat = len(fisher.eigenvalues) == 1  # then the territories are strips along LD1
    centroids = fisher.centroids.reindex(columns=["LD1", "LD2"], fill_value=0.0)
    priors = checked_priors(priors, centroids.index, fisher.counts.to_numpy())
    rule, ax = (
        LDA(centroids, np.eye(2), pd.Series(priors, centroids.index), costs),
        panel(ax, 2.4 if flat else 4.6),
    )
    low, high = centroids.min() - 3, centroids.max() + 3
    ax.set(
        xlim=(low["LD1"], high["LD1"]),
        ylim=(low["LD2"], high["LD2"]),
        aspect="auto" if flat else "equal",
    )
    ax.yaxis.set_visible(not flat)
    for name, middle in shade_regions(ax, rule, centroids.columns, centroids.index).iterrows():
        centre = centroids.loc[name].to_numpy()  # a name just beside the cross would hide it
        _name(ax, name, centre if np.linalg.norm(middle - centre) < 2 else middle.to_numpy())
    keys = style.group_keys(centroids.index) + _centroids(ax, centroids)
    label(ax, *_axis_names(fisher))
    legend(ax, keys)
    return ax


def regions(
    model: LDA | QDA, X: Table, y: Labels, units: Units = None, ax: Axes | None = None
) -> Axes:
    """The decision regions of an LDA or QDA that was fitted on two predictors."""
    sample, alone, ax = layers.plane(X, y), ax is None, panel(ax)
    wrong = mistakes(y, model.predict(X).to_numpy())
    keys = layers.points(ax, sample, wrong)
    ax.margins(0.3)  # the boundaries bend most where the data end
    shade_regions(ax, model, sample.predictors, sample.groups)
    style.label_plane(
        ax,
        sample,
        units,
        say("{rule}: {errors} errors", rule=type(model).__name__, errors=wrong.sum()),
    )
    below = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.2), "ncols": 2}
    legend(ax, keys, **({} if alone else below))
    return ax


def error_chart(rates: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Bars of error rates between 0 and 1: a cluster for each row, and a colour for each column."""
    ax, (rows, columns) = panel(ax, 3.8), np.indices(rates.shape).reshape(2, -1)
    sns.barplot(
        x=rows,
        y=100 * rates.to_numpy(float).ravel(),
        hue=columns,
        palette=[("#888888", "#DDDDDD")[k % 2] for k in range(rates.shape[1])],
        edgecolor="#333333",
        errorbar=None,
        legend=False,
        ax=ax,
    )
    keys: Keys = []
    colours: list[Any] = ax.containers[-rates.shape[1] :]
    for k, (name, bars) in enumerate(zip(rates, colours, strict=True)):
        plt.setp(bars, hatch=style.HATCHES[k % len(style.HATCHES)])
        ax.bar_label(bars, fmt=lambda rate: say("{rate:.1f}%", rate=rate), padding=3, **TEXT)
        keys += [(bar, name) for bar in bars[:1]]
    ax.set_xticks(range(len(rates)), [wrap(name) for name in rates.index], **TEXT)
    ax.set_ylim(0, max(1, 120 * rates.max().max()))
    label(ax, y=say("error rate (%)"))
    legend(ax, keys)
    return ax


def mistakes(y: Labels, predicted: Labels) -> np.ndarray:
    """True for each row whose predicted group is wrong."""
    check_pairing(y, predicted, "y and predicted")
    return np.asarray(as_labels(y, "y")) != np.asarray(as_labels(predicted, "predicted"))


def shade_regions(
    ax: Axes, model: LDA | QDA, predictors: pd.Index, groups: pd.Index
) -> pd.DataFrame:
    """Classify a fine grid over the panel, and tint it by group. Gives each region's middle."""
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    across, up = np.meshgrid(np.linspace(left, right, 600), np.linspace(bottom, top, 400))
    grid = pd.DataFrame(np.c_[across.ravel(), up.ravel()], columns=predictors)
    chosen, groups = model.predict(grid), groups.union(model.means.index, sort=False)
    codes = groups.get_indexer(chosen).reshape(across.shape)
    image = to_rgba_array([style.colour(k) for k in range(len(groups))], alpha=0.15)[codes]
    border = (codes != np.roll(codes, 1, 0)) | (codes != np.roll(codes, 1, 1))
    image[1:, 1:][border[1:, 1:]] = (0, 0, 0, 1)
    ax.imshow(
        image,
        extent=(left, right, bottom, top),
        origin="lower",
        aspect=ax.get_aspect(),
        interpolation="bilinear",
    )
    return grid.groupby(chosen).mean()


def _axis_names(fisher: Fisher) -> list[str]:
    shares = fisher.proportions.iloc[:2]
    return [
        say("{axis} ({share:.0%} of the separation)", axis=axis, share=share)
        for axis, share in shares.items()
    ]


def _centroids(ax: Axes, centroids: pd.DataFrame) -> Keys:
    """Mark each centroid with a cross. With one axis, the crosses sit under the histogram."""
    cross: dict[str, Any] = {"marker": "X", "ms": 14, "mec": "k", "mew": 1.5, "ls": "", "zorder": 4}
    for k, centre in enumerate(centroids.to_numpy()):
        ax.plot(*[*centre, 0][:2], mfc=style.colour(k), clip_on=False, gid="centroid", **cross)
    return [(Line2D([], [], mfc="white", **cross), say("centroid"))]


def _name(ax: Axes, name: object, place: np.ndarray) -> None:
    if len(str(name)) > 15:  # it would cover its neighbours, so we leave it to the legend
        return
    text = ax.annotate(str(name), (place[0], place[1]), (0, 12), textcoords="offset points")
    text.set(ha="center", weight="bold", path_effects=HALO, zorder=5, **TEXT)
    ax.apply_aspect()
    *others, own = (other.get_window_extent().padded(4) for other in ax.texts)
    if own.count_overlaps(others):  # then the legend names it
        text.remove()


def _ellipse(ax: Axes, scores: np.ndarray, shade: str) -> None:
    """The points at D^2 = -2 ln 0.05, which holds 95% of a normal group in two dimensions."""
    if len(scores) > 2:
        e, V = np.linalg.eigh(np.cov(scores.T))
        angle = np.linspace(0, 2 * np.pi, 101)
        circle = np.sqrt(-2 * np.log(0.05)) * np.c_[np.cos(angle), np.sin(angle)]
        outline = scores.mean(axis=0) + circle * np.sqrt(np.abs(e)) @ V.T
        ax.plot(*outline.T, color=shade, lw=2, gid="ellipse")
