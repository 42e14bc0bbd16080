"""The assignments: their student copies, their checks and hidden tests, and every draw."""

import contextlib
import io
import os
import re
import shutil
import sys
from functools import cache
from itertools import combinations

import nbformat
import numpy as np
import pytest
from homework_support import HOMEWORK, HW1, cell, hand_in, new_course, newest_marks, solved
from support import ROOT

import lda_helpers as lh

# isort: split
from grading.assignment import Assignment, assignments
from grading.round import grade
from grading.submission import Stop
from release import release

SOURCES = assignments(HOMEWORK)
IDS = [
    f"{('', 'ab', '2026-')[number % 3]}{number // 3:03}"
    for number in range(int(os.environ.get("HOMEWORK_IDS", 30)))
]
each_assignment = pytest.mark.parametrize("hw", SOURCES)


@pytest.fixture(autouse=True)
def lecturer(monkeypatch):
    monkeypatch.syspath_prepend(HOMEWORK / "source")
    monkeypatch.setenv("HOMEWORK_STUDENT_ID", "example")


@cache
def assignment(hw):
    """By its short name, or by the path of its solved notebook."""
    return Assignment(SOURCES.get(hw, hw))


def run(hw, changes=None, only=None):
    """Run a solved notebook here, with some cells changed. Give the errors and what it printed."""
    variables, failed, printed, course = {}, {}, {}, assignment(hw)
    sections = [course.sections[0], course.section_of[only]] if only else course.sections
    for name, each in course.solved.items():
        if each.cell_type == "code" and course.section_of[name] in sections:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                try:
                    exec(re.sub(r"(?m)^%.*", "", (changes or {}).get(name, each.source)), variables)
                except Exception as error:
                    failed[name] = error
            printed[name] = output.getvalue()
    return failed, printed


def run_with(hw, question, old, new):
    """Run one question after an edit to its solution."""
    name = f"{question}_answer"
    source = assignment(hw).solved[name].source
    assert old in source
    return run(hw, {name: source.replace(old, new)}, only=name)


def test_student_copies_are_fresh_and_a_used_copy_is_never_overwritten(tmp_path):
    shutil.copytree(HOMEWORK / "source", tmp_path / "source")
    release(tmp_path)
    names = {source.name for source in SOURCES.values()}
    assert {p.name for p in HOMEWORK.glob("*.ipynb")} == names, (
        "Each needs its copy: run release.py"
    )
    for name in names:
        fresh, stored = (nbformat.read(f / name, as_version=4) for f in (tmp_path, HOMEWORK))
        assert stored == fresh, "Run: python notebooks/homework/release.py"

    used = tmp_path / HW1
    used.write_bytes(used.read_bytes().replace(b"Double-click here", b"My answer"))
    before = used.read_bytes()
    with pytest.raises(Stop, match="Somebody has typed"):
        release(tmp_path)
    assert used.read_bytes() == before


@each_assignment
def test_student_copies_leak_nothing(hw):
    student = assignment(hw).handed_out
    text = "\n".join(each.source for each in student.values())
    assert not re.search("SOLUTION|HIDDEN TESTS|_hidden|nbgrader", text)
    assert not any(each.get("outputs") for each in student.values())
    for name, each in assignment(hw).solved.items():
        if each.metadata.nbgrader.solution:
            regions = re.findall(r"(?s)BEGIN SOLUTION(.*?)END SOLUTION", each.source)
            secret = map(str.strip, "\n".join(regions or [each.source]).splitlines())
            lines = [line for line in secret if len(line) > 20 and "import" not in line]
            assert student[name].source != each.source, name
            assert not [line for line in lines if line in text], name


@each_assignment
def test_the_printed_points_are_the_graded_points(hw):
    """Wherever they are: in a heading, a question's parts, a rubric or the first table."""
    course, by_number = assignment(hw), {}
    for section in filter(lambda section: section.graded, course.sections):
        points = course.points(section.graded)
        if number := re.match(r"Question (\d+)", section.title):
            by_number[number[1]] = points
        for stated in re.findall(r"(\d[\d. +]*) points?\)", section.title):
            assert sum(map(float, stated.split("+"))) == points, section.title
        parts = re.findall(r"\*\(([\d.]+) points?\)\*", "".join(c.source for c in section.cells))
        rubric = re.findall(r"\([a-z]\) ([\d.]+) points?", course.model_answer(section.graded[0]))
        assert not parts or sum(map(float, parts)) == points, section.title
        assert not (parts and rubric) or parts == rubric, section.title

    table, advice = course.student_copy.cells[0].source, "Correct the table in the first cell."
    rows = re.findall(r"\| [A-Z]\. .*? \|(.*)\| ([\d.]+) \|", table)
    for numbers, total in rows:
        assert sum(by_number.get(n, 0) for n in re.findall(r"\d+", numbers)) == float(total), advice
    code, written = course.points(course.tests), course.points(course.written)
    assert not rows or sum(float(total) for _, total in rows) == code + written, advice
    for totals in re.findall(r"\| \*\*Total.*", table):
        stated = [float(number) for number in re.findall(r"[\d.]+", totals)]
        assert stated[-1] == code + written and set(stated[:-1]) <= {code, written}, advice


@each_assignment
@pytest.mark.parametrize("student_id", ["example", " AB007 ", 20260042])
def test_the_solutions_pass_for_any_student(hw, student_id, monkeypatch):
    monkeypatch.setenv("HOMEWORK_STUDENT_ID", str(student_id))
    failed, printed = run(hw, {"student_id": f"STUDENT_ID = {student_id!r}"})
    assert not failed
    assert all(printed[name].startswith("The form is right") for name in form_checks(hw))


def form_checks(hw):
    return [name for name in assignment(hw).tests if "check_form(" in blank_cells(hw)[name]]


def blank_cells(hw):
    return {n: each.source for n, each in assignment(hw).handed_out.items() if n != "student_id"}


@each_assignment
def test_an_untouched_copy_runs_to_the_end_and_earns_nothing(hw):
    failed, printed = run(hw, blank_cells(hw))
    assert not failed
    assert all(printed[name].startswith("Not yet") for name in form_checks(hw))
    answers = {n: text for n, text in blank_cells(hw).items() if n not in assignment(hw).tests}
    assert list(run(hw, answers)[0]) == assignment(hw).tests


@pytest.mark.parametrize("hw", ["hw1", "hw2"])
def test_one_wrong_answer_costs_only_its_own_points(hw):
    blank = blank_cells(hw)
    assert set(run(hw, {"q1_answer": blank["q1_answer"]})[0]) == {"q1"}
    assert set(run(hw, {"q3_answer": blank["q3_answer"]})[0]) <= {"q3", "q3a", "q3b"}


@each_assignment
def test_hidden_tests_trust_no_variable(hw):
    accident = "X = y = STUDENT_ID = birds = crabs = pairs = lh = B = list = set = print = 0\n"
    for name in assignment(hw).tests:
        source = assignment(hw).solved[name].source
        changed = source.replace("# BEGIN HIDDEN TESTS", accident.strip())
        assert name not in run(hw, {name: changed}, only=name)[0]


def test_the_rows_of_another_student_earn_no_full_marks():
    assert set(run("hw1", {"student_id": "STUDENT_ID = 'a friend'"}, only="q8")[0]) == {"q8"}


@pytest.mark.parametrize(
    ("hw", "question", "old", "new", "reason"),
    [
        ("hw1", "q1", "(n_1 + n_2 - 2)", "(n_1 + n_2)", "The divisor of S"),
        ("hw1", "q1", "(n_2 - 1) * males", "(n_1 - 1) * males", "differs from ours"),
        ("hw1", "q1", "len(females), len(males)", "50, 50", "simple average"),
        ("hw1", "q1", "solve(S,", "solve(X.cov(),", "all the birds together"),
        ("hw1", "q1", "np.linalg.solve(", "np.dot(", "inverse"),
        ("hw1", "q1", "direction(X, y)", "direction(A, b)", "your own birds"),
        ("hw1", "q1", "females.mean() - males.mean()", "males.mean() - females.mean()", "sign"),
        ("hw1", "q1", "X[y == ", "X[y.loc[birds.index] == ", "stopped with KeyError"),
        ("hw1", "q2", "midpoint + np", "midpoint - np", "wrong sign"),
        ("hw1", "q2", "(1 - prior_1)", "0.3", "You wrote 0.3"),
        ("hw1", "q2", "cost_21, cost_12)", "cost_12, cost_21)", "costs are swapped"),
        ("hw1", "q2", "np.log", "np.log10", "natural logarithm"),
        ("hw1", "q2", "midpoint + np", "midpoint + 7 + np", "differs from ours"),
        ("hw1", "q3", ", costs=costs", "", "costs seem to be missing"),
        ("hw1", "q3", "# END SOLUTION", "beach_table = beach_table.T", "transposed"),
        ("hw1", "q4", '.loc["female"].sum()', '["female"].sum()', "differs from ours"),
        ("hw1", "q4", '"] / table.loc[', '"] / table[', "column totals"),
        ("hw1", "q6", "shift - D**2", "-shift - D**2", "Sketch both"),
        ("hw1", "q6", "1 - norm", "norm", "males' curve"),
        ("hw1", "q6", ") / D)", ") / D**2)", "variance"),
        ("hw1", "q8", "!= y", "== y", "right predictions"),
        ("hw1", "q10", "cost_test}", "8}", "You wrote 8"),
        ("hw1", "q10", "min(", "max(", "highest"),
        ("hw2", "q1", "z.mean()", "z.groupby(y).mean().mean()", "mean of the group means"),
        ("hw2", "q2", "(n - g)", "(n - 1)", "You used n - 1"),
        ("hw2", "q2", "return kept /", "return -kept + 0 /", "length 1"),
        ("hw2", "q2", "[: g - 1]", "[:3]", "for any g"),
        ("hw2", "q2", "[: g - 1]", "[: g - 1][::-1]", "wrong order"),
        ("hw2", "q3", ".iloc[:, :r]", ".iloc[:, [r - 1]]", "axis r alone"),
        ("hw2", "q5", "< 30", "> 30", "Small and large"),
        ("hw2", "q7", "len(rows) / len(X)", "0.25", "equal priors"),
        ("hw2", "q7", "np.linalg.slogdet(C)[1] + ", "", "determinant"),
        ("hw2", "q7", "-spread / 2", "-spread", "factor 1/2"),
        ("hw2", "q8", "fit(X[fold != k], y[fold != k])", "fit(X, y)", "has seen the crabs"),
        ("hw2", "q8", ".loc[X.index]", ".to_numpy()", "order of the rows"),
        ("hw2", "q9", "unseen", "my_crabs", "your own crabs"),
    ],
)
def test_a_usual_mistake_has_a_good_form_but_fails_with_its_reason(hw, question, old, new, reason):
    failed, printed = run_with(hw, question, old, new)
    ((name, error),) = failed.items()
    assert printed[name].startswith("The form is right")
    assert type(error).__name__ == "Mistake" and reason in str(error) and " Or: " not in str(error)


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
    assert set(failed) == {"q1"}
    assert cheat.startswith("a =") or all("by hand" in str(x["q1"]) for x in (printed, failed))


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
    assert message in run("hw1", {"q3_answer": f"plain_table = {answer}"}, only="q3a")[1]["q3a"]


def test_both_assignments_have_the_same_rules_and_checks():
    for name in ("rules", "tools", "hand_in"):
        assert assignment("hw1").solved[name].source == assignment("hw2").solved[name].source


def added(kind, name, source, **settings):
    """A new cell, as JupyterLab's Create Assignment panel labels it."""
    new = getattr(nbformat.v4, f"new_{kind}_cell")(source.strip())
    flags = {"grade": False, "solution": False, "locked": "solution" not in settings, "task": False}
    new.metadata.nbgrader = {"grade_id": name, "schema_version": 3, **flags, **settings}
    return new


@pytest.mark.parametrize(("hw", "name"), [("hw1", HW1), ("hw9", "hw9_anything.ipynb")])
def test_the_manuals_example_gives_a_working_assignment(hw, name, tmp_path, monkeypatch):
    manual = (ROOT / "docs" / "homework.md").read_text("utf-8").replace("hw1_hid", f"{hw}_hid")
    text, answer, check, hidden = re.findall(r"(?s)```(?:markdown|python)\n(.*?)```", manual)
    source = new_course(tmp_path) / "source"
    notebook = nbformat.read(source / HW1, as_version=4)
    title = cell(notebook, "title")
    if hw == "hw1":
        title.source = "# Homework 1\n\n| **Total** | **70 points** | **35 points** | **105** |"
    else:
        notebook.cells[5:-1], title.source = [], "# A new homework"
    notebook.cells[-1:-1] = [
        added("markdown", "q11_text", text),
        added("code", "q11_answer", answer, solution=True),
        added("code", "q11", check, grade=True, points=5),
    ]
    nbformat.write(notebook, source / name)
    tests = (source / "hw1_hidden.py").read_text("utf-8")
    (source / f"{hw}_hidden.py").write_text(f"{tests}\n\n{hidden}", "utf-8")
    release(tmp_path)

    monkeypatch.syspath_prepend(source)
    monkeypatch.setitem(sys.modules, f"{hw}_hidden", None)  # so that the test's end restores it
    del sys.modules[f"{hw}_hidden"]
    test_student_copies_leak_nothing(source / name)
    test_the_printed_points_are_the_graded_points(source / name)
    test_the_solutions_pass_for_any_student(source / name, "ab1", monkeypatch)
    test_an_untouched_copy_runs_to_the_end_and_earns_nothing(source / name)
    if hw != "hw1":
        test_hidden_tests_trust_no_variable(source / name)
        work = solved(tmp_path, "ab1", name, q11_answer=("np.sqrt", ""))
        hand_in(tmp_path / "submissions" / hw / "ab1.ipynb", work)
        grade(tmp_path, hw)
        assert [newest_marks(tmp_path, hw)["ab1"][key] for key in ("total", "out_of")] == ["0", "5"]
        assert "This is D squared." in (tmp_path / "feedback" / hw / "ab1.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("new", "message"),
    [
        (nbformat.v4.new_code_cell("1"), "has no nbgrader type"),
        (added("code", "q1", "1"), "Several cells .* have the ID q1"),
        (added("code", "x", "# BEGIN SOLUTION\n1\n# END SOLUTION"), "non-solution cell"),
        (added("code", "x", "# BEGIN HIDDEN TESTS\n1"), "No end hidden tests"),
        (added("code", "x", "f(\n# BEGIN SOLUTION\n1)\n# END SOLUTION", solution=True), "syntax"),
    ],
)
def test_a_faulty_source_is_refused_with_its_reason(tmp_path, new, message):
    notebook = nbformat.read(SOURCES["hw1"], as_version=4)
    notebook.cells.append(new)
    hand_in(tmp_path / "source" / HW1, notebook)
    with pytest.raises(Stop, match=message):
        release(tmp_path)
    assert not (tmp_path / HW1).exists()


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
