"""What must be true of any data, checked on seeded random samples and by brute force."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import chi2, multivariate_normal, skew
from sklearn.metrics import precision_recall_fscore_support
from support import loo_qda, made_up, memory_below

import lda_helpers as lh

RULES = {"lda": lh.fit_lda, "qda": lh.fit_qda}


@pytest.fixture(params=range(6))
def sample(request):
    seed = request.param
    return made_up(seed, n=50 + 7 * seed, p=1 + seed % 4, g=2 + seed % 3)


def priors_and_costs(y):
    rng, groups = np.random.default_rng(len(y)), sorted(set(y), reverse=True)
    costs = rng.uniform(1, 9, (len(groups),) * 2) * (1 - np.eye(len(groups)))
    priors = dict(zip(groups, rng.dirichlet([5] * len(groups)), strict=True))
    return priors, pd.DataFrame(costs, groups, groups)


def all_predictions(X, y):
    fitted = [fit(X, y).predict(X) for fit in (lh.fit_lda, lh.fit_qda, lh.fit_fisher)]
    return pd.concat(fitted + [lh.leave_one_out(X, y, m).predicted for m in RULES], axis=1)


def test_units_origin_order_and_names_change_no_prediction(sample):
    X, y = sample
    expected = all_predictions(X, y)
    scales = np.resize([1e-9, 1e9, -3], X.shape[1])
    for changed in (X * scales, X + 1e9, X.iloc[:, ::-1]):
        assert all_predictions(changed, y).equals(expected)
    shuffled = X.sample(frac=1, random_state=0)
    assert all_predictions(shuffled, y[shuffled.index]).sort_index().equals(expected)
    names = {"g0": 9, "g1": -2, "g2": 0, "g3": 4}
    renamed = all_predictions(X, y.map(names)).to_numpy().ravel()
    assert list(renamed) == [names[group] for group in expected.to_numpy().ravel()]


TESTS = "box_m mardia shapiro henze_zirkler equal_means manova vif mahalanobis"


@pytest.mark.parametrize("call", [getattr(lh, name) for name in TESTS.split()])
def test_units_and_origin_change_no_test(call, sample):
    X, y = sample
    for changed in (X * np.resize([1e-9, 1e9], X.shape[1]), X + 1e9):
        assert_allclose(call(changed, y), call(X, y), rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize("method", RULES)
@pytest.mark.parametrize("outlier", [0, 1e7])
def test_leave_one_out_equals_a_refit(method, outlier, sample):
    X, y = sample
    X.loc[3, "v0"] += outlier
    priors, costs = priors_and_costs(y)
    result = lh.leave_one_out(X, y, method, priors, costs)
    for i in X.index:
        model = RULES[method](X.drop(i), y.drop(i), priors, costs)
        assert_allclose(result.posterior.loc[[i]], model.posterior(X.loc[[i]]), atol=1e-8)
        assert result.predicted[i] == model.predict(X.loc[[i]])[i]


@pytest.mark.parametrize("method", RULES)
def test_the_rule_has_the_least_expected_cost(method, sample):
    X, y = sample
    priors, costs = priors_and_costs(y)
    n, g = len(y), y.nunique()
    pooled = (X - X.groupby(y).transform("mean")).cov() * (n - 1) / (n - g)
    weights = {
        k: priors[k]
        * multivariate_normal.pdf(X, part.mean(), pooled if method == "lda" else part.cov())
        for k, part in X.groupby(y)
    }
    risks = pd.DataFrame({j: sum(costs.loc[k, j] * weights[k] for k in weights) for j in weights})
    for given in (costs, costs.to_dict("index")):
        assert list(RULES[method](X, y, priors, given).predict(X)) == list(risks.idxmin(axis=1))


def test_printed_matrices_give_the_fitted_rule_in_any_order(sample):
    X, y = sample
    means, priors = X.groupby(y).mean()[::-1], y.value_counts(normalize=True)
    lda = lh.LDA(means, lh.pooled_covariance(X, y).iloc[::-1, ::-1], priors)
    qda = lh.QDA(means, {k: part.cov() for k, part in X.groupby(y)}, priors)
    assert_allclose(lda.posterior(X).iloc[:, ::-1], lh.fit_lda(X, y).posterior(X))
    assert_allclose(qda.posterior(X).iloc[:, ::-1], lh.fit_qda(X, y).posterior(X))
    assert_allclose(lda.scores(X), X @ lda.coefficients + lda.constants)


def test_nearest_centroid_is_lda_with_equal_priors(sample):
    X, y = sample
    assert lh.fit_fisher(X, y).predict(X).equals(lh.fit_lda(X, y, "equal").predict(X))


@pytest.mark.parametrize("gap, origin", [(1, 0), (1e4, 0), (1e-4, 0), (1, 1e6)])
@pytest.mark.parametrize("seed", range(3))
def test_means_on_one_line_give_one_axis(seed, gap, origin):
    X, y = made_up(seed)
    X["v0"] += 100 * seed * X["v1"]
    steps = gap * y.map({"g0": 0, "g1": 1, "g2": 3})
    X = (X - X.groupby(y).transform("mean")).add(steps, axis=0) + origin
    assert list(lh.fit_fisher(X, y).eigenvalues.index) == ["LD1"]


def test_a_weak_axis_survives_beside_a_very_strong_one():
    X, y = made_up(0)
    X["v0"] += 1e4 * (y == "g1")
    assert list(lh.fit_fisher(X, y).eigenvalues.index) == ["LD1", "LD2"]


@pytest.mark.parametrize("method", RULES)
def test_distances_and_expected_costs_by_brute_force(method, sample):
    X, y = sample
    priors, costs = priors_and_costs(y)
    rule, x = RULES[method](X, y, priors, costs), X.iloc[5]
    posterior = rule.posterior(x).iloc[0]
    for j, part in X.groupby(y):
        S = lh.pooled_covariance(X, y) if method == "lda" else part.cov()
        d = x - part.mean()
        assert_allclose(rule.distances(X).loc[5, j], d @ np.linalg.solve(S, d))
        cost = sum(posterior[k] * costs.loc[k, j] for k in priors)
        assert_allclose(rule.expected_costs(X).loc[5, j], cost)
        plain = RULES[method](X, y, priors).expected_costs(X)
        assert_allclose(plain.loc[5, j], posterior.drop(j).sum(), atol=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_two_groups_cutting_score_is_the_cut_of_lda(seed):
    X, y = made_up(seed, n=400, g=2)
    priors, costs = priors_and_costs(y)
    fisher = lh.fit_fisher(X, y)
    cuts, z = fisher.cutting_scores(priors, costs).iloc[0], fisher.transform(X)["LD1"]
    low, high = z.groupby(y).mean().sort_values().index
    by_cut = np.where(z > cuts["with priors and costs"], high, low)
    assert list(by_cut) == list(lh.fit_lda(X, y, priors, costs).predict(X))
    (z0, z1), (n0, n1) = z.groupby(y).mean(), z.groupby(y).size()
    assert_allclose(
        [cuts["midpoint"], cuts["size-weighted"]], [(z0 + z1) / 2, (n1 * z0 + n0 * z1) / 400]
    )


@pytest.mark.parametrize("p", [2, 9])
def test_mardia_and_distances_by_brute_force(p):
    X, y = made_up(p, n=70, p=p, g=2)
    for group, part in X.groupby(y):
        d = (part - part.mean()).to_numpy()
        products = d @ np.linalg.inv(part.cov(ddof=0)) @ d.T
        assert_allclose(lh.mardia(X, y).loc[group, "skewness"], (products**3).mean())
        D2 = products.diagonal() * (len(d) - 1) / len(d)
        assert_allclose(lh.mahalanobis(X, y).loc[part.index], np.c_[D2, chi2.sf(D2, p)])
        pooled = (d @ np.linalg.inv(lh.pooled_covariance(X, y)) * d).sum(axis=1)
        assert_allclose(lh.mahalanobis(X, y, pooled=True).loc[part.index, "D2"], pooled)


def test_counts_by_hand():
    actual, predicted = list("aaabbT"), list("abcbbT")
    table = lh.confusion(actual, predicted)
    assert list(table.index) == list(table.columns) == ["T", "a", "b", "c"]
    assert table.to_numpy().tolist() == [[1, 0, 0, 0], [0, 1, 1, 1], [0, 0, 2, 0], [0, 0, 0, 0]]
    rates = lh.error_rates(actual, predicted)
    assert rates.to_numpy().tolist() == [[1, 0, 0], [3, 2, 2 / 3], [2, 0, 0], [6, 2, 1 / 3]]
    assert lh.error_rates(["Total", "x"], ["x", "x"])["errors"].tolist() == [1, 0, 1]
    ordered = pd.Categorical(["z", "a"], ["z", "m", "a"])
    assert list(lh.confusion(ordered, ["m", "a"]).index) == ["z", "m", "a"]


def test_the_prior_weighted_rate_by_hand():
    actual, predicted = list("aaaabb"), list("abbbbb")
    rates = lh.error_rates(actual, predicted, {"b": 0.9, "a": 0.1})
    assert list(rates.index) == ["a", "b", "Total", "Prior-weighted"]
    assert_allclose(rates["rate"], [3 / 4, 0, 3 / 6, 0.1 * 3 / 4])
    assert_allclose(lh.error_rates(actual, predicted, "equal")["rate"].iloc[-1], 3 / 8)


def test_class_metrics_equal_scikit_learns(sample):
    X, y = sample
    predicted = lh.fit_lda(X, y).predict(X)
    table = lh.class_metrics(y, predicted)
    theirs = precision_recall_fscore_support(y, predicted, zero_division=0)[:3]
    assert_allclose(table[["precision", "sensitivity", "F1"]].fillna(0).T, theirs)
    assert_allclose(table["specificity"], [(predicted[y != k] != k).mean() for k in table.index])


def test_a_group_that_is_never_predicted_has_no_precision():
    table = lh.class_metrics(list("aab"), list("aaa"))
    assert_allclose(table, [[1, 0, 2 / 3, 0.8], [0, 1, np.nan, 0]])


@pytest.mark.parametrize("n, p", [(13, 6), (10, 3), (19, 2)])
def test_mardias_skewness_rejects_about_5_in_100_small_normal_groups(n, p):
    rng, y = np.random.default_rng(n), np.repeat(np.arange(50), n)
    tests = pd.concat([lh.mardia(rng.normal(size=(len(y), p)), y) for _ in range(20)])
    assert 0.015 < (tests["p_skewness"] < 0.05).mean() < 0.08


def wilks(X, y):
    within = X - X.groupby(y).transform("mean")
    return np.linalg.det(within.cov()) / np.linalg.det(X.cov())


@pytest.mark.parametrize("seed", range(4))
def test_stepwise_passes_over_what_the_chosen_determine(seed):
    X, y = made_up(seed, n=80)
    X = X.assign(total=X["v0"] + X["v1"], inches=X["v2"] / 2.54 + 1e6)
    steps = lh.stepwise(X, y, enter=1e-6, remove=0)
    assert len(steps) == 3 and "inches" not in set(steps["predictor"])
    assert_allclose(steps["wilks"].iloc[-1], wilks(X[["v0", "v1", "v2"]], y))


@pytest.mark.parametrize("seed", range(4))
def test_stepwise_needs_rows_only_for_the_chosen(seed):
    X, y = made_up(seed, n=10, p=14, g=2)
    steps, chosen = lh.stepwise(X, y, enter=1e-6, remove=0), []
    assert 6 <= len(steps) <= 10 - 2
    for step in steps.head(4).itertuples():
        after = {name: wilks(X[[*chosen, name]], y) for name in X if name not in chosen}
        before = wilks(X[chosen], y) if chosen else 1
        assert step.predictor == min(after, key=after.get)
        assert_allclose(step.F, (before / after[step.predictor] - 1) * (10 - 2 - len(chosen)))
        chosen.append(step.predictor)


def test_chance_criteria_by_hand():
    result = lh.chance_criteria([1] * 30 + [2] * 20, [1] * 38 + [2] * 12)
    assert_allclose(result, [42 / 50, 0.6, 0.36 + 0.16, 34**2 / 50, chi2.sf(23.12, 1)])


def test_holdout_is_stratified_and_repeatable(penguins):
    _, y = penguins
    test = lh.holdout(y)
    assert test.groupby(y).sum().tolist() == [44, 20, 36]  # 30% of 146, 68 and 119
    assert test.equals(lh.holdout(y)) and not test.equals(lh.holdout(y, seed=2))
    assert lh.holdout(["a", "b", "b"], share=0.9).sum() == 1


def test_many_blocks_give_the_same_answers():
    X, y = made_up(0, n=40_000)
    assert_allclose(lh.mardia(X["v0"], y)["skewness"], X["v0"].groupby(y).apply(skew) ** 2)
    for method, fit in RULES.items():
        model, last = fit(X, y), X.index[-1]
        assert model.predict(X).tolist() == model.scores(X).idxmax(axis=1).tolist()
        refit = fit(X.drop(last), y.drop(last), model.priors).posterior(X.tail(1))
        assert_allclose(lh.leave_one_out(X, y, method).posterior.tail(1), refit)


def memory_within_four_times(X):
    return memory_below(4 * X.to_numpy().nbytes)


HEAVY = [lh.mardia, lh.leave_one_out, loo_qda, lh.box_m, lh.mahalanobis]
WIDE = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2000))), list("abc") * 20


@pytest.mark.parametrize("call", HEAVY)
def test_memory_stays_within_four_times_the_data(call):
    X, y = made_up(0, n=200_000, p=4)
    with memory_within_four_times(X):
        call(X, y)


@pytest.mark.parametrize("call", [*HEAVY, lh.fit_lda, lh.fit_qda, lh.fit_fisher, lh.manova, lh.vif])
def test_too_few_rows_are_refused_before_a_square_matrix_is_built(call):
    X, y = WIDE
    with memory_within_four_times(X), pytest.raises(lh.DataError, match=r"at least \d+ rows"):
        call(X, y)


@pytest.mark.parametrize("call", [lh.group_means, lh.equal_means])
def test_means_need_no_square_matrix(call):
    X, y = WIDE
    with memory_within_four_times(X):
        call(X, y)


def test_stepwise_needs_no_square_matrix():
    X, y = WIDE
    with memory_below(X.shape[1] ** 2 * 8 / 3):
        assert len(lh.stepwise(X, y)) > 0
