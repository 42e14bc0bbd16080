"""The helper agrees with R to 1e-8. tests/r/freeze.R says how R reached each answer."""

import numpy as np
import pytest
import scipy
from r.frozen import NAMES, assert_close, load, signs

import lda_helpers as lh

FIT = {"lda": lh.fit_lda, "qda": lh.fit_qda}
each_method = pytest.mark.parametrize("method", FIT)
each_prior = pytest.mark.parametrize("which", ["sample", "given"])


@pytest.fixture(params=NAMES)
def case(request):
    return load(request.param)


def priors(r, which):
    """None asks for the sample proportions. The given priors come in reverse order, by name."""
    if which == "sample":
        return None
    return dict(zip(r["groups"][::-1], r["given"]["priors"][::-1], strict=True))


def assert_same_classification(posterior, predicted, expected, r):
    assert list(posterior.columns) == r["groups"]
    assert_close(posterior.iloc[r["rows"]], expected["posterior"])
    assert list(predicted) == [r["groups"][int(digit) - 1] for digit in expected["predicted"]]


def assert_same_columns(table, expected):
    for name, values in expected.items():
        assert_close(table[name], values)


def test_the_frozen_sets_reach_every_branch():
    frozen = [load(name)[2] for name in NAMES]
    assert {len(r["groups"]) for r in frozen} == {2, 3, 4}
    forms = {r["box_m"]["form"] for r in frozen if len(r["predictors"]) > 1}
    assert forms == {"first", "second"}
    removals = [r for r in frozen if "remove" in r["stepwise"]["usual"]["steps"]["action"]]
    assert {len(r["groups"]) for r in removals} == {2, 4}


@each_method
@each_prior
def test_posteriors_and_predictions(case, method, which):
    X, y, r = case
    model = FIT[method](X, y, priors=priors(r, which))
    assert_close(model.priors, r[which]["priors"])
    expected = r[which][method]["apparent"]
    assert_same_classification(model.posterior(X), model.predict(X), expected, r)


@each_method
@each_prior
def test_leave_one_out(case, method, which):
    X, y, r = case
    result = lh.leave_one_out(X, y, method=method, priors=priors(r, which))
    expected = r[which][method]["leave_one_out"]
    assert_same_classification(result.posterior, result.predicted, expected, r)


def test_axes(case):
    """Under the sample proportions MASS's axes are ours, apart from each axis's sign."""
    X, y, r = case
    fisher, mass = lh.fit_fisher(X, y), r["sample"]["axes"]
    flip = signs(fisher.coefficients, mass["scaling"])
    assert_close(fisher.coefficients, flip * mass["scaling"])
    assert_close(fisher.transform(X).iloc[r["rows"]], flip * mass["scores"])
    assert_close(
        (X @ fisher.coefficients + fisher.constants).iloc[r["rows"]], flip * mass["scores"]
    )
    for name in ["centroids", "standardized", "structure"]:
        assert_close(getattr(fisher, name), flip * r["fisher"][name])


def test_eigenvalues_and_canonical_correlations(case):
    X, y, r = case
    fisher = lh.fit_fisher(X, y)
    correlations = np.array(r["fisher"]["canonical_correlations"])
    eigenvalues = correlations**2 / (1 - correlations**2)
    assert_close(fisher.canonical_correlations, correlations)
    assert_close(fisher.eigenvalues, eigenvalues)
    assert_close(fisher.proportions, eigenvalues / eigenvalues.sum())


def test_wilks_lambda(case):
    X, y, r = case
    wilks = lh.fit_fisher(X, y).wilks
    assert_close(wilks["wilks"].iloc[0], r["fisher"]["manova_wilks"])
    assert_same_columns(wilks, r["fisher"]["wilks"])


def test_equal_means(case):
    X, y, r = case
    table = lh.equal_means(X, y)
    assert list(table.index) == r["predictors"]
    assert_same_columns(table, r["equal_means"])


@pytest.mark.parametrize("limits", ["usual", "lenient"])
def test_every_stepwise_step(case, limits):
    X, y, r = case
    frozen = r["stepwise"][limits]
    steps = lh.stepwise(X, y, enter=frozen["enter"], remove=frozen["remove"])
    for name in ["predictor", "action"]:
        assert list(steps[name]) == frozen["steps"][name]
    for name in ["wilks", "F", "p"]:
        assert_close(steps[name], frozen["steps"][name])


@pytest.fixture(params=["by group", "all rows"])
def grouping(request, case):
    X, y, r = case
    return (
        case if request.param == "by group" else (X, None, r["all_rows"] | {"groups": ["all rows"]})
    )


def test_shapiro(grouping):
    X, y, r = grouping
    table, expected = lh.shapiro(X, y), r["shapiro"]
    assert list(table.index) == list(zip(expected["group"], expected["predictor"], strict=True))
    # The tolerance is absolute here. Before 1.12, SciPy ran this test in single precision.
    atol = 1e-8 if y is not None else 1e-7
    atol = atol if np.lib.NumpyVersion(scipy.__version__) >= "1.12.0" else 2e-4
    for name in ["W", "p"]:
        np.testing.assert_allclose(table[name], expected[name], rtol=0, atol=atol)


def test_mardia(grouping):
    X, y, r = grouping
    table = lh.mardia(X, y)
    assert list(table.index) == r["groups"]
    assert_same_columns(table, r["mardia"])


def test_box_m(case):
    X, y, r = case
    assert_same_columns(lh.box_m(X, y), r["box_m"]["result"])


def test_manova(case):
    X, y, r = case
    table = lh.manova(X, y)
    assert list(table.index) == ["Wilks", "Pillai", "Hotelling-Lawley", "Roy"]
    if X.shape[1] > 1:
        assert_same_columns(table, r["manova"])
    else:
        assert_same_columns(table, {k: 4 * r["equal_means"][k] for k in ("F", "df1", "df2", "p")})


@pytest.mark.parametrize("name", ["crabs_two", "crabs_plane", "decoy_two"])
def test_hotelling(name):
    X, y, r = load(name)
    lawley = {column: values[2] for column, values in r["manova"].items()}
    assert_same_columns(lh.hotelling(X, y), {"T2": lawley.pop("value") * (len(y) - 2), **lawley})


def test_vif(case):
    X, y, r = case
    expected = r["vif"] if X.shape[1] > 1 else {"all_rows": [1], "within": [1]}
    assert list(lh.vif(X).index) == r["predictors"]
    assert_close(lh.vif(X), expected["all_rows"])
    assert_close(lh.vif(X, y), expected["within"])
