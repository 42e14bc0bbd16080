"""Find each student's notebook, and make a copy of it that nbgrader can grade."""

import ast
from collections import Counter
from copy import deepcopy
from itertools import groupby
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_locked, is_solution

from lda_helpers.course.sampling import normalise_id

from .submission import CannotMark, Submission

MAX_MEGABYTES = 20
ID_CELL = "student_id"


def find_submissions(inbox: Path) -> list[Submission]:
    """One submission for each ID: a file called ID.ipynb, or any notebook in a folder called ID."""
    found: dict[str, Submission] = {}
    for entry in sorted(inbox.glob("[!.]*")):
        student_id = (entry.name if entry.is_dir() else entry.stem).strip()
        submission = found.setdefault(student_id.lower(), Submission(student_id, inbox))
        submission.files += [
            path
            for path in (sorted(entry.rglob("*")) if entry.is_dir() else [entry])
            if path.suffix.lower() == ".ipynb"
            and not any(part.startswith(".") for part in path.relative_to(inbox).parts)
        ]
    return list(found.values())


def collect(submission: Submission, student_copy: NotebookNode) -> NotebookNode:
    """The notebook to grade. This also fills in the submission's written answers and notes."""
    handed_out = {name_of(cell): cell for cell in student_copy.cells}
    cells = _read_cells(submission)
    _check_complete(cells, handed_out)
    cells = [_restore(cell, handed_out) for cell in cells]
    if _is_blank(cells, handed_out):
        submission.notes.append("Blank: no question was answered.")
    else:
        _check_id(cells, submission.student_id)
        submission.answers = _written_answers(cells, handed_out)
        written = [name for name, cell in handed_out.items() if is_written(cell)]
        if unanswered := [name for name in written if name not in submission.answers]:
            submission.notes.append(f"No written answer to {', '.join(unanswered)}.")
    if repeated := _unname_repeats(cells):
        submission.notes.append(f"Duplicated cells, all copies used: {', '.join(repeated)}.")
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return nbformat.v4.new_notebook(cells=cells, metadata=student_copy.metadata)


def name_of(cell: NotebookNode) -> str:
    """The cell's nbgrader ID. A cell that the student added has none."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def is_written(cell: NotebookNode) -> bool:
    """Is this an answer that a person must mark?"""
    return is_grade(cell) and is_solution(cell)


def _read_cells(submission: Submission) -> list[NotebookNode]:
    if len(submission.files) != 1:
        raise CannotMark(f"Found {len(submission.files)} .ipynb files. There must be exactly one.")
    path = submission.files[0]
    try:
        if path.stat().st_size <= MAX_MEGABYTES * 1_000_000:
            notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
            return [_bare(cell) for cell in notebook.cells]
    except Exception as error:  # nbformat raises many kinds of error on a damaged file
        raise CannotMark("The file cannot be read as a notebook. Ask for it again.") from error
    raise CannotMark(f"The file is larger than {MAX_MEGABYTES} MB. Clear its outputs.")


def _bare(cell: NotebookNode) -> NotebookNode:
    """Only the cell's text and name, without the outputs and settings that the student saved."""
    new = nbformat.v4.new_code_cell if cell.cell_type == "code" else nbformat.v4.new_markdown_cell
    text = cell.source.encode("utf-8", errors="replace").decode("utf-8")
    return new(text, metadata={"nbgrader": {"grade_id": name_of(cell)}})


def _restore(cell: NotebookNode, handed_out: dict[str, NotebookNode]) -> NotebookNode:
    """The cell as it was handed out, with the student's text if it is theirs to write in."""
    if name_of(cell) not in handed_out:
        cell.metadata = {}
        return cell
    restored = deepcopy(handed_out[name_of(cell)])
    if is_solution(restored):
        restored.source = cell.source
    return restored


def _check_complete(cells: list[NotebookNode], handed_out: dict[str, NotebookNode]) -> None:
    present = {name_of(cell) for cell in cells}
    needed = [name for name, cell in handed_out.items() if is_solution(cell) or "outputs" in cell]
    missing = [name for name in needed if name not in present]
    strange = present - {"", *handed_out}
    if len(missing) > len(needed) / 2 or (missing and strange):
        raise CannotMark("This is not the assignment's notebook, or it has lost most of its cells.")
    if missing:
        raise CannotMark(f"Missing cells: {', '.join(missing)}. Paste them from the student copy.")


def _is_untouched(cell: NotebookNode, handed_out: dict[str, NotebookNode]) -> bool:
    original = handed_out[name_of(cell)].source if name_of(cell) else ""
    return cell.source.strip() in ("", original.strip())


def _is_blank(cells: list[NotebookNode], handed_out: dict[str, NotebookNode]) -> bool:
    return all(_is_untouched(cell, handed_out) for cell in cells if name_of(cell) != ID_CELL)


def _check_id(cells: list[NotebookNode], student_id: str) -> None:
    """The notebook must draw the rows of the student who handed it in."""
    code = "\n".join(cell.source for cell in cells if name_of(cell) == ID_CELL)
    try:
        values = [
            ast.literal_eval(line.value)
            for line in ast.parse(code).body
            if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == "STUDENT_ID"
        ]
        typed = normalise_id(values[-1])
    except (SyntaxError, ValueError, TypeError, IndexError, RecursionError):
        raise CannotMark('The first code cell does not say STUDENT_ID = "the ID".') from None
    if typed != student_id.lower():
        raise CannotMark(f"The notebook has another ID: {typed[:40]!r}.")


def _written_answers(
    cells: list[NotebookNode], handed_out: dict[str, NotebookNode]
) -> dict[str, str]:
    """Each written answer, with its copies and with any new cells just above or below it."""
    answers: dict[str, str] = {}
    for _, group in groupby(cells, key=is_locked):
        neighbours = list(group)
        typed = [cell.source for cell in neighbours if not _is_untouched(cell, handed_out)]
        for name in {name_of(cell) for cell in neighbours if typed and is_written(cell)}:
            answers[name] = "\n\n".join([answers.get(name, ""), *typed]).strip()
    return answers


def _unname_repeats(cells: list[NotebookNode]) -> list[str]:
    """nbgrader refuses a name that occurs twice, so only the last copy of a cell keeps it."""
    left = Counter(name_of(cell) for cell in cells if name_of(cell))
    repeated = [name for name, count in left.items() if count > 1]
    for cell in cells:
        left[name_of(cell)] -= 1
        if left[name_of(cell)] > 0:
            cell.metadata = {}
    return repeated
