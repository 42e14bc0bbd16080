"""Figures that ask "what if?". Give one a fixed value, or put it under `sliders`."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..checks.errors import DataError, listing
from ..checks.inputs import Labels, Sample, Table, checked
from ..stats import confusion, fit_fisher, fit_lda
from . import layers, style
from .results import mistakes
from .style import Keys, Units, label, legend, say, with_unit


def projection(X: Table, y: Labels, units: Units = None, ax: Axes | None = None) -> Axes:
    """Two groups in a plane, their shadows on Fisher's axis, and the boundary between them."""
    sample, ax = _two_groups(X, y), style.panel(ax)
    fisher = fit_fisher(X, y)
    direction = fisher.coefficients["LD1"].to_numpy()
    keys = layers.points(ax, sample, mistakes(y, fisher.predict(X).to_numpy()))
    keys += _shadows(ax, sample, direction / np.linalg.norm(direction))
    keys += _boundary(ax, direction, direction @ fisher.means.mean(), sample, "-", "boundary")
    ax.set_aspect("equal", adjustable="datalim")  # right angles look like right angles
    style.label_plane(ax, sample, units)
    legend(ax, keys)
    return ax


def turning(X: Table, y: Labels, angle: float, units: Units = None) -> np.ndarray:
    """Project two groups on the direction at `angle` degrees, and show Fisher's ratio.

    ratio = (distance between the two mean scores)^2 / pooled variance of the scores.
    """
    sample = _two_groups(X, y)
    lda = fit_lda(sample)  # the fit refuses a direction with no spread
    means, S = lda.means.to_numpy(), lda.covariance.to_numpy()
    angles = np.append(np.linspace(0, 180, 721), angle % 180 if angle != 180 else 180)
    directions = np.c_[np.cos(np.radians(angles)), np.sin(np.radians(angles))]
    gaps = directions @ (means[0] - means[1])
    ratios = gaps**2 / ((directions @ S) * directions).sum(axis=1)
    axes = plane, scores, curve = _panels(3, width_ratios=[2, 1.25, 1])
    keys = layers.points(plane, sample, size=5)
    keys += _shadows(plane, sample, directions[-1])
    plane.set_aspect("equal", adjustable="datalim")
    style.label_plane(plane, sample, units, say("angle {angle:g}°", angle=angle))
    layers.bars(scores, sample.values @ directions[-1], sample, bins=24)
    label(
        scores,
        with_unit(say("shadow"), units if isinstance(units, str) else None),
        say("count"),
        say("the shadows"),
    )
    curve.plot(angles[:-1], ratios[:-1], color="#444444", lw=2)
    curve.plot(angles[-1], ratios[-1], "o", color=style.colour(5), ms=12, gid="ratio")
    curve.set_xticks([0, 90, 180])
    label(
        curve,
        say("angle (degrees)"),
        say("Fisher's ratio"),
        say("ratio {ratio:.2f}", ratio=ratios[-1]),
    )
    _legend_on_top(axes, keys)
    return axes


def moving_boundary(
    X: Table, y: Labels, prior: float = 0.5, cost: float = 1, units: Units = None
) -> np.ndarray:
    """LDA for two groups, when the second group has this `prior`, and missing one of its
    members costs `cost` times as much as the other mistake.
    """
    sample = _two_groups(X, y)
    first, second = sample.groups
    lda = fit_lda(
        X, y, {first: 1 - prior, second: prior}, {first: {second: 1}, second: {first: cost}}
    )
    a, constants = lda.coefficients.to_numpy() @ [1, -1], lda.constants.to_numpy()
    h = constants[1] - constants[0] + np.log(cost)
    predicted = lda.predict(X).to_numpy()
    axes = plane, errors = _panels(2, width_ratios=[2, 1])
    keys = layers.points(plane, sample, mistakes(y, predicted))
    keys += _boundary(plane, a, h, sample, "-", "boundary")
    if not np.isclose(h, halfway := a @ lda.means.mean()):
        keys += _boundary(plane, a, halfway, sample, ":", "halfway")
    style.label_plane(
        plane,
        sample,
        units,
        say(
            "prior of {group}: {prior:g}; cost of missing one: {cost:g}",
            group=second,
            prior=prior,
            cost=cost,
        ),
    )
    table = confusion(y, predicted).to_numpy()
    bars = errors.bar([0, 1], [table[0, 1], table[1, 0]], color=style.COLOURS[:2])
    errors.bar_label(bars, **style.TEXT)
    errors.set_xticks(
        [0, 1],
        [
            say("{actual}\ncalled {predicted}", actual=a, predicted=b)
            for a, b in [(first, second), (second, first)]
        ],
        **style.TEXT,
    )
    errors.set_ylim(0, 1.1 * table.sum(axis=1).max())
    label(errors, y=say("errors"))
    _legend_on_top(axes, keys)
    return axes


def changing_units(X: Table, y: Labels, column: object, factor: float) -> np.ndarray:
    """Multiply one column by `factor`, then classify by the nearest centroid in two ways:
    on axes of unit length, and on axes with within-group variance 1 (LDA with equal priors).
    """
    sample = checked(X, y)
    if column not in sample.predictors or not factor > 0:
        raise DataError(
            f"Give a factor above 0 and one of the columns {listing(sample.predictors)}."
        )
    changed = sample.values * np.where(sample.predictors == column, factor, 1)
    fisher = fit_fisher(changed, y)
    if len(fisher.eigenvalues) < 2:
        raise DataError("This figure needs two axes. Use at least 3 groups and 2 predictors.")
    lengths = np.linalg.norm(fisher.coefficients, axis=0)
    axes = _panels(2)
    for ax, scale, name in zip(
        axes, [lengths, 1], [say("unit length"), say("unit variance (LDA)")], strict=True
    ):
        scores, centroids = (
            (fisher.transform(changed) / scale).to_numpy(),
            (fisher.centroids / scale).to_numpy(),
        )
        wrong = ((scores[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1) != sample.codes
        keys = layers.points(ax, checked(scores, sample.codes), wrong)
        (marks,) = ax.plot(*centroids[:, :2].T, "X", mfc="white", mec="k", ms=13, mew=1.5)
        ax.set_aspect("equal", adjustable="datalim")
        label(ax, "LD1", "LD2", say("{rule}: {errors} errors", rule=name, errors=wrong.sum()))
    rings = keys[len(sample.groups)][0]
    keys = style.group_keys(sample.groups) + [
        (rings, say("misclassified")),
        (marks, say("centroid")),
    ]
    _legend_on_top(axes, keys)
    return axes


def _two_groups(X: Table, y: Labels) -> Sample:
    sample = layers.plane(X, y)
    if len(sample.groups) != 2:
        raise DataError(
            f"This figure needs exactly 2 groups. Keep two of {listing(sample.groups)}."
        )
    return sample


def _panels(count: int, **options: Any) -> np.ndarray:
    """Fixed margins: they draw faster, and the panels stay still while a slider moves."""
    margins = {"left": 0.07, "right": 0.98, "bottom": 0.13, "top": 0.83, "wspace": 0.1 * count}
    return plt.subplots(1, count, figsize=(11, 4.6), gridspec_kw=margins, **options)[1]


def _legend_on_top(axes: np.ndarray, keys: Keys) -> None:
    legend(axes[0].figure, keys, loc="upper center", ncols=min(len(keys), 6))


def _shadows(ax: Axes, sample: Sample, direction: np.ndarray) -> Keys:
    """Draw an axis beside the cloud, and drop the points on it at right angles."""
    normal = np.array([direction[1], -direction[0]])
    along, across = sample.values @ direction, sample.values @ normal
    size = max(np.ptp(along), np.ptp(across))
    foot = (across.max() + 0.06 * size) * normal
    ends = foot + np.outer([along.min() - 0.1 * size, along.max() + 0.1 * size], direction)
    (axis,) = ax.plot(*ends.T, color="#999999", lw=3, zorder=1)
    shadows, shown = foot + np.outer(along, direction), layers.shown_rows(sample)
    layers.dots(ax, shadows[shown], sample.codes[shown], 5, gid="shadows")
    rays = np.stack([sample.values, shadows, np.nan * shadows], axis=1)
    for k in range(len(sample.groups)):
        rows = shown[sample.codes[shown] == k]
        some = rays[rows[:: len(rows) // 6 + 1]].reshape(-1, 2)
        ax.plot(*some.T, color=style.colour(k), lw=0.7, alpha=0.5, zorder=0)
    return [(axis, say("axis, with shadows"))]


def _boundary(ax: Axes, a: np.ndarray, h: float, sample: Sample, dashes: Any, name: str) -> Keys:
    """Draw the line a'x = h, without moving the panel's limits."""
    centre = sample.values.mean(axis=0)
    reach = 2 * np.linalg.norm(np.ptp(sample.values, axis=0)) / np.linalg.norm(a)
    ends = centre + a * (h - a @ centre) / (a @ a) + np.outer([-reach, reach], [a[1], -a[0]])
    line = Line2D(*ends.T, color="k", linestyle=dashes, lw=1.8, gid=name)
    ax.add_artist(line)
    return [(line, say(name))]
