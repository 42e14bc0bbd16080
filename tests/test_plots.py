"""What the figures draw. nbval does not look at pictures, so these tests do."""

import ast
import re
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.colors import to_hex, to_rgb
from matplotlib.legend import Legend
from matplotlib.text import Text
from numpy.testing import assert_allclose
from scipy.stats import chi2
from support import ROOT, made_up

import lda_helpers as lh
from lda_helpers.plots.style import PHRASES, wording


def drawn(ax, name):
    """The coordinates of each line with this name, or of each colour of its points."""
    found = [line.get_xydata() for line in ax.lines if line.get_gid() == name]
    for dots in (dots for dots in ax.collections if dots.get_gid() == name):
        shades = np.array([to_hex(shade[:3]).upper() for shade in dots.get_facecolors()])
        found += [dots.get_offsets()[shades == c].data for c in lh.plots.COLOURS if c in shades]
    return found


def histograms(ax):
    """The counts and the edges of each histogram, read from its outline."""
    for outline in ax.collections:
        path = outline.get_paths()[0]
        edges, steps = np.unique(path.vertices[:, 0].round(9)), np.arange(0.5, 200)
        middles = (edges[1:] + edges[:-1]) / 2
        counts = [path.contains_points(np.c_[0 * steps + x, steps]).sum() for x in middles]
        yield np.array(counts), edges


def texts(axes):
    figure = np.ravel(axes)[0].figure
    figure.canvas.draw()
    return [text for text in figure.findobj(Text) if text.get_visible()]


def test_discriminant_plot(penguins):
    X, y = penguins
    ax = lh.plots.discriminant(lh.fit_fisher(X, y), X, y, lh.fit_lda(X, y).predict(X))
    clouds = drawn(ax, "points")
    assert [len(cloud) for cloud in clouds] == [146, 68, 119]
    assert len(drawn(ax, "misclassified")[0]) == 4
    for cloud, centroid, ellipse in zip(
        clouds, drawn(ax, "centroid"), drawn(ax, "ellipse"), strict=True
    ):
        assert_allclose(centroid[0], cloud.mean(axis=0))
        d = ellipse - centroid
        assert_allclose((d @ np.linalg.inv(np.cov(cloud.T)) * d).sum(axis=1), chi2.ppf(0.95, 2))


def test_one_axis_becomes_a_histogram(crabs):
    ax = lh.plots.discriminant(lh.fit_fisher(*crabs), *crabs)
    assert [counts.sum() for counts, _ in histograms(ax)] == [100, 100]
    assert_allclose([c[0, 0] for c in drawn(ax, "centroid")], [2.6112, -2.6112], atol=1e-4)


@pytest.mark.parametrize("cutoff", [7.2, 15.583, 23.1, 99])
def test_no_bar_straddles_the_cut_off(cutoff, crabs):
    X, y = crabs
    ax = lh.plots.histogram(X["FL"], y, cutoff)
    assert drawn(ax, "cut-off")[0][0, 0] == cutoff
    for _, (counts, edges) in zip("BO", histograms(ax), strict=True):
        assert counts.sum() == 100 and (cutoff == 99 or np.isclose(edges, cutoff).any())


@pytest.mark.parametrize("fit", [lh.fit_lda, lh.fit_qda])
def test_regions_have_the_colour_of_the_predicted_group(fit, penguins):
    X, y = penguins[0].iloc[:, :2], penguins[1]
    model, given = fit(X, y), plt.subplots()[1]
    assert lh.plots.regions(model, X, y, ax=given) is given
    image, (left, right, bottom, top) = given.images[0].get_array(), given.images[0].get_extent()
    for k, (across, up) in enumerate(model.means.to_numpy()):
        pixel = image[
            int((up - bottom) / (top - bottom) * 400), int((across - left) / (right - left) * 600)
        ]
        assert_allclose(pixel[:3], to_rgb(given.get_legend().legend_handles[k].get_color()))


def test_shadows_fall_at_right_angles_and_the_boundary_is_a_tie(crabs):
    X, y = crabs[0][["CW", "FL"]], crabs[1]
    ax, lda = lh.plots.projection(X, y), lh.fit_lda(X, y)
    a = lda.coefficients.to_numpy() @ [1, -1]
    for cloud, shadows in zip(drawn(ax, "points"), drawn(ax, "shadows"), strict=True):
        assert_allclose(cloud @ a, shadows @ a)
    assert_allclose(lda.posterior(pd.DataFrame(drawn(ax, "boundary")[0], columns=X.columns)), 0.5)


def test_turning_shows_fishers_ratio(crabs):
    X, y = crabs[0][["CW", "FL"]], crabs[1]
    curve = lh.plots.turning(X, y, 0)[2]
    assert_allclose(drawn(curve, "ratio")[0], [[0, (38.112 - 34.717) ** 2 / 59.37003]], rtol=1e-6)
    gap = X.groupby(y).mean().diff().iloc[1]
    peak = gap @ np.linalg.inv(lh.pooled_covariance(X, y)) @ gap
    assert_allclose(curve.lines[0].get_ydata().max(), peak, rtol=1e-3)


def test_the_moving_boundary_balances_the_expected_costs(crabs):
    X, y = crabs[0][["RW", "FL"]], crabs[1]
    plane, errors = lh.plots.moving_boundary(X, y, prior=0.3, cost=4)
    lda = lh.fit_lda(X, y, {"B": 0.7, "O": 0.3})
    line = pd.DataFrame(drawn(plane, "boundary")[0], columns=X.columns)
    assert_allclose(lda.posterior(line)["O"], 1 / 5)
    orange = lda.posterior(X)["O"] > 1 / 5
    assert [bar.get_height() for bar in errors.patches] == [
        orange[:100].sum(),
        (~orange[100:]).sum(),
    ]


@pytest.mark.parametrize("factor, errors", [(1, [3, 4]), (0.1, [95, 4])])
def test_changing_units_shows_the_errors_that_r_gives(factor, errors, penguins):
    axes = lh.plots.changing_units(*penguins, "culmen_depth", factor)
    assert [len(drawn(ax, "misclassified")[0]) for ax in axes] == errors


def test_boxes_pairs_and_qq_draw_the_data(penguins):
    X, y = penguins
    medians = [[m[0, 0] for m in drawn(ax, "median")] for ax in lh.plots.boxes(X, y)]
    assert_allclose(medians, X.groupby(y).median().T)
    gentoo = X[y == "Gentoo"]
    assert_allclose(drawn(lh.plots.pairs(X, y)[3, 1], "points")[2], gentoo.iloc[:, [1, 3]])
    quantiles, D2 = drawn(lh.plots.qq(X, y)[2], "points")[0].T
    assert_allclose(quantiles, chi2.ppf((np.arange(119) + 0.5) / 119, 4))
    assert np.all(np.diff(D2) >= 0) and np.isclose(D2.sum(), 118 * 4)


def test_qq_without_groups_takes_all_rows_together(penguins):
    X, _ = penguins
    (ax,) = lh.plots.qq(X)
    d = (X - X.mean()).to_numpy()
    assert_allclose(drawn(ax, "points")[0][:, 1], np.sort((d @ np.linalg.inv(X.cov()) * d).sum(1)))


def test_error_chart_has_the_rates_as_percentages():
    ax = lh.plots.error_chart(pd.DataFrame({"LDA": [0.01, 0.02], "QDA": [0.03, 0.04]}))
    assert_allclose([bar.get_height() for bar in ax.patches], [1, 2, 3, 4])


def test_a_large_sample_is_thinned_and_says_so():
    X, y = made_up(0, n=20_000)
    ax = lh.plots.discriminant(lh.fit_fisher(X, y), X, y)
    assert sum(map(len, drawn(ax, "points"))) == 2000
    assert "2000 of 20000 rows drawn" in [t.get_text().replace("\n", " ") for t in texts(ax)]


FIGURES = {
    "boxes": lambda X, y: (X, y),
    "pairs": lambda X, y: (X, y),
    "qq": lambda X, y: (X, y),
    "scatter": lambda X, y: (X, y),
    "histogram": lambda X, y: (X.iloc[:, 0], y, 0.25),
    "discriminant": lambda X, y: (lh.fit_fisher(X, y), X, y, y),
    "territories": lambda X, y: (lh.fit_fisher(X, y),),
    "regions": lambda X, y: (lh.fit_lda(X, y), X, y),
    "error_chart": lambda X, y: (X.groupby(y).std() / 100,),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("figure", FIGURES)
def test_labels_appear_as_typed_and_all_other_words_are_translated(figure):
    X, y = made_up(0, p=2)
    names, columns = ["<b>{x}</b> 1.5", r"$\nope$", "_other"], [r"$\bad$", "_w"]
    X.columns, y = columns, y.map(dict(zip(["g0", "g1", "g2"], names, strict=True)))
    before = dict(plt.rcParams), list(warnings.filters)
    with wording({phrase: f"~{phrase}" for phrase in PHRASES}, decimal=","):
        axes = getattr(lh.plots, figure)(*FIGURES[figure](X / 4, y))
    shown = texts(axes)  # a notebook draws the figure after the block has ended
    assert set(names) <= {text.get_text() for text in shown if not text.get_parse_math()}
    for text in {text.get_text() for text in shown} - {*names, *columns}:
        assert re.fullmatch(r"~[^.]+|−?[\d,]*|LD\d", text)
    assert (dict(plt.rcParams), warnings.filters) == before


def test_the_list_of_phrases_is_what_the_figures_say():
    said = {"boundary", "halfway"}  # said through a variable
    for path in (ROOT / "lda_helpers" / "plots").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say":
                said |= {word.value for word in node.args if isinstance(word, ast.Constant)}
    assert said == {phrase for phrase in PHRASES if not phrase.startswith("{number}")}


def test_the_theme_colours_seaborn_and_silences_one_warning(penguins):
    X, y = penguins
    with plt.rc_context(), warnings.catch_warnings(record=True) as shown:
        warnings.simplefilter("always")
        lh.plots.theme()
        ax = sns.boxplot(x=X["body_mass"], y=y, hue=y, saturation=1)
        warnings.warn("another", DeprecationWarning, stacklevel=1)
    assert [to_hex(box.get_fc()).upper() for box in ax.patches] == lh.plots.COLOURS[:3]
    assert ax.xaxis.label.get_fontsize() == 14
    assert [str(warning.message) for warning in shown] == ["another"]


def test_millions_are_written_out():
    X, y = made_up(0, p=1)
    assert "2M" in [text.get_text() for text in texts(lh.plots.histogram(X * 1e6, y))]


@pytest.mark.parametrize("figure", ["pairs", "histogram", "discriminant"])
def test_a_long_legend_covers_and_squeezes_no_panel(figure):
    X, y = made_up(0, n=120, g=8)
    axes = getattr(lh.plots, figure)(*FIGURES[figure](X, y + " of the southern highlands"))
    page = texts(axes)[0].figure
    (box,) = (legend.get_window_extent() for legend in page.findobj(Legend))
    assert not any(box.overlaps(ax.bbox) for ax in page.axes) and box.y0 >= 0
    assert max(ax.bbox.y1 for ax in page.axes) - min(ax.bbox.y0 for ax in page.axes) > 3 * page.dpi


def test_a_slider_redraws_and_leaves_no_figure_open(crabs):
    X, y = crabs[0][["CW", "FL"]], crabs[1]
    picture, slider = lh.plots.sliders(
        lambda angle=90: lh.plots.turning(X, y, angle), angle=range(181)
    ).children
    before = bytes(picture.value)
    assert slider.value == 90
    slider.value = 112
    assert bytes(picture.value) != before and not plt.get_fignums()


def test_with_one_axis_the_territories_meet_at_the_cutting_score(crabs):
    fisher, priors = lh.fit_fisher(*crabs), {"B": 0.99, "O": 0.01}
    image = lh.plots.territories(fisher, priors).images[0]
    line = np.flatnonzero(image.get_array()[200, :, 3] == 1)
    cut = np.linspace(*image.get_extent()[:2], 600)[line]
    assert_allclose(cut, [np.log(0.01 / 0.99) / 5.2224], atol=0.02)


def test_ratings_are_spread_but_stay_nearest_to_their_own_value():
    X, y = made_up(0, p=2)
    X["v0"] = X["v0"].round()
    dots = drawn(lh.plots.pairs(X, y)[1, 0], "points")[0]
    assert len(set(dots[:, 0])) == len(dots)
    assert_allclose(np.c_[dots[:, 0].round(), dots[:, 1]], X[y == "g0"])


def test_names_on_a_crowded_map_do_not_overlap():
    X, y = made_up(1, n=400, p=2, g=8)
    ax = lh.plots.territories(lh.fit_fisher(X, "Province " + y))
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert len(boxes) > 2 and all(box.count_overlaps(boxes) == 1 for box in boxes)
