"""Whole rounds with real kernels: collect, autograde, mark, export and give feedback."""

import base64
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import datetime
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from homework_support import (
    HOMEWORK,
    HW1,
    cell,
    contents,
    hand_in,
    insert_after,
    new_course,
    newest_marks,
    read_csv,
    save,
    sheet_rows,
    solved,
    sort_columns,
)
from nbformat.v4 import new_code_cell, new_output

# isort: split
from grading.assignment import Assignment
from grading.export import _as_text
from grading.round import grade
from grading.running import Runner
from grading.submission import CannotMark, Stop

FORMULA = "=1+1"
SLASHES = "21/477123/PA/20654"
STRAY = "äb 7 [2]"
HTML = '</div></pre><script>alert(1)</script><img src="x" onerror="alert(2)">'
PHOTO = base64.b64encode(b"a photo of working on paper").decode()
COMMAND = [sys.executable, HOMEWORK / "grade.py", "hw1", "--folder"]


@pytest.fixture(scope="module")
def first_round(tmp_path_factory):
    folder = new_course(tmp_path_factory.mktemp("round") / "Stat für all [2026]")
    inbox = folder / "submissions" / "hw1"

    noisy = ("rate_21 =", "np.log(0); rate_21 =")
    right = solved(folder, "00123", q4_answer=noisy, q9=FORMULA)
    for name in ("q1_answer", "q1", "q5"):
        insert_after(right, name, deepcopy(cell(right, name)))
    hand_in(inbox / "00123.ipynb", insert_after(right, "data", new_code_cell("%cd ..")))

    wrong = {"q1_answer": "def direction(X, y:", "q2_answer": ("midpoint + np", "midpoint - np")}
    wrong["q4_answer"] = ("    rate_21 =", "    print(table)\n    table['x']\n    rate_21 =")
    partly = solved(folder, SLASHES, **wrong, q1="pass", q7="", q9=HTML)
    cell(partly, "q5").attachments = {"a.png": {"image/png": PHOTO}}
    own = new_code_cell("print('my cost', 6 * 7)")
    own.outputs = [new_output("display_data", {"text/html": f"<b>saved</b>{HTML}"})]
    hand_in(inbox / "21_477123_PA_20654.ipynb", insert_after(partly, "q5_text", own))

    no_import = ("    from scipy.stats import norm\n", "")
    in_tools = ("import sys\n", "import sys\nfrom scipy.stats import norm\n")
    stray = solved(
        folder,
        f" {STRAY.upper()} ",
        q6_answer=no_import,
        tools=in_tools,
        q2_answer=wrong["q2_answer"],
    )
    insert_after(stray, "q8_pairs", new_code_cell(cell(stray, "q8_answer").source))
    cell(stray, "q8_answer").source = "pair_errors = ...\n# YOUR CODE HERE"
    hand_in(inbox / STRAY / "hw (1).ipynb", stray)

    shutil.copyfile(folder / HW1, inbox / "blank.ipynb")
    hand_in(inbox / "cd45.ipynb", solved(folder, "cd54"))
    hand_in(inbox / "copier.ipynb", solved(folder, "00123"))
    for name in (f"{FORMULA}.ipynb", "desktop.ini", "class list.xlsx"):
        (inbox / name).write_text("<html>", encoding="utf-8")

    before = contents(inbox)
    # No .venv on PATH, and a console that has only ASCII.
    plain = {**os.environ, "PATH": os.defpath, "PYTHONIOENCODING": "ascii"}
    result = subprocess.run([*COMMAND, folder], capture_output=True, encoding="ascii", env=plain)
    assert (result.returncode, result.stderr) == (0, "")
    assert contents(inbox) == before
    return folder, result.stdout, newest_marks(folder)


@pytest.fixture
def folder(first_round, tmp_path):
    return shutil.copytree(first_round[0], tmp_path / "again")


def page(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def marker_page(folder, *row):
    return page(folder / "marks" / "hw1" / sheet_rows(folder)[row]["student_id"].hyperlink.target)


@pytest.mark.parametrize(
    ("student_id", "points", "notes"),
    [
        ("00123", "65", "Duplicated cells, all copies used: q1_answer, q1, q5."),
        (SLASHES, "35", "No written answer to q7. Typed in read-only cells: q1."),
    ],
)
def test_autograded_points_are_right_and_the_total_waits(first_round, student_id, points, notes):
    row = first_round[2][student_id]
    assert (row["autograded"], row["out_of"]) == (points, "100") and row["notes"].startswith(notes)
    assert row["status"] == "written answers wait"
    assert row["total"] == row["written"] == row["q5"] == ""


def test_a_blank_notebook_gets_a_zero_that_says_why(first_round):
    row = first_round[2]["blank"]
    assert (row["total"], row["notes"]) == ("0", "Blank: no question was answered.")


@pytest.mark.parametrize(
    ("student_id", "reason"),
    [
        ("copier", "another ID: '00123', which is another student's."),
        ("cd45", "another ID: 'cd54'."),
        (f"'{FORMULA}", "cannot be read"),
    ],
)
def test_what_cannot_be_marked_is_named_and_has_no_mark(first_round, student_id, reason):
    folder, report, marks = first_round
    row = marks[student_id]
    assert row["status"] == "not marked" and reason in row["notes"]
    assert row["total"] == row["autograded"] == row["written"] == row["q1"] == ""
    assert student_id.strip("'") + ": NOT MARKED" in report
    assert not (folder / "feedback" / "hw1" / f"{student_id}.html").exists()


def test_the_report_names_other_files_waiting_answers_and_common_mistakes(first_round):
    _, report, marks = first_round
    assert len(marks) == 7 and "not read: class list.xlsx\n" in report
    assert "Still waiting for points: 10 answers, in written_001.xlsx." in report
    worst = report.split("missed these most:\n")[1].splitlines()
    assert worst[0] == "  q2: 2 of 3 lost points; mean 3.3 of 10."
    assert "Commonest (2): The logarithm has the wrong sign." in worst[1]


def test_code_outside_the_answer_cell_reaches_the_marker(first_round):
    folder, _, marks = first_round
    rows = sheet_rows(folder)
    assert [q for who, q in rows if who == STRAY] == ["q5", "q6", "q7", "q8", "q9"]
    for question, code, points in [("q6", "import norm", 10), ("q8", "leave_one_out", 5)]:
        assert code in rows[STRAY, question]["answer"].value
        assert f"the test gives {points}." in rows[STRAY, question]["model_answer"].value
        assert marks[STRAY][question] == ""


def test_one_click_shows_the_marker_pictures_and_outputs(first_round):
    work = marker_page(first_round[0], SLASHES, "q5")
    assert SLASHES in work.h1.text and "Question 5" in work.h1.text
    assert [img["src"] for img in work.find_all("img")] == [f"data:image/png;base64,{PHOTO}"]
    assert all(text in work.text for text in ("my cost 42", "saved", "leave-one-out errors"))


def test_feedback_gives_the_answer_and_the_reason(first_round):
    html = (first_round[0] / "feedback" / "hw1" / "21_477123_PA_20654.html").read_text("utf-8")
    parts = [BeautifulSoup(part, "html.parser").text for part in html.split("</h2>")]
    first, second, _, fourth, fifth = parts[1:6]
    assert "0 of 10 points. Your cell stopped with SyntaxError" in first
    assert "The logarithm has the wrong sign" in second and "midpoint - np.log" in second
    assert "stopped with KeyError" in fourth and "The line is: table['x']" in fourth
    assert "71" not in fourth  # the student printed the hidden test's table
    assert "Not marked yet" in fifth and f"What {SLASHES} thinks of q5." in fifth


def test_pages_leak_nothing(first_round):
    folder = first_round[0]
    assignment = Assignment(folder / "source" / HW1)
    secrets = [assignment.model_answer(question)[:60] for question in assignment.written]
    secrets += ["hw1_hidden", "HIDDEN", "SOLUTION", "by_hand(", "same(", folder.name, "cd54"]
    pages = [*folder.glob("feedback/hw1/*"), *folder.glob("gradebook/hw1/pages/*")]
    assert len(pages) == 4 + 10
    for found in map(page, pages):
        others = [who for who in ("00123", SLASHES, STRAY) if who not in found.title.text]
        assert len(others) >= 2 and not [s for s in secrets + others if s in found.text]
    blank = page(folder / "feedback" / "hw1" / "blank.html").text
    assert "Total: 0 of 100" in blank and "np.linalg.solve" not in blank


def test_students_text_stays_text(first_round):
    folder, _, marks = first_round
    assert marks["00123"]["file"] == "00123.ipynb"  # Excel cannot drop these zeros
    assert _as_text("@a;=1;b\t -2") == "'@a;'=1;b\t' -2"
    cells = [c for row in sheet_rows(folder).values() for c in row.values()]
    found = [c for c in cells if c.value in (FORMULA, "00123")]
    assert len(found) == 4 and {c.data_type for c in found} == {"s"}
    feedback = page(folder / "feedback" / "hw1" / "21_477123_PA_20654.html")
    for shown in (feedback, marker_page(folder, SLASHES, "q9")):
        assert HTML in shown.text and not shown.select("script, [onerror], iframe")


def test_marks_add_up_and_survive_a_new_version(folder, capsys):
    rows = sheet_rows(folder)
    for (who, _), row in rows.items():
        row["points"].value = " 2,5" if who == SLASHES else row["out_of"].value
    rows["00123", "q7"]["points"].value = "7"
    rows["00123", "q7"]["comment_to_student"].value = f"Say why. {HTML}"
    sort_columns(rows, list(rows["00123", "q7"]))  # whole rows
    save(rows, folder)
    with (folder / "marks" / "hw1" / "marks_001.csv").open("a", encoding="utf-8") as file:
        file.write("typed by the lecturer,50\n")
    grade(folder, "hw1")
    totals = [newest_marks(folder)[who]["total"] for who in ("00123", SLASHES, STRAY)]
    assert totals == ["97", "40", "90"] and "No answer waits" in capsys.readouterr().out
    feedback = page(folder / "feedback" / "hw1" / "00123.html")
    assert "Total: 97 of 100" in feedback.text and f"Say why. {HTML}" in feedback.text

    notebook = folder / "submissions" / "hw1" / "21_477123_PA_20654.ipynb"
    notebook.write_bytes(notebook.read_bytes().replace(PHOTO.encode(), b"AAAA"))  # a new photo
    (folder / "submissions" / "hw1" / "00123.ipynb").write_bytes(b"damaged")
    before = contents(folder / "marks")
    grade(folder, "hw1")
    assert before.items() <= contents(folder / "marks").items()
    assert [newest_marks(folder)[SLASHES][column] for column in ("q5", "q9")] == ["", "2.5"]
    assert list(sheet_rows(folder, 2)) == [(SLASHES, "q5")]
    assert not (folder / "feedback" / "hw1" / "00123.html").exists()


@pytest.mark.parametrize("columns", [slice(0, 4), slice(0, 1), slice(2, 4), slice(7, 8)])
def test_a_sort_of_some_columns_is_refused_by_name(folder, columns):
    rows = sheet_rows(folder)
    sort_columns(rows, list(rows["00123", "q5"])[columns])
    save(rows, folder)
    with pytest.raises(Stop, match=r"does not match.*\n  row 2 \(.+, q\d\)"):
        grade(folder, "hw1")


def test_the_advice_after_such_a_sort_works(folder):
    rows = sheet_rows(folder)
    sort_columns(rows, ["student_id", "question", "answer", "points"])
    for row in rows.values():
        row["points"].value = {"00123": 10, SLASHES: 2}.get(row["student_id"].value, 1)
        row["key"].value = None
    save(rows, folder)
    grade(folder, "hw1")
    assert [newest_marks(folder)[who]["written"] for who in ("00123", SLASHES)] == ["30", "4"]
    assert not (folder / "marks" / "hw1" / "written_002.xlsx").exists()


def test_a_marker_may_remove_the_ids(folder):
    rows = sheet_rows(folder)
    rows["00123", "q5"]["points"].value = 9
    rows["00123", "q5"]["points"].parent["A1"] = "a column of my own"
    save(rows, folder)
    grade(folder, "hw1")
    assert newest_marks(folder)["00123"]["q5"] == "9"


@pytest.mark.parametrize("points", [16, -1, "good", True, "nan", datetime(2026, 10, 7)])
def test_an_impossible_mark_is_refused_by_row(folder, points):
    rows = sheet_rows(folder)
    rows["00123", "q5"]["points"].value = points
    save(rows, folder)
    with pytest.raises(Stop, match=r"row 2 \(00123, q5\): type a number from 0 to 15"):
        grade(folder, "hw1")


def test_a_sheet_under_another_name_is_named_and_the_advice_works(folder, capsys):
    rows, marks = sheet_rows(folder), folder / "marks" / "hw1"
    rows["00123", "q5"]["points"].value = 9
    save(rows, folder, "Copy of written_001.xlsx")
    (marks / "~$written_001.xlsx").touch()
    grade(folder, "hw1")
    report = capsys.readouterr().out
    assert "NOT READ: Copy of written_001.xlsx" in report and "points: 10 answers" in report
    assert "written_001.xlsx seems to be open" in report
    (marks / "Copy of written_001.xlsx").rename(marks / "written_copy.xlsx")
    grade(folder, "hw1")
    assert newest_marks(folder)["00123"]["q5"] == "9"
    rows["00123", "q5"]["points"].value = 8
    save(rows, folder)
    with pytest.raises(Stop, match="another row or sheet gives 8"):
        grade(folder, "hw1")


def test_an_accepted_id_keeps_its_rows_in_later_runs(folder):
    with pytest.raises(Stop, match="'cd54' is not one notebook"):
        grade(folder, "hw1", accept=["cd54"])
    grade(folder, "hw1", accept=["CD45"])
    grade(folder, "hw1")
    row = newest_marks(folder)["cd45"]
    assert (row["autograded"], row["notes"]) == ("65", "The ID is accepted as typed: 'cd54'.")
    hand_in(folder / "submissions" / "hw1" / "cd45.ipynb", solved(folder, "00123"))
    grade(folder, "hw1")
    assert newest_marks(folder)["cd45"]["status"] == "not marked"


def test_a_dead_kernel_or_a_missing_package_is_no_zero(tmp_path):
    folder = new_course(tmp_path)
    for who, code in {"dead": "import os; os._exit(1)", "extra": "import not_here"}.items():
        notebook = solved(folder, who, student_id=f"STUDENT_ID = {who!r}\n{code}", q1_answer="")
        hand_in(folder / "submissions" / "hw1" / f"{who}.ipynb", notebook)
    grade(folder, "hw1", 60)
    marks = newest_marks(folder)
    assert "did not finish" in marks["dead"]["notes"] and "not_here" in marks["extra"]["notes"]
    assert {row["total"] + row["autograded"] for row in marks.values()} == {""}
    assert not list(folder.glob("gradebook/hw1/runs/*"))  # both are tried again


def test_an_endless_loop_is_no_zero(tmp_path):
    with pytest.raises(CannotMark, match="more than 1 seconds"):
        Runner(tmp_path, tmp_path, 1).run(["while True: pass"], "ab1")


def test_an_edited_hidden_test_takes_effect(tmp_path):
    for text in ("old", "newer"):
        (tmp_path / "hidden.py").write_text(f"print({text!r}, end='')", encoding="utf-8")
        assert Runner(tmp_path, tmp_path, 60).run(["import hidden"], "ab1")[0][0].text == text


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_stops_without_a_traceback(folder):
    hand_in(folder / "submissions" / "hw1" / "01.ipynb", solved(folder, "01"))
    before = contents(folder / "marks"), contents(folder / "gradebook")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # as in a terminal
    with subprocess.Popen([*COMMAND, folder], **pipes) as command:
        assert command.stdout.readline().startswith("00123")  # 01 is running now
        command.send_signal(signal.SIGINT)
        assert command.stderr.read().strip().startswith("Stopped.")
    assert (contents(folder / "marks"), contents(folder / "gradebook")) == before


def test_the_working_folders_are_ignored_by_git(first_round):
    made = {path.name for path in first_round[0].iterdir() if path.is_dir()} - {"source"}
    ignored = (HOMEWORK / ".gitignore").read_text(encoding="utf-8").splitlines()
    assert made and {f"/{name}/" for name in made} <= set(ignored)


def test_a_round_from_the_first_format_gives_the_same_totals(tmp_path):
    """Version 1.0.0 made every file in the archive. The IDs, answers and marks are made up."""
    folder = new_course(tmp_path)
    shutil.unpack_archive(Path(__file__).with_name("homework_v1.zip"), folder)
    before = contents(folder / "marks")
    for hw, totals in {"hw1": ["70", "0", "", "68"], "hw2": ["83.5"]}.items():
        old = read_csv(max((folder / "marks" / hw).glob("marks_*.csv")))
        grade(folder, hw)
        new = newest_marks(folder, hw)
        assert [row["total"] for row in new.values()] == totals
        assert [row | {"notes": ""} for row in new.values()] == [
            row | {"notes": ""} for row in old.values()
        ]
    assert before.items() <= contents(folder / "marks").items()
    assert "A private remark" not in str(contents(folder / "feedback"))

    # That version overlooked a photo, an import, and an answer in the question's cell.
    found = sheet_rows(folder, 3)
    assert list(found) == [("ÄB 7 [2]", question) for question in ("q5", "q6", "q9")]
    found["ÄB 7 [2]", "q6"]["points"].value = 10
    save(found, folder, "written_003.xlsx")
    grade(folder, "hw1")
    assert newest_marks(folder)["ÄB 7 [2]"]["total"] == "78"

    rows = sheet_rows(folder)
    sort_columns(dict(reversed(rows.items())), ["student_id", "question", "answer", "points"])
    save(rows, folder)
    with pytest.raises(Stop, match=r"row 2 \(00123, q5\)"):
        grade(folder, "hw1")


def test_kernels_start_one_at_a_time_and_run_side_by_side(tmp_path, monkeypatch):
    """Two that start together can pick the same port, and then a student gets no mark."""
    starting, seen, both = [], [], threading.Barrier(2, timeout=10)

    def execute(kernel, **options):
        starting.append(kernel)
        time.sleep(0.05)
        seen.append(len(starting))
        starting.remove(kernel)
        kernel.on_notebook_start()
        both.wait()

    monkeypatch.setattr("grading.running.Execute.execute", execute)
    runner = Runner(tmp_path, tmp_path, 30)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(runner.run, [["1"], ["2"]], "ab"))
    assert seen == [1, 1]
