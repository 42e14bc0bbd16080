"""What the grader finds in a handed-in notebook, before any of it runs."""

import json

import pytest
from homework_support import HW1, HW2, cell, hand_in, insert_after, new_course, solved
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

# isort: split
from grading.assignment import TEXT_STUB, Assignment
from grading.collect import collect, misplaced_code
from grading.inbox import check_ids, find_submissions
from grading.rows import rows_of
from grading.submission import CannotMark


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return new_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def hw1(course):
    return Assignment(course / "source" / HW1)


@pytest.fixture
def collected(hw1, tmp_path):
    def collected(files):
        for name, notebook in files.items():
            hand_in(tmp_path / name, notebook)
        submissions, _ = find_submissions(tmp_path)
        for submission in submissions:
            collect(submission, hw1)
        check_ids(submissions, tmp_path, [])
        return submissions[0], {row.question: row for row in rows_of(submissions, hw1)}

    return collected


def without(notebook, name):
    notebook.cells.remove(cell(notebook, name))
    return notebook


def stripped(notebook, new_ids=True):
    for number, each in enumerate(notebook.cells):
        each.metadata, each.id = {}, f"new-{number}" if new_ids else each.id
    return notebook


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (lambda c: {"a.ipynb": solved(c, "a"), "A/new.ipynb": solved(c, "a")}, "Found 2"),
        (lambda c: {"a/hw.pdf": solved(c, "a")}, "Found 0"),
        (lambda c: {"a.ipynb": solved(c, "a", HW2)}, "not the assignment's"),
        (lambda c: {"a.ipynb": stripped(solved(c, "a", HW2), False)}, "not the assignment's"),
        (lambda c: {"a.ipynb": without(solved(c, "a"), "q4_answer")}, "Missing cells: q4_answer"),
        (lambda c: {"a.ipynb": solved(c, "...")}, "does not say STUDENT_ID"),
        (lambda c: {"a.ipynb": solved(c, "a", student_id="STUDENT_ID = 007")}, "does not say"),
        (lambda c: {"a.ipynb": solved(c, "a", q5="x" * 20_000_000)}, "larger than 20 MB"),
    ],
)
def test_a_refusal_names_the_reason(course, collected, files, reason):
    with pytest.raises(CannotMark, match=reason):
        collected(files(course))


def test_only_notebooks_and_folders_are_students(tmp_path):
    system = ["desktop.ini", "Thumbs.db", "~$list.xlsx", "__MACOSX/a.ipynb", "b/.hidden/b.ipynb"]
    for name in [*system, "a.IPYNB", "b/hw.ipynb", "b/photo.jpg", "c.pdf", "class list.xlsx"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    submissions, others = find_submissions(tmp_path)
    assert {s.name: s.file_names() for s in submissions} == {"a": "a.IPYNB", "b": "b/hw.ipynb"}
    assert others == ["b/photo.jpg", "c.pdf", "class list.xlsx"]


@pytest.mark.parametrize(
    ("typed", "name", "fits"),
    [
        ("21/477/PA", "21_477_pa", True),
        ("21/477/PA", "21-477-PA", True),
        ("21/477/PA", "21477PA", True),
        ('a:b*c?"d', "a_b_c_d", True),
        ("21/477/PA", "21_478_PA", False),
        ("21/477/PA", "210477_PA", False),
        ("a.b", "a_b", False),
    ],
)
def test_an_id_may_have_signs_that_a_file_name_cannot(course, collected, typed, name, fits):
    submission, _ = collected({f"{name}.ipynb": solved(course, typed)})
    assert (submission.student_id, not submission.problem) == (typed if fits else name, fits)


def test_two_spellings_of_one_id_are_not_two_students(course, collected):
    submission, rows = collected(
        {name: solved(course, "1/2") for name in ("1_2.ipynb", "1-2.ipynb")}
    )
    assert "Several files" in submission.problem and not rows


@pytest.mark.parametrize("new", [new_markdown_cell, new_code_cell, new_raw_cell])
@pytest.mark.parametrize("after", ["q7_text", "q7_parts", "q7", "q6", "hand_in"])
def test_an_answer_in_a_new_cell_reaches_the_marker(course, collected, new, after):
    notebook = insert_after(solved(course, 42, q7=TEXT_STUB), after, new("My answer."))
    assert collected({"42/hw.ipynb": notebook})[1]["q7"].text == "My answer."


@pytest.mark.parametrize("name", ["q7_text", "q7_numbers", "q7_parts", "q8_text"])
def test_an_answer_in_a_read_only_cell_reaches_the_marker(course, collected, name):
    notebook = solved(course, "a", q7="")
    cell(notebook, name).source += "\n\nMy answer."
    submission, rows = collected({"a.ipynb": notebook})
    assert rows["q7"].text == "My answer."
    assert submission.notes == [f"Typed in read-only cells: {name}."]


def test_a_new_cell_at_the_top_is_named_but_is_no_answer(course, collected):
    notebook = insert_after(solved(course, "a", q7=""), "title", new_markdown_cell("Class B"))
    submission, rows = collected({"a.ipynb": notebook})
    assert list(rows) == ["q5", "q9"]
    assert submission.notes == ["No written answer to q7.", "There are new cells below title."]


def test_a_first_format_key_counts_a_question_that_lost_its_metadata(course, collected):
    notebook = solved(course, "a", q9="Mine.")
    question = cell(notebook, "q9_text")
    question.metadata = {}
    row = collected({"a.ipynb": notebook})[1]["q9"]
    assert (row.text, row.answer.first_format_text) == ("Mine.", f"{question.source}\n\nMine.")


@pytest.mark.parametrize("after", ["data", "q1_text", "q1", "q7"])
def test_code_in_the_wrong_place_is_found_by_its_name(course, collected, hw1, after):
    code = "def direction(X, y):\n    return 1"
    notebook = insert_after(solved(course, "a"), after, new_markdown_cell(code))
    insert_after(notebook, after, new_code_cell("a = direction(X, y)"))
    submission, _ = collected({"a.ipynb": notebook})
    assert [found.typed for found in misplaced_code("q1", submission, hw1)] == [code]


def test_pictures_are_kept_or_named(course, collected):
    colab = "![](data:image/jpeg;base64," + "QUJD" * 20_000 + ") So I choose LDA."
    notebook = solved(course, "a", q5=TEXT_STUB, q7=colab, q9="![](C:/my photo.jpg)")
    cell(notebook, "q5").attachments = {"a.png": {"image/png": "QUJD"}}
    submission, rows = collected({"a.ipynb": notebook})
    pictures = [rows[question].answer.cells[0].pictures[0].picture for question in rows]
    assert pictures == ["data:image/png;base64,QUJD", colab[4:].split(")")[0], ""]
    assert rows["q7"].text.endswith("So I choose LDA.") and len(rows["q7"].text) < 100
    assert "'C:/my photo.jpg' cannot be shown" in rows["q9"].text
    assert submission.notes == ["Ask for a picture that is not in the file: q9."]


@pytest.mark.parametrize("new_ids", [False, True])
@pytest.mark.parametrize("lost", [["q1_answer"], ["q5"], ["student_id"], ["q3a", "q3b"], None])
def test_cells_that_lost_their_metadata_are_recognised(course, collected, hw1, lost, new_ids):
    notebook = solved(course, "a")
    for name in ("q1_text", "q5_text", "rules"):
        insert_after(notebook, name, new_code_cell("1 + 1"))
    names = [each.metadata.get("nbgrader", {}).get("grade_id", "") for each in notebook.cells]
    for name, each in zip(names, notebook.cells, strict=True):
        if lost is None or name in lost:
            each.metadata, each.id = {}, f"new-{each.id}" if new_ids else each.id
    submission, _ = collected({"a.ipynb": notebook})
    assert [each.name for each in submission.cells] == names and not submission.notes


def test_a_deleted_test_is_put_back(course, collected, hw1):
    submission, _ = collected({"a.ipynb": without(without(solved(course, "a"), "q4"), "tools")})
    assert [each.name for each in submission.cells] == list(hw1.handed_out)
    assert submission.notes == ["Missing cells, put back: tools, q4."]


def test_odd_characters_do_no_harm(course, collected, tmp_path):
    text = json.dumps(solved(course, "a", q5="half an emoji \ud83d"))
    (tmp_path / "a.ipynb").write_text(text, encoding="utf-8-sig")
    assert collected({})[1]["q5"].text == "half an emoji ?"
