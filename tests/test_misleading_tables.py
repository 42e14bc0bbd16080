"""Tables that would give a wrong result are refused, and real tables that resemble them are not."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

from lda_helpers import DataError, load_crabs
from lda_helpers.reading import file_rows, prepare, read_table, ungrouped

PREDICTORS = ["x", "z"]


def cases(labels="A" * 8 + "B" * 8 + "C" * 8):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"no": range(1, len(labels) + 1), "name": "", "g": list(labels)})
    table["name"] = "case " + table["no"].astype(str)
    return table.assign(**{k: rng.normal(20, 3, len(labels)).round(1) for k in PREDICTORS})


def summary(rows, how="mean", **cells):
    return pd.DataFrame([{**rows[PREDICTORS].agg(how).round(2), **cells}])


GAP = pd.DataFrame([{"no": np.nan}])


@pytest.fixture
def saved(tmp_path):
    def read(*parts):
        table = pd.concat([part.astype(object) for part in parts])
        table.to_csv(tmp_path / "data.csv", index=False)
        return read_table(tmp_path / "data.csv")

    return read


@pytest.mark.parametrize("column", ["no", "name", "g"])
@pytest.mark.parametrize(
    "word", ["Total", "MEAN:", "Std. Dev.", "SD", "Jumlah", "Rata-rata", "Rata - rata kelas 1"]
)
def test_a_summary_after_each_group_is_refused(saved, column, word):
    blocks = [[rows, summary(rows, **{"g": g, column: word})] for g, rows in cases().groupby("g")]
    with pytest.raises(DataError, match="marks a summary.*Delete rows 10, 19, 28"):
        prepare(saved(*sum(blocks, [])), "g", PREDICTORS)


@pytest.mark.parametrize("column", ["no", "name", "x", "extra"])
def test_summaries_without_a_group_are_neither_cases_nor_new_cases(saved, column, capsys):
    data, new = cases("ABC" * 8), pd.DataFrame([{"x": 1.0, "z": 2.0}])
    ends = [summary(data, how, **{column: how}) for how in ["mean", "std", "max"]]
    table = saved(data, new, *ends)
    assert prepare(table, "g", PREDICTORS)[0].equals(data[PREDICTORS])
    assert "Left out rows 27, 28, 29: a summary" in capsys.readouterr().out
    assert ungrouped(table, "g", PREDICTORS).to_numpy().tolist() == [[1, 2]]


@pytest.mark.parametrize("labels", ["A" * 8 + "B" * 8 + "C" * 8, "ABC" * 8])
@pytest.mark.parametrize("how", ["mean", "sum", "std"])
def test_a_second_block_is_refused(saved, labels, how):
    data = cases(labels)
    block = [summary(rows, how, g=g) for g, rows in data.groupby("g")]
    table = saved(data, GAP, *block)
    for rows in [table, table.sort_values("x")]:
        with pytest.raises(DataError, match="second block.*rows 2[789], 2[789], 2[789]"):
            prepare(rows, "g", PREDICTORS)
    assert ungrouped(saved(data, GAP, summary(data, how)), "g", PREDICTORS).empty


def test_a_copy_of_the_table_under_it_is_refused(saved):
    with pytest.raises(DataError, match="second block"):
        prepare(saved(cases(), GAP, cases().assign(x=0.5)), "g", PREDICTORS)


@pytest.mark.parametrize("labels", ["A" * 8 + "B" * 8 + "C" * 8, "ABC" * 8])
@pytest.mark.parametrize("gaps", [[8, 16], [1], [5], [12, 20], [22], [23], range(1, 24)])
def test_empty_rows_among_the_cases_are_harmless(saved, labels, gaps):
    data = cases(labels)
    blocks = [[data[a:b], GAP] for a, b in zip([0, *gaps], [*gaps, 24], strict=True)]
    table = saved(*sum(blocks, []))
    assert prepare(table, "g", PREDICTORS)[0].equals(data[PREDICTORS])
    assert len(prepare(table[table.no % 5 > 0], "g", PREDICTORS)[0]) == 20


@pytest.mark.parametrize("word", ["Mean", "Total", "Average", "SD"])
def test_real_groups_and_values_may_be_called_like_a_summary(word):
    for labels in [
        ["A"] * 8 + [word] * 8,
        [word, "A", "B"] * 5,
        ["A"] * 3 + [word] * 3 + ["B"] * 3,
    ]:
        assert prepare(cases(labels), "g", PREDICTORS)[1].tolist() == labels
    data = cases().assign(rating=["Good", "Poor", word] * 8)
    data.loc[3, "name"] = word
    assert len(prepare(data, "g", PREDICTORS)[0]) == 24
    tiny = cases(["A"] * 8 + ["B"] * 8 + [word] * 2)
    with pytest.raises(DataError, match=rf"keep=\['{word}'\] \(KEEP"):
        prepare(tiny, "g", PREDICTORS)
    assert len(prepare(tiny, "g", PREDICTORS, keep=[word])[0]) == 18


@pytest.mark.parametrize(
    "counter",
    [
        range(1, 25),
        range(2024, 2000, -1),
        [k for k in range(1, 28) if k % 9],
        [*range(101, 109), *range(201, 209), *range(301, 309)],
        [*range(1, 9)] * 3,
        [k * 7 % 24 for k in range(24)],
        [None, *range(2, 25)],
        range(10, 250, 10),
        [k for k in range(42) if k % 7 in (0, 1, 3, 4)],
    ],
)
def test_a_counter_is_refused(counter):
    data = cases().assign(id=counter)
    with pytest.raises(DataError, match=r"'id' only counts the rows.*keep=\['id'\] \(KEEP"):
        prepare(data, "g", ["id", "x"])
    assert list(prepare(data, "g", ["id", "x"], keep=["id"])[0]) == ["id", "x"]


def test_sorted_measurements_ages_and_years_are_no_counters():
    rng = np.random.default_rng(2)
    for n in [12, 24, 90, 600]:
        data = pd.DataFrame({"g": np.arange(n) * 2 // n, "year": 2001 + np.arange(n) % 4})
        for spread in [3, 10, 100, 5000]:
            data[spread] = np.sort(rng.normal(40, spread, n).round())
        for name in list(data)[1:]:
            assert len(prepare(data, "g", [name])[0]) == n


@pytest.mark.parametrize("others", ["SD", "SMP"])
def test_schools_are_no_summaries(others):
    schools = [f"{'SD' if k % 2 else others} Negeri {k}" for k in range(24)]
    assert len(prepare(cases().assign(school=schools), "g", ["x"])[0]) == 24


@pytest.mark.parametrize("seed", range(8))
def test_collinear_up_to_rounding(seed):
    rng = np.random.default_rng(seed)
    n, digits = rng.integers(30, 200), seed % 4
    shares = pd.DataFrame(rng.dirichlet([4, 3, 3], n) * 100).round(digits)
    items = pd.DataFrame(rng.integers(1, 6, (n, 3 + seed)))
    for X in [
        shares,
        items.assign(m=items.mean(axis=1).round(2)),
        items.assign(m=items.sum(axis=1)),
    ]:
        data = X.rename(columns=str).assign(noise=rng.normal(size=n), g=np.arange(n) % 2)
        names = list(data)[:-1]
        with pytest.raises(DataError, match=r"are collinear.*keep=\['.'\] \(KEEP") as caught:
            prepare(data, "g", names)
        assert "noise" not in str(caught.value)
        keep = str(caught.value).split("keep=['")[1][0]
        assert list(prepare(data, "g", names, keep=keep)[0]) == names


def test_real_correlation_and_few_rows_are_not_collinear():
    rng = np.random.default_rng(3)
    trait = rng.normal(size=(300, 1)) + rng.normal(0, 0.15, (300, 8))
    dose = np.arange(60) % 3
    for X in [
        load_crabs()[["FL", "RW", "CL", "CW", "BD"]],
        load_breast_cancer(as_frame=True).data,
        pd.DataFrame(trait > 0),
        pd.DataFrame((trait + 3).round().clip(1, 5)),
        pd.DataFrame({"dose": dose, "effect": (10 * dose + rng.normal(0, 0.3, 60)).round(1)}),
        *(pd.DataFrame(rng.normal(size=(n, 12)).round(1)) for n in range(6, 22)),
    ]:
        data = X.assign(g=np.arange(len(X)) % 2)
        assert prepare(data, "g", list(X))[0].shape == X.shape


def test_a_misspelt_label_is_named(saved):
    table = saved(cases(["Adelie"] * 9 + ["Adelei"] + ["Gentoo"] * 9))
    with pytest.raises(DataError, match="row 11: is 'Adelei' a typo for 'Adelie'"):
        prepare(table, "g", PREDICTORS)
    assert prepare(table, "g", PREDICTORS, keep=["Adelei"])[1].nunique() == 3
    for common, rare in [("Type A", "Type B"), ("group1", "group2"), ("male", "female")]:
        assert prepare(cases([common] * 9 + [rare]), "g", PREDICTORS)[1].nunique() == 2


def test_a_group_that_is_only_in_its_first_row(saved):
    table = saved(cases(["A", None, None, "B", None, None, "C", None]))
    with pytest.raises(DataError, match="'g' is empty in rows 3, 4, 6, 7, 9"):
        prepare(table, "g", PREDICTORS)
    assert file_rows(table).tolist() == list(range(2, 10))


def test_a_label_in_wide_letters_is_no_new_level():
    coats = ["\uff50lain", *["plain", "striped"] * 11, "plain"]
    with pytest.raises(DataError, match="labels in 'coat' differ only"):
        prepare(cases().assign(coat=coats), "g", ["x", "coat"])
