"""prepare, new_cases and file_rows."""

import pickle

import numpy as np
import pandas as pd
import pytest

from lda_helpers import DataError
from lda_helpers.reading import file_rows, new_cases, prepare, read_table, ungrouped


@pytest.fixture
def table():
    return pd.DataFrame(
        {
            "Kind": ["a", " a ", None, "b", "b", "c"],
            " Length ": ["1,5", "2", "3", "4,25", " 5", "NA"],
            "width": [1, 2, 3, np.nan, 5, 6],
        },
        index=list("uvwxyz"),
    )


@pytest.fixture
def from_file(tmp_path):
    path = tmp_path / "data.csv"
    path.write_bytes(b"Title\n\ng,x,z\na,5,1\na,4,\n\nb,3,1\nb,2,2\nb,1,2\n")
    return read_table(path)


def grouped(labels):
    return pd.DataFrame({"g": labels, "x": np.sqrt(range(len(labels)))})


def test_complete_rows_and_their_account(table, capsys):
    before = table.copy()
    X, y = prepare(table, "kind", ["LENGTH", "width"])
    expected = pd.DataFrame({"LENGTH": [1.5, 2, 5], "width": [1.0, 2, 5]}, index=list("uvy"))
    pd.testing.assert_frame_equal(X, expected)
    pd.testing.assert_series_equal(y, pd.Series(["a", "a", "b"], X.index, name="kind"))
    pd.testing.assert_frame_equal(table, before)
    assert capsys.readouterr().out.splitlines() == [
        "Used 3 of 6 rows.",
        "Groups: a (2), b (1).",
        "Left out 3 with a missing value:",
        "  'kind' has 1 missing: index 'w'",
        "  'LENGTH' has 1 missing: index 'z'",
        "  'width' has 1 missing: index 'x'",
        "A whole group is lost, because it has no complete row: 'c'.",
        "Check: group 'b' has only one case (index 'y'). Is it a typo?",
    ]


def test_a_large_table_matches_dropna_and_gets_a_short_account(capsys):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(20_000, 30))).add_prefix("x")
    data = data.assign(g=rng.integers(1, 9, 20_000)).mask(rng.random((20_000, 31)) < 0.02)
    data.index = rng.integers(0, 100, 20_000)  # Repeated labels.
    X, y = prepare(data, "g", data.columns[:30])
    pd.testing.assert_frame_equal(X, data.dropna().drop(columns="g"))
    pd.testing.assert_series_equal(y, data.dropna()["g"].astype("int64"))
    assert len(capsys.readouterr().out) < 2000


@pytest.mark.parametrize(
    ("group", "predictors", "message"),
    [
        ("sort", ["width"], "no column named 'sort'. The columns are 'Kind', ' Length ', 'width'"),
        ("Kind", ["height"], "no column named 'height'"),
        ("Kind", ["width", "KIND"], "only once"),
        ("Kind", ["width", "Width"], "only once"),
        ("Kind", [], "Name the predictors"),
        ("Kind", None, "Name the predictors"),
    ],
)
def test_bad_names(table, group, predictors, message):
    with pytest.raises(DataError, match=message):
        prepare(table, group, predictors)


def test_duplicated_names():
    data = pd.DataFrame([["a", 1, 2, 3, 4], ["b", 5, 6, 7, 8]], columns=["g", "x", "x", "d", "D"])
    with pytest.raises(DataError, match="'x' is duplicated. The columns are 'g', 'x', 'x'"):
        prepare(data, "g", ["x"])
    assert prepare(data, "g", ["D", "d"])[0].to_numpy().tolist() == [[4, 3], [8, 7]]


def test_letter_case_has_both_ways_on():
    data = grouped(["AA", "Aa", "aa"] * 2)
    with pytest.raises(DataError, match="'AA' in index 0, 3.*typos.*KEEP_CASE"):
        prepare(data, "g", "x")
    assert prepare(data, "g", "x", keep_case=True)[1].tolist() == ["AA", "Aa", "aa"] * 2


@pytest.mark.parametrize(
    "labels",
    [
        [f"id{k}" for k in range(20)],
        [k / 7 for k in range(12)] * 9,
        list(range(50)) * 4,
        [f"g{k}" for k in range(51)] * 9,
    ],
)
def test_a_measurement_or_an_id_is_not_a_group(labels):
    with pytest.raises(DataError, match="measurement or an ID"):
        prepare(grouped(labels), "g", ["x"])


@pytest.mark.parametrize(
    "labels",
    [
        list(range(8)) * 2 + [0] * 4,
        list("abcdefg") + ["h"] * 13,
        [f"g{k}" for k in range(50)] * 3,
        [True, False, True],
        [0.5, 1.0, 0.5],
        ["<b>x</b>", "$a$", "_other", "None"] * 2,
    ],
)
def test_real_groups_stay_as_typed(labels):
    assert repr(prepare(grouped(labels), "g", ["x"])[1].tolist()) == repr(labels)


def test_categorical_order_and_nullable_columns():
    data = grouped(pd.Categorical(["low", "high", "low", None], ["low", "mid", "high"]))
    data["x"] = pd.array([1, 2, None, 4], dtype="Int64")
    X, y = prepare(data, "g", ["x"])
    assert X["x"].tolist() == [1, 2]
    assert list(y.cat.categories) == ["low", "high"]
    assert prepare(grouped(pd.array([1, None, 2], dtype="Int64")), "g", ["x"])[1].dtype == "int64"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (grouped(["a", "a"]), "only one group"),
        (grouped([None, None]), "no group"),
        (grouped([]), "no group"),
        (grouped(["a", "b", "a", "b", "Total"]), "'Total' marks a summary.*index 4"),
        (grouped(["a", "b"]).assign(x=[1, np.inf]), "index 1: 'inf' is not a number"),
        (grouped(["a", "b"]).assign(x=["5 kg", "6%"]), "no units or signs"),
        (grouped(["a", "b"]).assign(x=pd.to_datetime(["2024-01-01"] * 2)), "is a date"),
        ("data.csv", "read_table"),
    ],
)
def test_tables_that_cannot_be_used(data, message):
    with pytest.raises(DataError, match=message):
        prepare(data, "g", ["x"])


def test_row_numbers_follow_the_rows(from_file, capsys):
    ordered = from_file.sort_values("x")
    assert file_rows(from_file).to_dict() == {0: 4, 1: 5, 2: 7, 3: 8, 4: 9}
    assert file_rows(ordered).tolist() == [9, 8, 7, 5, 4]
    assert file_rows(from_file[from_file.x < 3]).tolist() == [8, 9]
    assert file_rows(from_file.assign(z=0, new=1)).tolist() == [4, 5, 7, 8, 9]
    assert file_rows(pickle.loads(pickle.dumps(ordered))).tolist() == [9, 8, 7, 5, 4]
    prepare(ordered, "g", ["z"])
    assert "'z' has 1 missing: row 5" in capsys.readouterr().out


def test_renumbered_rows_get_no_file_row(from_file, capsys):
    for table in [
        from_file.sort_values("x").reset_index(drop=True),
        from_file.sort_values(["g", "x"], ignore_index=True),
        from_file.drop(index=2).reset_index(),
        from_file.set_index("x"),
        pd.concat([from_file, from_file], ignore_index=True),
    ]:
        assert file_rows(table).name == "index"
        assert file_rows(table).tolist() == list(table.index)
        prepare(table, "g", ["z"])
        assert "missing: index" in capsys.readouterr().out


def test_new_cases(table):
    cases = [{"WIDTH": 2, "length": "1,5", "note": "x"}, {"width": " 3 ", "Length ": 4}]
    expected = pd.DataFrame({"Length": [1.5, 4], "width": [2.0, 3]})
    pd.testing.assert_frame_equal(new_cases(cases, ["Length", "width"]), expected)
    assert new_cases(table.iloc[:2], ["length"]).to_dict() == {"length": {"u": 1.5, "v": 2}}


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ([{"a": 1, "b": 2}, {"a": 1}], r"no value for 'b' \(index 1\)"),
        ([{"a": 1}], "no value for 'b'"),
        ([{"a": 1, "b": "1,234"}], "ambiguous"),
        (pd.DataFrame({"no": [1, 2, "Mean"], "a": 1, "b": 2}), "summary.*index 2"),
        ([[1, 2]], "with its names"),
        ([], "at least one"),
    ],
)
def test_bad_new_cases(cases, message):
    with pytest.raises(DataError, match=message):
        new_cases(cases, ["a", "b"])


def test_likely_slips_are_pointed_out(capsys):
    table = pd.DataFrame({"No": range(1, 13), "x": [2.5, 1.5] * 6, "g": [*"aaaaabbbbbbc"]})
    prepare(table, "g", ["x"])
    said = capsys.readouterr().out
    assert "group 'c' has only one case (index 11)" in said


def test_ungrouped_rows_are_the_new_cases(capsys):
    table = pd.DataFrame({"x": [1, 2, 3, None, 5], "g": ["a", "b", "NA", None, "a"]})
    assert ungrouped(table, "G", ["X"]).to_dict() == {"X": {2: 3.0}}
    assert "Cannot classify index 3" in capsys.readouterr().out


@pytest.fixture
def loans():
    return pd.DataFrame(
        {
            "g": [1, 1, 1, 2, 2, 2, None, 2],
            "Job": ["none", "Part", "full", "full", "Part", "none", "Part", None],
            "debt": [3.5, 1.0, 4.5, 1.5, 9.0, 2.5, 6.0, 5.5],
        }
    )


def test_text_predictors_are_coded_as_in_r(loans, capsys):
    # model.matrix(~ Job + debt) has the columns Jobnone, JobPart and debt.
    X, _ = prepare(loans, "g", ["Job", "debt"])
    assert X.to_dict("list") == {
        "Job=none": [1, 0, 0, 0, 0, 1],
        "Job=Part": [0, 1, 0, 0, 1, 0],
        "debt": [3.5, 1, 4.5, 1.5, 9, 2.5],
    }
    assert "'Job' is text: 'full', 'none', 'Part'. Each but the first" in capsys.readouterr().out
    loans["Job"] = pd.Categorical(loans["Job"], ["unused", "none", "Part", "full"])
    assert list(prepare(loans, "g", "Job")[0]) == ["Job=Part", "Job=full"]


def test_other_rows_get_the_same_coding(loans):
    names = ["Job", "debt"]
    X, _ = prepare(loans, "g", names)
    expected = pd.DataFrame([[0.0, 1, 6]], [6], X.columns, dtype=float)
    assert ungrouped(loans, "g", names).equals(expected)
    assert new_cases(loans.loc[[6]], names, like=X.iloc[:2]).equals(expected)
    assert new_cases({"job": "FULL", "debt": 1}, names, like=X).to_numpy().tolist() == [[0, 0, 1]]
    X_test, y_test = prepare(loans.loc[[4]], "g", names, like=X)
    assert X_test.equals(X.loc[[4]]) and y_test.tolist() == [2]
    other = loans.assign(Job=loans["Job"].mask(loans["debt"] == 6, "retired"))
    for call in [
        lambda: ungrouped(other, "g", names),
        lambda: new_cases(other.loc[[6]], names, like=X),
        lambda: prepare(other.assign(g=1), "g", names, like=X),
    ]:
        with pytest.raises(DataError, match="index 6: 'retired' is a new value.*'full', 'none'"):
            call()
    with pytest.raises(DataError, match="like=X"):
        new_cases(loans.loc[[6]], names)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["1", "2", "l", "1", "2", "1"], "index 2: 'l' is not a number"),
        (["Yes", "No", "1", "Yes", "No", "No"], "index 2: '1' does not fit. Use only words"),
        (["5 kg", "6 kg"] * 3, "no units"),
        (["Rp 500", "Rp 700"] * 3, "no units"),
        (["01/02/2024", "02/02/2024"] * 3, "is a date"),
        (["Ani", "Budi", "Citra", "Dewi", "Eko", "Ani"], "values that repeat"),
        (["Yes"] * 6, "needs 2 to 20"),
        (["Yes", "No", "yes"] * 2, "letter case"),
    ],
)
def test_text_that_is_no_predictor(values, message):
    with pytest.raises(DataError, match=message):
        prepare(pd.DataFrame({"g": [*"aaabbb"], "x": values}), "g", "x")


def test_a_group_from_two_columns():
    data = grouped([1, 1, 2, 2, 1, 2, None]).assign(site=[*"nsnnn", None, "s"])
    _, y = prepare(data, ["g", "site"], "x")
    assert y.tolist() == ["1 / n", "1 / s", "2 / n", "2 / n", "1 / n"] and y.name == "g / site"
    assert ungrouped(data, ["g", "site"], "x").index.tolist() == [5, 6]


def test_the_decimal_mark_of_new_cases():
    assert new_cases({"a": "1,234"}, "a", decimal=",")["a"].tolist() == [1.234]
    assert new_cases({"a": "1,234"}, "a", decimal=".")["a"].tolist() == [1234]
    with pytest.raises(DataError, match="must be"):
        new_cases({"a": "1,234"}, "a", decimal="comma")
