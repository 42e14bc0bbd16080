"""Bad input gets a ValueError that names the cause. Awkward but valid input just works."""

import ast

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import loo_qda, made_up

import lda_helpers as lh

BY_GROUP = [lh.fit_qda, lh.box_m, lh.mardia, lh.mahalanobis, lh.henze_zirkler, loo_qda]
INVERTING = [lh.fit_lda, lh.fit_fisher, lh.leave_one_out, lh.manova, lh.vif, *BY_GROUP]
EVERY = [
    *INVERTING,
    *[lh.stepwise, lh.shapiro, lh.equal_means, lh.group_means, lh.group_covariances],
    *[lh.pooled_covariance, lh.within_scatter, lh.between_scatter],
]


def refusal(call, *arguments, **options):
    with pytest.raises(lh.DataError) as caught:
        call(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize("call", EVERY)
def test_every_call_checks_its_input(call, penguins):
    X, y = penguins
    for bad, word in [(np.nan, "missing"), (np.inf, "infinite"), (-1e200, "huge")]:
        message = refusal(call, X.assign(body_mass=X["body_mass"].mask(X.index == 17, bad)), y)
        assert "'body_mass'" in message and "row 17" in message and word in message
    assert "row 5" in refusal(call, X, y.mask(y.index == 5))
    assert "'note'" in refusal(call, X.assign(note="a"), y)
    assert "'day'" in refusal(call, X.assign(day=pd.Timestamp("2020-01-01")), y)
    assert "only one group, 'Adelie'" in refusal(call, X.head(50), y.head(50))
    assert "different indexes" in refusal(call, X.sort_values("body_mass"), y)
    assert "333 and 332" in refusal(call, X, list(y)[1:])
    assert "twice" in refusal(call, X[["body_mass", "body_mass"]], y)
    assert "no rows" in refusal(call, X.head(0), y.head(0))
    assert "measurement or an ID" in refusal(call, X, X["culmen_length"])
    assert "one column" in refusal(call, X, "species")


def test_a_nullable_gap_is_a_missing_value(penguins):
    X, y = penguins
    for table in (X.convert_dtypes(), X.astype(object)):
        table.loc[4, "body_mass"] = pd.NA
        assert "'body_mass' has missing values, in row 4" in refusal(lh.fit_lda, table, y)


@pytest.mark.parametrize("call", [*INVERTING, lh.stepwise, lh.shapiro, lh.equal_means])
def test_constant_columns(call, penguins):
    X, y = penguins
    by_group = y.map({"Adelie": 0.1, "Chinstrap": 0.7, "Gentoo": 1e9 + 0.3})
    only_rounding = (X["culmen_depth"] + 0.1) - X["culmen_depth"]
    for column in (1.0, 0.1, 0, by_group, only_rounding):
        assert "'flat' is constant" in refusal(call, X.assign(flat=column), y)


@pytest.mark.parametrize("call", INVERTING)
@pytest.mark.parametrize("scale, offset", [(1, 0), (1e-9, 0), (1e9, 0), (1, 1e9)])
def test_collinear_columns_are_all_named(call, scale, offset, penguins):
    X, y = penguins
    total = (X["culmen_depth"] + X["body_mass"]) * scale + offset
    if offset:
        total = X["culmen_depth"] + X["flipper_length"] + offset
    named = refusal(call, X.assign(total=total), y).split(" are collinear")[0]
    other = "flipper_length" if offset else "body_mass"
    assert named == f"Columns 'culmen_depth', '{other}', 'total'"


@pytest.mark.parametrize("call", BY_GROUP)
def test_trouble_in_one_group_names_it(call, penguins):
    X, y = penguins
    few = (y != "Gentoo") | (y.groupby(y).cumcount() < 4)
    assert "group 'Gentoo' has 4" in refusal(call, X[few], y[few])
    flat = X.assign(body_mass=X["body_mass"].mask(y == "Chinstrap", 0.1))
    assert "'body_mass' is constant in group 'Chinstrap'" in refusal(call, flat, y)


@pytest.mark.parametrize("call", [lh.fit_lda, lh.fit_fisher, lh.leave_one_out, lh.manova, lh.vif])
def test_too_few_rows(call):
    assert "there are 12" in refusal(call, *made_up(0, n=12, p=10))


@pytest.mark.parametrize("method", ["lda", "qda"])
def test_a_singular_fold_names_the_row_and_the_column(method):
    X, y = made_up(0)
    X["rare"] = np.isin(X.index, [7] if method == "lda" else [0, 1, 2]).astype(float)
    message = refusal(lh.leave_one_out, X, y, method)
    assert f"without row {7 if method == 'lda' else 0}" in message and "'rare'" in message


def test_leave_one_out_cannot_lose_a_group():
    X, y = made_up(0)
    assert "group 'alone' has 1" in refusal(lh.leave_one_out, X, y.mask(y.index == 3, "alone"))


@pytest.mark.parametrize("call", [lh.fit_lda, lh.fit_qda, lh.leave_one_out])
def test_bad_priors_and_costs(call, crabs):
    for priors, words in [
        ([0.5, 0.5], "by group name"),
        ("same", "by group name"),
        ({"B": 1}, "the groups are 'B', 'O'"),
        ({"b": 0.5, "O": 0.5}, "the groups are 'B', 'O'"),
        ({"B": 0.5, "O": 0.6}, "add up to 1.1"),
        ({"B": 1.5, "O": -0.5}, "group 'O'"),
        ({"B": np.nan, "O": 1}, "group 'B'"),
        ({"B": "half", "O": 0.5}, "numbers"),
    ]:
        assert words in refusal(call, *crabs, priors=priors)
    for costs, words in [
        ([[0, 1], [2, 0]], "by group name"),
        (pd.DataFrame([[0, 1], [2, 0]]), "the groups are 'B', 'O'"),
        ({"B": {"O": -1}, "O": {"B": 1}}, "true 'B' to 'O' is -1"),
        ({"B": {"O": 1}, "O": {"B": np.inf}}, "true 'O' to 'B' is inf"),
        ({"B": {"O": 1, "B": 2}, "O": {"B": 1}}, "true 'B' to 'B' is 2"),
        ({"B": {"O": 1}, "O": {}}, "true 'O' to 'B'"),
        ({"B": {"O": 0}, "O": {"B": 0}}, "All costs are 0"),
    ]:
        assert words in refusal(call, *crabs, costs=costs)


@pytest.mark.parametrize(
    "groups, typed",
    [
        ([1, 2], ["1", "2"]),
        (["1", "2"], [1, 2]),
        (["01", "02"], [1, 2]),
        ([1.5, 2.0], ["1.5", "2"]),
        ([False, True], ["False", "TRUE"]),
        (["FALSE", "TRUE"], [False, True]),
    ],
)
def test_a_group_may_be_named_as_the_file_shows_it(groups, typed):
    first, second = typed
    costs = {second: {first: 5, second: 0}, first: {second: 1}}
    for given in (costs, pd.DataFrame([[0, 5], [1, 0]], typed[::-1], typed[::-1])):
        table = lh.priors_and_costs(groups, {second: 0.7, first: 0.3}, given)
        assert list(table.index) == groups
        assert_allclose(table, [[1, 0.3, 0, 1], [1, 0.7, 5, 0]])


def test_a_name_that_could_mean_two_groups_is_not_guessed():
    assert "'01', '1'" in refusal(lh.priors_and_costs, ["01", "1"], {1: 0.3, "01": 0.7})
    assert "each once" in refusal(lh.priors_and_costs, [1, 2], {1: 0.3, "1": 0.3, 2: 0.4})


@pytest.mark.parametrize("g", [2, 4, 7, 43, 50])
def test_the_examples_in_the_messages_work(g):
    y = list(range(g))
    for setting, wrong in [("priors", [1]), ("costs", {0: {1: 5}})]:
        message = refusal(lh.priors_and_costs, y, **{setting: wrong})
        example = ast.literal_eval(message[message.index("{") : -1])
        assert len(lh.priors_and_costs(y, **{setting: example})) == g


@pytest.mark.parametrize("fit", [lh.fit_lda, lh.fit_qda, lh.fit_fisher])
def test_new_data_is_matched_by_name(fit, crabs):
    X, y = crabs
    model = fit(X, y)
    assert "no column 'CW'" in refusal(model.predict, X.drop(columns="CW"))
    assert "no column 'CW'" in refusal(model.predict, X.drop(columns="CW").iloc[0].to_dict())
    assert "matched by name" in refusal(model.predict, X.to_numpy())
    assert "'FL' has missing" in refusal(model.predict, X.assign(FL=np.nan))
    assert "6 columns" in refusal(fit(X.to_numpy(), y).predict, np.ones((2, 6)))
    assert list(model.predict(X.iloc[:, ::-1].assign(note="text"))) == list(y)
    assert list(model.predict(X.loc[150])) == list(model.predict(X.loc[150].to_dict())) == ["O"]


def test_slips_in_printed_matrices():
    means = {"A": [1, 2], "B": [3, 4]}
    for S, words in [
        ([[1, 0.5], [0.4, 1]], "symmetric"),
        ([[1, np.nan], [np.nan, 1]], "complete"),
        ([[-1, 0], [0, 1]], "above 0"),
        ([[1, 2], [2, 1]], "positive definite"),
        ([[1, 1], [1, 1]], "collinear"),
        (np.eye(3), "shape"),
        (pd.DataFrame(np.eye(2), ["a", "b"], ["a", "b"]), "'x1', 'x2'"),
    ]:
        assert words in refusal(lh.LDA, means, S, "equal")
    assert "priors" in refusal(lh.LDA, means, np.eye(2), None)
    assert "the groups are 'A', 'B'" in refusal(lh.QDA, means, {"A": np.eye(2)}, "equal")


def test_other_refusals(crabs):
    X, y = crabs
    assert '"lda" or "qda"' in refusal(lh.leave_one_out, X, y, "knn")
    assert "for ever" in refusal(lh.stepwise, X, y, enter=2, remove=3)
    assert "between 0 and 1" in refusal(lh.holdout, y, share=30)
    assert "between 0 and 1" in refusal(lh.holdout, y, share="0.3")
    assert "same labels" in refusal(lh.error_rates, y, y.str.lower())
    assert "differ in length" in refusal(lh.LDA, {"A": [1, 2], "B": [2]}, np.eye(2), "equal")
    assert "there are 3" in refusal(lh.stepwise, X.head(3), list("abc"))
    assert "exactly 2 groups" in refusal(lh.hotelling, *made_up(0))
    assert "'B' has none" in refusal(lh.error_rates, ["O"], ["O"], {"B": 0.5, "O": 0.5})
    assert "'B' has none" in refusal(lh.error_rates, ["O", "O"], ["O", "B"], "equal")
    assert "at most 5000" in refusal(lh.henze_zirkler, made_up(0, n=5001)[0])
    assert "over all rows" in refusal(lh.vif, X.assign(copy=X["FL"]))
    assert "{1: {2: 1}, 2: {1: 1}}" in refusal(lh.priors_and_costs, [1, 2], costs={2: {1: 5}})
    assert "by name" in refusal(lh.plots.boxes, X, y, units=["mm"])
    assert "same means" in refusal(lh.fit_fisher, X - X.groupby(y).transform("mean"), y)
    assert "at most 5000" in refusal(lh.shapiro, *made_up(0, n=9000, p=1, g=2))
    assert "different indexes" in refusal(lh.confusion, y, y[::-1])
    assert "same labels" in refusal(lh.confusion, y, (y == "B").astype(int))


def test_box_m_on_60_variables_at_any_scale():
    X, y = made_up(1, n=400, p=60, g=2)
    log_dets = np.array([np.linalg.slogdet(part.cov())[1] for _, part in X.groupby(y)])
    pooled = (X - X.groupby(y).transform("mean")).cov() * 399 / 398
    M = 398 * np.linalg.slogdet(pooled)[1] - (y.groupby(y).size() - 1) @ log_dets
    for scale in (1e-9, 1, 1e9):
        assert_allclose(lh.box_m(X * scale, y)["M"], M, rtol=1e-8)


@pytest.mark.parametrize("fit", [lh.fit_lda, lh.fit_qda])
def test_a_far_outlier_gets_a_proper_posterior(fit, penguins):
    X, y = penguins
    posterior = fit(X, y).posterior(X.head(2).mul([1e12, -1e50], axis=0))
    assert posterior.max(axis=1).tolist() == posterior.sum(axis=1).tolist() == [1, 1]


@pytest.mark.parametrize("fit", [lh.fit_lda, lh.fit_qda, lh.fit_fisher])
def test_every_kind_of_table_and_label(fit, crabs):
    X, y = crabs
    expected = fit(X, y).predict(X) == "O"
    tables = [X.convert_dtypes(), X.astype(object), X.astype("float32"), X.to_numpy().tolist()]
    for table in [*tables, np.ascontiguousarray(X), (10 * X).round().astype(int)]:
        assert list(fit(table, y).predict(table) == "O") == list(expected)
    orange = y == "O"
    unused = y.astype(pd.CategoricalDtype(["green", "O", "B"]))
    for labels in [orange, orange * 7, orange.astype("Int64"), y.astype("string"), unused, list(y)]:
        assert (fit(X, labels).predict(X) == labels).all()
    assert list(fit(X, unused).means.index) == ["O", "B"]


def test_one_predictor_cuts_halfway(crabs):
    X, y = crabs
    expected = np.where(X["FL"] > (14.056 + 17.110) / 2, "O", "B").tolist()
    for column in (X[["FL"]], X["FL"], X["FL"].to_numpy(), X["FL"].tolist()):
        assert lh.fit_lda(column, y).predict(column).tolist() == expected
        assert lh.fit_fisher(column, y).predict(column).tolist() == expected


@pytest.mark.parametrize("call", EVERY)
def test_no_call_changes_its_input(call, penguins):
    X, y = penguins
    for table in (X, np.array(X, order="C"), np.array(X, order="F")):
        before = np.array(table)
        call(table, y)
        assert np.array_equal(table, before)
