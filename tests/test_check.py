"""`check` passes right answers, names the kind of mistake, and keeps the answer secret."""

import numpy as np
import pandas as pd
import pytest

import lda_helpers as lh

TABLE = pd.DataFrame(
    [[1.23456, -78.9012, 0.00345678], [456.789, 5.67891, -9.87654]], ["B", "O"], ["x", "y", "z"]
)
ROW = TABLE.loc["B"]
RULE = {"a1": 2, "a2": -0.5, "h": 6}
POSTERIOR = {"Adelie": 0.6, "Chinstrap": 0.4, "Gentoo": 0}


@pytest.mark.parametrize(
    "answer, expected",
    [
        (TABLE.to_numpy(), TABLE),
        (TABLE.iloc[::-1, ::-1], TABLE),
        (pd.DataFrame(TABLE.to_numpy()), TABLE),
        (TABLE.to_dict("index"), TABLE),
        (TABLE.convert_dtypes(), TABLE),
        ([1.235, -78.90, 0.003457], ROW),
        (ROW[::-1].to_dict(), ROW),
        (ROW[::-1].to_frame(), ROW),
        (ROW.to_numpy()[:, None], ROW),
        (ROW.to_numpy() + 0j, ROW),
        (np.array([[2.5]]), 2.5),
        (3.0, 3),
        ([1, 1e-17], [1.0, 0.0]),
        (" gentoo ", "Gentoo"),
        (["CW", "fl"], {"FL", "CW"}),
        (np.True_, True),
        ({1.0, 2.0}, {1, 2}),
        (ROW, ROW.reset_index(drop=True)),
        (pd.Series(["b", "a"], [1, 0]), pd.Series(["a", "b"])),
        (["B", 1.235], ["B", 1.23456]),
        *[(letter, "a") for letter in ["a.", "(a)", "A)", "'a'", " (A). "]],
        ("Culmen  length", "culmen_length"),
        (["culmen length", "sex."], {"sex", "culmen_length"}),
        ([[2, -0.5], 6], [2, -0.5, 6]),
        ((np.array([[2], [-0.5]]), np.float64(6)), RULE),
        ([pd.Series([2, -0.5]), 6], RULE),
        ({"gentoo": 0, "chinstrap": 0.4, "ADELIE": 0.6}, POSTERIOR),
        (POSTERIOR, [0.6, 0.4, 0]),
        ({1: "b", 0: "a"}, pd.Series(["a", "b"])),
        (np.arange(12.0).tolist(), np.arange(12.0)),
    ],
)
def test_right_answers(answer, expected):
    assert lh.check(answer, expected).correct


@pytest.mark.parametrize(
    "answer, expected, words",
    [
        (..., TABLE, "Not attempted"),
        ([1, ..., 3], ROW, "Not attempted"),
        (None, 1, "Not attempted"),
        (ROW, TABLE, "shape"),
        (2.0, [2.0, 2.0], "shape"),
        ([], 2.0, "shape"),
        (TABLE.T, TABLE, "transposed"),
        (TABLE.T.to_numpy(), TABLE, "transposed"),
        ([[1, 3], [2, 4]], [[1, 2], [3, 4]], "transposed"),
        (-TABLE, TABLE, "sign"),
        (TABLE * [1, -1, 1], TABLE, "sign of a whole column"),
        (TABLE * 332 / 333, TABLE, "multiple"),
        (ROW + np.log(0.5), ROW, "same constant"),
        (TABLE + np.log([0.2, 0.3, 0.5]), TABLE, "column is off by a constant"),
        (TABLE.replace(456.789, 1), TABLE, "5 of 6 entries are right. Look again at [O, x]"),
        ([1, 2, 4], [1, 2, 3], "[2]"),
        (ROW.set_axis(["z", "y", "x"]), ROW, "[x] [z]"),
        (ROW.set_axis(["a", "b", "c"]), ROW, "labels"),
        (ROW * np.nan, ROW, "NaN"),
        (np.nan, np.nan, "NaN"),
        (np.inf, 1e308, "infinity"),
        (2e-12, 1e-12, "not the answer"),
        (0, 1e-12, "not the answer"),
        (1e-12, 0.0, "not the answer"),
        ([1e9, 2e-9], [1e9, 1e-9], "[1]"),
        (10_001, 10_000, "not the answer"),
        ([1.23, -78.9, 0.0035], ROW, "Very close"),
        ([5, 2, 3], [2.0, 3.0, 5.0], "wrong order"),
        ({0: 5.0, 1: 7.0}, {1: 5.0, 2: 7.0}, "labels"),
        (["A", 2001], ["A", 2000], "[1]"),
        (ROW - np.log([0.2, 0.3, 0.5]), ROW, "ln prior"),
        (True, 1, "numbers"),
        ("1,5", 1.5, "numbers"),
        (2 + 1j, 2.0, "numbers"),
        (["FL"], {"FL", "CW"}, "missing"),
        ({"Chinstrap": 0.6, "Adelie": 0.4, "Gentoo": 0}, POSTERIOR, "[Adelie] [Chinstrap]"),
        ({"Chinstrap": 0.6, "Adelie": 0.4, "Gentoo": 0}, [0.6, 0.4, 0], "plain list"),
        ([2, -0, 5, 6], RULE, "decimal with a point"),
        ([[2, -0, 5], 6], [2, -0.5, 6], "decimal with a point"),
        ([0, 6, 0, 4, 0], POSTERIOR, "decimal with a point"),
        ((3, 438), 3.438, "decimal with a point"),
        ([2.0, -0.5, 6.0, 1.0], RULE, "shape"),
        ([1, 2, 3], [1, 2], "shape"),
        ([[1.0, 2.0], [3.0, 4.0]], [1.0, 2.0, 3.0, 4.0], "shape"),
        ([[2, -0.5], 7], RULE, "Look again at [h]."),
        (ROW, "a", "quotes"),
        ("a or b", "a", "only the letter"),
        ("culmen_lenght", "culmen_length", "spelling"),
        ("-1", "1", "not the answer"),
        (".5", "5", "not the answer"),
    ],
)
def test_wrong_answers(answer, expected, words):
    verdict = lh.check(answer, expected)
    assert not verdict.correct and not verdict and words in str(verdict)
    assert not any(secret in str(verdict) for secret in ("1.23", "78.9", "456", "9.87"))


def test_a_hint_comes_first_but_never_fails_a_right_answer():
    hints = {"Use <b>n - 1</b>.": ROW * 0.99, "Never shown.": ROW}
    verdict = lh.check(ROW[::-1] * 0.99, ROW, hints)
    assert str(verdict) == "Not yet. Use <b>n - 1</b>." and "<b>" not in verdict._repr_html_()
    assert lh.check(ROW, ROW, hints).correct


@pytest.mark.parametrize("expected", [1.5, "a", ROW, TABLE, {"a"}, True])
def test_no_answer_raises(expected):
    loop = []
    loop.append(loop)
    for answer in [object(), print, lh, [[1], [2, 3]], {}, {1: [2]}, b"x", pd.NA, loop, iter([1])]:
        assert not lh.check(answer, expected).correct


@pytest.mark.parametrize("seed", range(20))
def test_four_digits_pass_and_one_percent_fails_at_any_scale(seed):
    rng = np.random.default_rng(seed)
    expected = rng.normal(size=5) * 10.0 ** rng.integers(-20, 20, size=5)
    assert lh.check([float(f"{value:.4g}") for value in expected], expected).correct
    assert not lh.check(expected * (1 + 0.01 * (np.arange(5) == seed % 5)), expected).correct


def test_an_entry_that_is_only_rounded_is_not_called_wrong():
    message = lh.check([-3.19, -4.11, -17.1], {"A": -3.1931, "C": -4.1094, "G": -15.704}).message
    assert "2 of 3 entries are right. Look again at [G]." in message and "digits" in message
