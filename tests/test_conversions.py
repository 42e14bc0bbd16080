"""Each textbook, R and scikit-learn conversion in docs/differences.md is true.

test_against_r.py has the R rows that need no conversion: axes, scores and posteriors.
"""

from pathlib import Path

import numpy as np
import pytest
import sklearn
from r.frozen import assert_close, load, signs
from scipy.linalg import eigh
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.metrics import confusion_matrix

import lda_helpers as lh

DIVIDES_BY_N = tuple(int(part) for part in sklearn.__version__.split(".")[:2]) >= (1, 9)
TWO_GROUPS, MORE_GROUPS = ["crabs_two", "decoy_two"], ["penguins", "decoy_four"]
any_groups = pytest.mark.parametrize("name", TWO_GROUPS + MORE_GROUPS)


def assert_same_axes(ours, theirs):
    assert_close(ours, signs(ours, theirs) * np.asarray(theirs))


def factor_r(y):
    """The page's r. It is 1 up to scikit-learn 1.8, which divided by n - g."""
    return len(y) / (len(y) - y.nunique()) if DIVIDES_BY_N else 1


def textbook_rule(X, y):
    """a, h and D, straight from their formulas."""
    first, second = lh.group_means(X, y).to_numpy()
    a = np.linalg.solve(lh.pooled_covariance(X, y), first - second)
    return a, a @ (first + second) / 2, np.sqrt(a @ (first - second))


@pytest.mark.parametrize("name", TWO_GROUPS)
def test_textbook_vector_and_cut_off(name):
    X, y, _ = load(name)
    a, h, D = textbook_rule(X, y)
    lda = lh.fit_lda(X, y, priors="equal")
    assert_close(lda.coefficients @ [1, -1], a)
    assert_close(lda.constants @ [-1, 1], h)
    assert_same_axes(D * lh.fit_fisher(X, y).coefficients["LD1"], a)


@any_groups
def test_eigenvectors_of_length_one(name):
    X, y, _ = load(name)
    axes = lh.fit_fisher(X, y).coefficients
    values, vectors = np.linalg.eig(
        np.linalg.solve(lh.within_scatter(X, y), lh.between_scatter(X, y))
    )
    largest = np.argsort(-values.real)[: axes.shape[1]]
    assert_same_axes(axes / np.linalg.norm(axes, axis=0), vectors.real[:, largest])


@any_groups
def test_r_singular_values(name):
    X, y, r = load(name)
    fisher, squares = lh.fit_fisher(X, y), np.square(r["sample"]["axes"]["svd"])
    n, g = len(y), y.nunique()
    assert_close(fisher.eigenvalues * (n - g) / (g - 1), squares)
    assert_close(fisher.proportions, squares / squares.sum())


@any_groups
def test_r_correlations_are_the_total_structure(name):
    X, y, r = load(name)
    fisher, total = lh.fit_fisher(X, y), r["fisher"]["total_structure"]
    assert_same_axes(fisher.transform(X).apply(X.corrwith), total)
    assert not np.allclose(fisher.structure.abs(), np.abs(total), atol=0.01)


@any_groups
def test_default_priors_and_confusion_matrices(name):
    X, y, r = load(name)
    lda = lh.fit_lda(X, y)
    assert_close(lda.priors, r["default_priors"])
    assert_close(lda.priors, LinearDiscriminantAnalysis().fit(X, y).priors_)
    predicted = lda.predict(X)
    assert_close(lh.confusion(y, predicted), r["table"])
    assert_close(lh.confusion(y, predicted), confusion_matrix(y, predicted))


@any_groups
def test_priors_move_and_turn_the_axes_of_r_and_scikit_learn(name):
    X, y, r = load(name)
    priors, mass = np.array(r["given"]["priors"]), r["given"]["axes"]
    ours, means = lh.fit_fisher(X, y).coefficients, lh.group_means(X, y).to_numpy()
    centre = priors @ means
    B = (means - centre).T * (len(y) * priors) @ (means - centre)
    axes = eigh(B, lh.pooled_covariance(X, y))[1][:, ::-1][:, : ours.shape[1]]
    scores = (X - centre) @ axes
    assert_same_axes(axes, mass["scaling"])
    assert_same_axes(scores.iloc[r["rows"]], mass["scores"])
    sk = LinearDiscriminantAnalysis(priors=priors).fit(X, y)
    assert_same_axes(np.sqrt(factor_r(y)) * scores, sk.transform(X))
    assert np.allclose(ours.abs(), np.abs(axes)) == (name in TWO_GROUPS)


@any_groups
def test_scikit_learn_axes(name):
    X, y, _ = load(name)
    fisher, sk = lh.fit_fisher(X, y), LinearDiscriminantAnalysis().fit(X, y)
    assert_same_axes(np.sqrt(factor_r(y)) * fisher.coefficients, sk.scalings_)
    assert_same_axes(np.sqrt(factor_r(y)) * fisher.transform(X), sk.transform(X))
    assert_close(fisher.proportions, sk.explained_variance_ratio_)


@pytest.mark.parametrize("name", TWO_GROUPS)
def test_scikit_learn_function_for_two_groups(name):
    X, y, _ = load(name)
    a, h, _ = textbook_rule(X, y)
    first, second = lh.fit_lda(X, y).priors
    sk = LinearDiscriminantAnalysis().fit(X, y)
    assert_close(-factor_r(y) * a, sk.coef_[0])
    assert_close(factor_r(y) * h + np.log(second / first), sk.intercept_[0])


@pytest.mark.parametrize("name", MORE_GROUPS)
def test_scikit_learn_functions_for_more_groups(name):
    X, y, _ = load(name)
    lda, sk = lh.fit_lda(X, y), LinearDiscriminantAnalysis().fit(X, y)
    b = factor_r(y) * np.linalg.solve(lda.covariance, (lda.means - X.mean()).T).T
    assert_close(b, sk.coef_)
    assert_close(
        -0.5 * (b * (lda.means + X.mean())).sum(axis=1) + np.log(lda.priors), sk.intercept_
    )


@any_groups
def test_scikit_learn_lda_posteriors(name):
    X, y, _ = load(name)
    lda, sk = lh.fit_lda(X, y), LinearDiscriminantAnalysis().fit(X, y)
    ours = lh.LDA(lda.means, lda.covariance / factor_r(y), lda.priors).posterior(X)
    # With two groups it takes 1 - posterior, so its tiny posteriors have few right digits.
    np.testing.assert_allclose(ours, sk.predict_proba(X), rtol=1e-8, atol=1e-12)


@any_groups
def test_scikit_learn_qda_posteriors(name):
    X, y, _ = load(name)
    qda, n = lh.fit_qda(X, y), y.value_counts()
    covariances = {
        k: S * (n[k] - 1) / n[k] if DIVIDES_BY_N else S for k, S in qda.covariances.items()
    }
    ours = lh.QDA(qda.means, covariances, qda.priors).posterior(X)
    assert_close(ours, QuadraticDiscriminantAnalysis().fit(X, y).predict_proba(X))


@pytest.mark.skipif(not DIVIDES_BY_N, reason="the page prints the numbers of scikit-learn 1.9")
def test_the_worked_example_on_the_page():
    page = (Path(__file__).parents[1] / "docs" / "differences.md").read_text(encoding="utf-8")
    X, y, r = load("crabs_two")
    a, _, D = textbook_rule(X, y)
    axis = lh.fit_fisher(X, y).coefficients["LD1"]
    length, sk = np.linalg.norm(axis), LinearDiscriminantAnalysis().fit(X, y)
    for text in [
        f"D = {D:.4f}",
        f"`fisher.coefficients` | {axis['FL']:.4f} |",
        f"`scaling` | {r['sample']['axes']['scaling'][0][0]:.4f} |",
        f"By hand, a | {a[0]:.4f} |",
        f"length 1 | {axis['FL'] / length:.4f} | ÷ {length:.4f}",
        f"`scalings_` | ±{abs(sk.scalings_[0, 0]):.4f} |",
        f"`coef_` | {sk.coef_[0, 0]:.4f} |",
    ]:
        assert text in page.replace("−", "-")


@any_groups
def test_standardizing_first_gives_coefficients_by_total_sds(name):
    X, y, _ = load(name)
    scaled = lh.fit_fisher((X - X.mean()) / X.std(), y).coefficients
    assert_same_axes(lh.fit_fisher(X, y).coefficients.mul(X.std(), axis=0), scaled)
