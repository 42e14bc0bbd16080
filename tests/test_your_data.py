"""your_data.ipynb on the files that students bring. Expected numbers are from R 4.2 and MASS."""

import re
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import made_up, tagged
from template import CRABS, IRIS, page  # noqa: F401 (a fixture)

import lda_helpers as lh

# ruff: noqa: F811 (a test names its fixture)
JUDGED = "Accuracy of"  # words of the cell that judges LDA and QDA


def test_the_written_out_tests_and_the_hand_calculation_of_three_groups(page):
    page.set(**IRIS, ALPHA=0.2).only("lh.shapiro", "W⁻¹B", "One case worked", "judged_cases")
    assert "width 0.9717 0.2715 do not reject H₀" in page.table("Shapiro-Wilk test")[1]
    assert re.search(r"width 0.9849 0.101\d reject", page.table("Shapiro-Wilk test")[-3])
    assert "Reject $H_0$ if the p-value is below 0.2." in page.text
    assert page.table("W⁻¹B")[0] == "sepal_length −3.0584 1.0814 −8.1119 −3.4586"
    first_vector = [row.split()[1] for row in page.table("Eigenvectors of W⁻¹B")]
    assert first_vector == ["−0.2087", "−0.3862", "0.5540", "0.7074", "32.1919"]
    assert "+ 23.5442 × 5.1 + 23.5879 × 3.5" in page.text
    wrong = page.table("Cases that LDA misclassifies: leave-one-out")
    assert wrong[0] == "72 versicolor virginica 0.0000 0.1773 0.8227"  # R's row 71, under a header


def test_the_hand_calculation_of_two_groups(page):
    page.set(**CRABS | {"GROUP": "sp", "PREDICTORS": ["FL", "RW", "CL", "CW", "BD"]})
    page.only("Inverse of S", "Discriminant vector", "each cutting score")
    assert page.table("Inverse of S")[0].startswith("FL 6.64968 −0.78571 −1.37710")
    assert page.table("Discriminant vector")[0] == "FL 14.0560 17.1100 −3.0540 31.1660 −8.1923"
    assert "choose B if z ≥ h = −7.03904." in page.text and "= 0.0657025" in page.text
    assert page.table("Confusion matrix at each cutting score")[:2] == [
        "midpoint B 100 0",
        "O 0 100",
    ]


@pytest.mark.parametrize("test", ["2-41", range(2, 42), ["2–40", 41]])
def test_rows_of_the_file_test_a_rule_that_the_others_build(page, test):
    page.set(**CRABS, TEST=test, PRIORS=None).only("Group means", JUDGED)
    assert page.table("Group means")[0] == "FL 15.4320 17.0483"
    assert page.table("Confusion matrix of LDA: test rows") == ["F 0 0", "M 16 24"]


@pytest.mark.parametrize("where", ["column", "sheet", "file"])
def test_a_column_a_sheet_or_a_file_holds_the_test_rows(page, where):
    blue, orange = (rows for _, rows in pd.read_csv(CRABS["FILE"]).groupby("sp"))
    with pd.ExcelWriter("a.xlsx") as book:
        blue.to_excel(book, sheet_name="train", index=False)
        orange.to_excel(book, sheet_name="test", index=False)
    orange.rename(columns=str.lower).to_csv("b.csv", index=False, sep=";", decimal=",")
    settings = {
        "column": {"TEST": {"SP": "o"}},
        "sheet": {"FILE": "a.xlsx", "SHEET": "train", "TEST_SHEET": "test"},
        "file": {"FILE": "a.xlsx", "SHEET": "train", "TEST": "b.csv"},
    }
    page.set(**CRABS | settings[where]).only(JUDGED)
    assert page.table("Confusion matrix of LDA: test rows") == ["F 35 15", "M 0 50"]
    assert page.table("Confusion matrix of QDA: test rows") == ["F 26 24", "M 0 50"]


def test_a_share_is_drawn_from_the_rows_that_are_not_left_out(page):
    drawn = []
    for seed in (1, 2):
        page.set(**CRABS, TEST=0.25, SEED=seed, LEAVE_OUT=[2, "3-21"]).only()
        data = page.shell.user_ns["data"]
        assert data.y_test.value_counts().to_dict() == {"F": 25, "M": 20}
        assert sorted([*data.X.index, *data.X_test.index]) == list(range(22, 202))
        drawn.append(set(data.X_test.index))
    assert drawn[0] != drawn[1]
    assert "Left out by choice 20 (rows 2–21)" in page.table("Data and settings")


def test_priors_weight_the_error_rate(page):
    page.set(**CRABS, PRIORS={"F": 0.9, "M": 0.1}).only(JUDGED)
    assert page.table("Error rates of LDA: leave-one-out")[-2:] == [
        "Total 200 36 0.1800",
        f"Prior-weighted – – {0.9 * 0.02 + 0.1 * 0.34:.4f}",
    ]
    page.set(TEST="2-41").only(JUDGED)  # only males
    assert page.table("Error rates of LDA: test rows")[-1].startswith("Total") and not page.skipped


def test_a_logarithm_reaches_new_cases_and_is_taken_only_once(page):
    (cell,) = tagged(page.notebook, "transform")
    cell.source = cell.source.replace("# ", "").replace("income", "FL")
    new = [{"fl": "15,0", "RW": 12}, {"FL": 15, "RW": 120}]
    page.set(**CRABS, NEW_CASES=new, COSTS={"F": {"M": 20}, "M": {"F": 1}}).only("data.new")
    page.run(cell, cell, *page.cells("data.new")[3:])
    assert page.table("New cases classified by LDA") == [
        "1 F 0.0770 0.9230 0.9230 1.5397",  # the lower expected cost wins
        "2 unlike every group – – – –",
    ]
    assert "Transformed predictors ln FL" in page.table("Data and settings")
    page.set(NEW_CASES=[{"FL": 0, "RW": 12}]).run(*page.cells("read_data"))
    assert "no number for 'ln FL' in new case 1" in page.errors[0]


def test_bad_settings_are_named(page):
    for settings, message in [
        ({"TEST": 20}, "0.2 for 20%"),
        ({"TEST": (0, 2)}, "0.2 for 20%"),
        ({"TEST": "20%"}, "0.2 for 20%"),
        ({"TEST": "0,2"}, "0.2 for 20%"),
        ({"TEST": range(1, 41)}, "row 1, but the data are in rows 2 to 201"),
        ({"TEST": {"sp": ["X"]}}, "'X' in 'sp'.*'B', 'O'"),
        ({"TEST": {"sex": "F"}}, "'F' is only among the test rows"),
        ({"TEST": CRABS["FILE"]}, "the very rows that build the rule"),
        ({"TEST": "nowhere.csv"}, "In the TEST file.*not found"),
        ({"TEST": 0.2, "TEST_SHEET": "a"}, "TEST_SHEET needs"),
        ({"LEAVE_OUT": [500]}, "LEAVE_OUT names row 500"),
        ({"LEAVE_OUT": [2.5]}, "as row numbers"),
        ({"ALPHA": 5}, "like 0.05"),
        ({"ALPHA": (0, 5)}, "with a point"),
        ({"SEED": "a"}, "whole number"),
        ({"LANGUAGE": "fr"}, '"id" for Indonesian'),
        ({"STEPWISE": "False"}, "without quotes"),
        ({"PRIORS": {1: 0.5, 2: 0.5}}, "the groups are 'F', 'M'"),
    ]:
        (cell,) = tagged(page.notebook, "settings")
        before = cell.source
        page.set(**CRABS | settings).run(*page.cells("read_data"))
        assert re.search(message, page.errors[0]) and not page.text.strip(), settings
        cell.source = before


def test_20_rows_one_predictor_and_groups_coded_1_and_2(page):
    X, y = made_up(1, n=20, p=1, g=2)
    y, priors = y.map({"g0": 1, "g1": 2}), {1: 0.3, 2: 0.7}
    page.on(X, y, PRIORS=priors, COSTS={1: {2: 1}, 2: {1: 5}}, NEW_CASES=[{"V0": "0,5"}]).run()
    assert page.errors == page.skipped == []
    posterior = lh.fit_lda(X, y, priors).posterior({"v0": 0.5}).iloc[0, 0]
    assert f"{posterior:.4f}" in page.table("New cases classified by LDA")[0]


def test_a_tiny_group_blocks_no_other_and_labels_stay_text(page):
    X, y = made_up(3, n=24, p=2)
    names = ["<b>x</b>", "$a$", "=1+1"]
    y = y.map({"g0": names[0], "g1": names[1], "g2": names[1]}).mask(y.index < 2, names[2])
    page.on(X.set_axis(["p", "<i>q"], axis=1), y).run()
    assert {"Box's M", "QDA", "Mardia's test (=1+1)"} <= set(page.skipped) and not page.errors
    assert "group '=1+1' has 2" in page.text and "LDA" not in page.skipped
    assert [row.split()[0] for row in page.table("Henze-Zirkler test")] == [
        "$a$",
        "<b>x</b>",
        "all",
    ]
    assert "<" not in page.table("The first rows used")[0]  # the predictor p is no p-value
    for html in filter(None, (output.data.get("text/html") for output in page.outputs)):
        assert "<b>x" not in html and "<i>" not in html and "mathjax_ignore" in html
    words = "".join(page.word().element.xpath("//w:t/text() | //m:t/text()"))
    assert all(f"d({name}) = " in words for name in names)
    cell = openpyxl.load_workbook("my data - cases.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize("p, lda_is_possible", [(2, True), (30, False)])
def test_8_groups_in_20_rows(page, p, lda_is_possible):
    page.on(*made_up(4, n=20, p=p, g=8)).run()
    assert len(page.table("Test of equal group means")) == p and not page.errors
    assert ("Classification functions" not in page.skipped) == lda_is_possible


def test_a_message_names_the_row_of_the_file(page):
    X, y = made_up(6, n=30, p=1)
    page.on(X.assign(smoker=1 * (X.index == 10)), y).only(JUDGED, "every fold")
    assert "impossible without row 12." in page.text and "built without row 12." in page.text


def test_stepwise_runs_beside_a_total_but_not_beside_a_rounded_one(page):
    X, y = made_up(7, n=30, p=2, g=2)
    X = (10 * X).round(1)
    page.on(X.assign(total=X.sum(axis=1).round(1)), y).only("Steps of the")
    best = lh.equal_means(X.assign(total=X.sum(axis=1)), y)["F"]
    assert re.match(
        f"1 {best.idxmax()} enter .* {best.max():.4f}", page.table("Steps of the selection")[0]
    )
    page.on(X.assign(mean=X.mean(axis=1).round(1)), y).run(*page.cells("read_data"))
    assert "collinear" in page.errors[0]


def test_every_fold_selects_again(page):
    X = pd.DataFrame(np.random.default_rng(4).normal(size=(24, 20))).add_prefix("v")
    y = pd.Series(["a", "b"] * 12)
    errors = 0
    for i in X.index:
        steps = lh.stepwise(X.drop(i), y.drop(i))
        chosen = steps["predictor"].value_counts().loc[lambda times: times % 2 == 1].index
        rule = lh.fit_lda(X.drop(i)[chosen], y.drop(i), "equal") if len(chosen) else None
        errors += (rule.predict(X.loc[[i]])[i] if rule else "a") != y[i]
    page.on(X, y).only("selects again")
    assert page.table("Error rates of stepwise LDA: leave-one-out")[-1].startswith(
        f"Total 24 {errors}"
    )
    once = lh.leave_one_out(X[lh.fit_stepwise(X, y).chosen], y).predicted
    assert (once != y).sum() < errors  # pure noise looks good if it is chosen only once


def test_logistic_regression_against_glm_and_multinom(page):
    crabs = lh.load_crabs()
    rule = lh.fit_logistic(crabs[["FL", "RW"]], crabs["sex"])
    assert [rule.constants["M"], *rule.coefficients["M"]] == pytest.approx(
        [7.990913059, 2.777499151, -4.038265061], rel=1e-5
    )
    assert rule.posterior(crabs)["M"].iloc[[0, 59]].tolist() == pytest.approx(
        [0.968698, 0.407185], abs=1e-5
    )
    assert rule.separated == []
    iris = pd.read_csv(IRIS["FILE"]).dropna()
    three = lh.fit_logistic(iris[["sepal_width"]] / 1e6 + 1, iris["species"])
    first = three.posterior(iris[["sepal_width"]] / 1e6 + 1).iloc[0].tolist()
    assert first == pytest.approx([0.7376611, 0.0571429, 0.2051960], abs=1e-5)
    rare = lh.fit_logistic(crabs[["FL", "RW"]], crabs["sex"], {"F": 0.9, "M": 0.1})
    assert rare.constants.diff()["M"] == pytest.approx(7.990913 - np.log(9), abs=1e-4)
    page.set(**CRABS).only("rates = {}")
    assert page.table("Error rates")[2].endswith("0.1000 leave-one-out")  # 20 of 200 refits
    page.set(**IRIS, GROUP="species", PREDICTORS=["petal_length"]).only(".separated")
    assert "separate perfectly: setosa – versicolor; setosa – virginica." in page.text


def test_ten_folds_use_every_row_once(page):
    page.on(*made_up(8, n=333, p=1)).only()
    data, seen = page.shell.user_ns["data"], []

    def spy(X, y, priors, costs):
        seen.extend(data.X.index.difference(X.index))
        return lh.fit_lda(X, y, priors, costs)

    assert data.judge(spy).index.equals(data.X.index) and sorted(seen) == list(range(2, 335))
    assert data.way(spy) == "10-fold cross-validation"


def test_qda_multiplied_out_gives_its_scores():
    X, y = made_up(9)
    qda, x = lh.fit_qda(X, y), X.iloc[0]
    coefficients, constants = lh.quadratic_terms(qda)
    terms = [
        x[re.sub("(.*)²", r"\1 × \1", term).split(" × ")].prod() for term in coefficients.index
    ]
    assert np.allclose(terms @ coefficients + constants, qda.scores(X).iloc[0])


@pytest.mark.parametrize("fit", [lh.fit_lda, lh.fit_qda])
def test_real_members_of_small_groups_are_seldom_unlike_every_group(fit):
    X, y = made_up(10, n=4000, p=4, g=2)
    rule = fit(X[:16], y[:16])
    assert (lh.case_table(rule, X[16:], y[:16])["predicted"] == "unlike every group").mean() < 0.005
    assert set(lh.case_table(rule, X[:9] + 100, y[:16])["predicted"]) == {"unlike every group"}


def test_the_workbook_has_every_case_and_overwrites_nothing(page):
    Path("iris - cases.xlsx").write_text("mine", encoding="utf-8")
    page.set(**IRIS).only("report.workbook").set(NAME="Siti").only("report.workbook")
    sheets = pd.read_excel("iris - cases (2).xlsx", None, index_col="row", engine="openpyxl")
    assert [len(sheet) for sheet in sheets.values()] == [150, 2, 150]
    assert sheets["training rows"].loc[72, "P(virginica)"] == pytest.approx(0.7467717753)
    assert sheets["leave-one-out"].loc[72, "P(virginica)"] == pytest.approx(0.8227273296)
    assert {"LD1", "LD2", "predicted"} <= set(sheets["new cases"])
    page.set(TEST=0.2).only("report.workbook")  # other settings, so another file
    assert len(pd.read_excel("iris - cases (3).xlsx", "test rows", engine="openpyxl")) == 30
    assert (
        len(list(Path().glob("*.xlsx"))) == 3 and Path("iris - cases.xlsx").read_bytes() == b"mine"
    )


def test_20000_rows_30_predictors_and_8_groups_fit_on_a_page(page):
    X, y = made_up(2, n=20_000, p=30, g=8)
    page.on((X + np.random.default_rng(0).normal(0, 3, X.shape)).round(3), y)
    page.only("lh.shapiro", "judged_cases", "Classification functions")
    assert page.skipped == [
        "Shapiro-Wilk test (g0)",
        "Shapiro-Wilk test (all groups together)",
    ]  # over 5000
    assert "Used 20,000 of 20,000 rows" in page.text and "The first 250 of" in page.text


@pytest.mark.parametrize("n", [30, 90])
def test_mardias_correction_is_written_out_when_it_is_used(page, n):
    page.on(*made_up(0, n=n)).only("lh.mardia")
    assert ("small-sample correction" in page.text) == (n == 30)


def test_the_training_share_is_not_taken_for_the_test_share(page):
    assert "Did you mean 0.2?" in page.set(**IRIS, TEST=0.8).run(*page.cells()[:4]).errors[0]
