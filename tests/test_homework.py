"""The assignments: their student copies, their checks and hidden tests, and every draw."""

import contextlib
import io
import re
import shutil
from itertools import combinations
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

import lda_helpers as lh

HOMEWORK = Path(__file__).parents[1] / "notebooks" / "homework"
NAMES = {"hw1": "hw1_penguins.ipynb", "hw2": "hw2_crabs.ipynb"}
IDS = [f"{prefix}{number:03}" for prefix in ("", "ab", "2026-") for number in range(100)]
each_assignment = pytest.mark.parametrize("hw", NAMES)


@pytest.fixture(autouse=True)
def lecturer(monkeypatch):
    monkeypatch.syspath_prepend(HOMEWORK)
    monkeypatch.syspath_prepend(HOMEWORK / "source")
    monkeypatch.setenv("HOMEWORK_STUDENT_ID", "example")
    plt.switch_backend("agg")
    yield
    plt.close("all")


def cells_of(hw, folder="source"):
    notebook = nbformat.read(HOMEWORK / folder / NAMES[hw], as_version=4)
    return {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells}


def run(hw, changes=None, only=None):
    """Run a solved notebook here, with some cells changed. Give what failed and what it printed."""
    variables, failed, printed = {}, set(), {}
    for name, cell in cells_of(hw).items():
        skipped = only and name.startswith("q") and not re.match(rf"{only}(\D|$)", name)
        if cell.cell_type == "code" and not skipped:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                try:
                    exec((changes or {}).get(name, cell.source), variables)
                except Exception:
                    failed.add(name)
            printed[name] = output.getvalue()
    return failed, printed


def run_with(hw, question, old, new):
    """Run one question after an edit to its solution."""
    source = cells_of(hw)[f"{question}_answer"].source
    assert old in source
    return run(hw, {f"{question}_answer": source.replace(old, new)}, only=question)


def autograded(hw):
    cells = cells_of(hw).items()
    return {name for name, c in cells if c.cell_type == "code" and c.metadata.nbgrader.grade}


def test_student_copies_are_fresh_and_a_used_copy_is_never_overwritten(tmp_path):
    from release import release

    shutil.copytree(HOMEWORK / "source", tmp_path / "source")
    release(tmp_path)
    assert {path.name for path in HOMEWORK.glob("*.ipynb")} == set(NAMES.values())
    for name in NAMES.values():
        fresh, stored = (nbformat.read(f / name, as_version=4) for f in (tmp_path, HOMEWORK))
        assert stored == fresh, "Run: python notebooks/homework/release.py"

    used = tmp_path / NAMES["hw1"]
    used.write_bytes(used.read_bytes().replace(b"Double-click here", b"My answer"))
    before = used.read_bytes()
    with pytest.raises(SystemExit, match="Somebody has typed"):
        release(tmp_path)
    assert used.read_bytes() == before


@each_assignment
def test_student_copies_leak_nothing(hw):
    student = cells_of(hw, ".")
    text = "\n".join(cell.source for cell in student.values())
    assert not re.search("SOLUTION|HIDDEN TESTS|_hidden|nbgrader", text)
    assert not any(cell.get("outputs") for cell in student.values())
    for name, cell in cells_of(hw).items():
        if not cell.metadata.nbgrader.solution:
            continue
        secret = cell.source.partition("# BEGIN SOLUTION")[2] or cell.source
        lines = [line.strip() for line in secret.splitlines() if len(line.strip()) > 20]
        assert lines and not [line for line in lines if line in text and "import" not in line], name


@each_assignment
def test_the_printed_points_are_the_graded_points(hw):
    cells = cells_of(hw)
    text = "\n".join(cell.source for cell in cells_of(hw, ".").values())
    points = {n: c.metadata.nbgrader.points for n, c in cells.items() if c.metadata.nbgrader.grade}
    printed = {}
    for question in text.split("### Question ")[1:]:
        number, stated = re.match(r"(\d+)\..*, ([\d +]+) points\)", question).groups()
        printed[number] = sum(map(int, stated.split("+")))
        assert printed[number] == sum(v for n, v in points.items() if n.strip("qab") == number)
        if f"q{number}" in points.keys() - autograded(hw):
            rubric = re.findall(r"\*\((\d+) points\)\*", question)
            assert sum(map(int, rubric)) == printed[number]
            assert rubric == re.findall(r"\([a-d]\) (\d+) points", cells[f"q{number}"].source)
    for numbers, total in re.findall(r"\| [A-E]\. .*? \|(.*)\| (\d+) \|", text):
        assert sum(printed[n] for n in re.findall(r"\d+", numbers)) == int(total)
    assert sum(printed.values()) == sum(points.values()) == 100
    assert f"**{sum(points[name] for name in autograded(hw))} points**" in text


@each_assignment
@pytest.mark.parametrize("student_id", ["example", " AB007 ", 20260042])
def test_the_solutions_pass_for_any_student(hw, student_id, monkeypatch):
    monkeypatch.setenv("HOMEWORK_STUDENT_ID", str(student_id))
    failed, printed = run(hw, {"student_id": f"STUDENT_ID = {student_id!r}"})
    assert not failed
    assert all(printed[name].startswith("The form is right") for name in autograded(hw))


@each_assignment
def test_an_untouched_copy_runs_to_the_end_and_earns_nothing(hw):
    blank = {name: c.source for name, c in cells_of(hw, ".").items() if name != "student_id"}
    failed, printed = run(hw, blank)
    assert not failed
    assert all(printed[name].startswith("Not yet") for name in autograded(hw))
    assert run(hw, {n: s for n, s in blank.items() if n.endswith("_answer")})[0] == autograded(hw)


@each_assignment
def test_one_wrong_answer_costs_only_its_own_points(hw):
    blank = cells_of(hw, ".")
    assert run(hw, {"q1_answer": blank["q1_answer"].source})[0] == {"q1"}
    assert run(hw, {"q3_answer": blank["q3_answer"].source})[0] <= {"q3", "q3a", "q3b"}


@each_assignment
def test_hidden_tests_trust_no_variable(hw):
    accident = "X = y = STUDENT_ID = birds = crabs = pairs = lh = B = list = set = print = 0\n"
    for name in sorted(autograded(hw)):
        changed = {name: accident + cells_of(hw)[name].source}
        assert name not in run(hw, changed, only=name.rstrip("ab"))[0]


def test_the_rows_of_another_student_earn_no_full_marks():
    assert run("hw1", {"student_id": "STUDENT_ID = 'a friend'"}, only="q8")[0] == {"q8"}


@pytest.mark.parametrize(
    ("hw", "question", "old", "new"),
    [
        ("hw1", "q1", "(n_1 + n_2 - 2)", "(n_1 + n_2)"),
        ("hw1", "q1", "(n_2 - 1) * males", "(n_1 - 1) * males"),
        ("hw1", "q1", "females.mean() - males.mean()", "males.mean() - females.mean()"),
        ("hw1", "q2", "midpoint + np", "midpoint - np"),
        ("hw1", "q2", "(1 - prior_1)", "0.3"),
        ("hw1", "q3", ", costs=costs", ""),
        ("hw1", "q4", 'table.loc["male"].sum()', 'table["male"].sum()'),
        ("hw1", "q6", "shift - D**2", "-shift - D**2"),
        ("hw1", "q8", "!= y", "== y"),
        ("hw1", "q10", "cost_test}", "8}"),
        ("hw2", "q1", "z.mean()", "z.groupby(y).mean().mean()"),
        ("hw2", "q2", "(n - g)", "(n - 1)"),
        ("hw2", "q2", "[: g - 1]", "[:3]"),
        ("hw2", "q2", "[: g - 1]", "[: g - 1][::-1]"),
        ("hw2", "q3", ".iloc[:, :r]", ".iloc[:, [r - 1]]"),
        ("hw2", "q5", "< 30", "> 30"),
        ("hw2", "q7", "len(rows) / len(X)", "0.25"),
        ("hw2", "q7", "np.linalg.slogdet(C)[1] + ", ""),
        ("hw2", "q8", "fit(X[fold != k], y[fold != k])", "fit(X, y)"),
        ("hw2", "q9", "unseen", "my_crabs"),
    ],
)
def test_a_typical_mistake_has_a_good_form_but_fails(hw, question, old, new):
    failed, printed = run_with(hw, question, old, new)
    assert len(failed) == 1 and failed <= autograded(hw)
    assert printed[failed.pop()].startswith("The form is right")


@pytest.mark.parametrize(
    ("hw", "question", "old", "new"),
    [
        ("hw1", "q1", "    n_1, n_2 =", "    X['sex'] = y\n    n_1, n_2 ="),
        ("hw1", "q3", "# END SOLUTION", "beach_table = beach_table.iloc[::-1, ::-1]"),
        ("hw1", "q8", "# END SOLUTION", "pair_errors = pd.Series(pair_errors).sort_values()"),
        ("hw2", "q2", "return kept", "return (-1) ** np.arange(g - 1) * kept"),
        ("hw2", "q2", "vectors.real", "(vectors + 0j)"),
        ("hw2", "q7", "return result", "return pd.Series(result).sort_values().round(4)"),
        ("hw2", "q8", ".loc[X.index]", ""),
        ("hw2", "q8", ".loc[X.index]", ".loc[X.index].to_numpy()"),
    ],
)
def test_other_right_answers_pass(hw, question, old, new):
    failed, printed = run_with(hw, question, old, new)
    assert not failed
    assert "Not yet" not in "".join(printed.values())


@pytest.mark.parametrize(
    "cheat",
    [
        "def direction(X, y): return lh.fit_lda(X, y).coefficients @ [1, -1]",
        "from lda_helpers.stats import fit_lda as f\n"
        "def other(X, y): return f(X, y).coefficients @ [1, -1]\n"
        "def direction(X, y): return other(X, y)",
        "a = lh.fit_lda(X, y).coefficients @ [1, -1]\ndef direction(X, y): return a",
        "from sklearn.covariance import empirical_covariance as cov\n"
        "def direction(X, y):\n"
        "    f, m = X[y == 'female'], X[y == 'male']\n"
        "    S = (len(f) * cov(f) + len(m) * cov(m)) / (len(X) - 2)\n"
        "    return np.linalg.solve(S, f.mean() - m.mean())",
    ],
)
def test_a_library_cannot_answer_a_question_by_hand(cheat):
    failed, printed = run("hw1", {"q1_answer": cheat}, only="q1")
    assert failed == {"q1"}
    assert cheat.startswith("a =") or "by hand" in printed["q1"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ("...", "no answer yet"),
        ("np.ones(4)", "The shape is (4,). It must be (2, 2)"),
        ("[[1, 2], [3, 4]]", "row labels must be ['female', 'male']"),
        ("pd.DataFrame(np.eye(2), ['female', 'male'])", "column labels"),
        ("lh.confusion(y, y) * np.nan", "missing"),
        ("1; del plain_table", "NameError"),
    ],
)
def test_the_visible_check_names_the_fault(answer, message):
    assert message in run("hw1", {"q3_answer": f"plain_table = {answer}"}, only="q3")[1]["q3a"]


def test_both_assignments_have_the_same_rules_and_checks():
    for name in ("rules", "tools", "hand_in"):
        assert cells_of("hw1")[name].source == cells_of("hw2")[name].source


def test_homework_1_is_well_posed_for_every_draw():
    from hw1_hidden import COSTS, MEASUREMENTS, PRIORS, adelie

    everyone = adelie()
    X, y = everyone[MEASUREMENTS], everyone["sex"]
    assert (lh.fit_lda(X, y).predict(X) != y).sum() == 9  # Question 7 relies on these two
    assert (lh.leave_one_out(X, y).predicted != y).sum() == 13
    for student_id in IDS:
        birds = lh.sample_for(student_id, everyone, "sex", 50)
        X, y = birds[MEASUREMENTS], birds["sex"]
        plain = lh.leave_one_out(X, y).posterior["female"].to_numpy()
        beach = lh.leave_one_out(X, y, priors=PRIORS).posterior["female"].to_numpy()
        needed = COSTS["male"]["female"] / (COSTS["male"]["female"] + COSTS["female"]["male"])
        assert min(abs(plain - 0.5).min(), abs(beach - needed).min()) > 1e-9  # no ties
        assert (beach > needed).sum() < (plain > 0.5).sum()  # Question 5 (b) has something to see
        for pair in combinations(MEASUREMENTS, 2):
            female = lh.leave_one_out(X[list(pair)], y).posterior["female"].to_numpy()
            assert abs(female - 0.5).min() > 1e-9
            assert ((female > 0.5) != (y == "female")).any()  # the standard error is not 0


def top_gap(scores):
    """The least gap, over all rows, between the best score and the second best."""
    return np.diff(np.sort(np.asarray(scores))[:, -2:]).min()


def test_homework_2_is_well_posed_for_every_draw():
    from hw2_hidden import MEASUREMENTS, crabs

    everyone = crabs()
    for student_id in IDS:
        rows = lh.sample_for(student_id, everyone, "group", 30)
        X, y = rows[MEASUREMENTS], rows["group"]
        fisher = lh.fit_fisher(X, y)
        centroids, scores = fisher.centroids.to_numpy(), fisher.transform(X).to_numpy()
        species, sex = abs([1, 1, -1, -1] @ centroids), abs([1, -1, 1, -1] @ centroids)
        assert species[0] > 1.5 * sex[0] and sex[1] > 1.5 * species[1]  # Question 4
        assert fisher.coefficients.at["CW", "LD1"] * fisher.coefficients.at["BD", "LD1"] < 0
        assert (np.diff(np.log(fisher.eigenvalues)) < -0.2).all()  # the axes have one order
        distances = ((scores[:, None] - centroids) ** 2).cumsum(axis=2)
        assert min(top_gap(-distances[:, :, r]) for r in range(3)) > 1e-9

        left_out, small = lh.leave_one_out(X, y), X["CL"] < 30
        wrong_sex = left_out.predicted.str[1] != y.str[1]
        assert top_gap(left_out.posterior) > 1e-9
        assert wrong_sex.sum() > (left_out.predicted.str[0] != y.str[0]).sum()  # Question 6
        assert wrong_sex[small].mean() > wrong_sex[~small].mean()
        assert lh.box_m(X, y)["p"] < 0.01  # Question 10 calls it small

        fold, unseen = y.groupby(y).cumcount() % 5, everyone.drop(rows.index)
        splits = [(rows[fold != k], rows[fold == k]) for k in range(5)]
        splits += [(lh.sample_for(student_id, rows, "group", m), unseen) for m in (8, 15, 30)]
        for train, test in splits:
            for fit in (lh.fit_lda, lh.fit_qda):  # a singular matrix raises an error here
                assert top_gap(fit(train[MEASUREMENTS], train["group"]).scores(test)) > 1e-9
