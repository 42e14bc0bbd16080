"""Gather a student's work on each question, wherever in the notebook they typed it."""

import re
from itertools import groupby

from nbgrader.utils import is_locked

from .assignment import ID_CELL, Assignment, is_python
from .cells import read_cells
from .inbox import typed_id
from .submission import Answer, Cell, Mark, Submission

NO_ANSWER = "We found no answer."


def collect(submission: Submission, assignment: Assignment) -> None:
    """Fill in the submission's cells, typed ID, written answers and notes."""
    read_cells(submission, assignment)
    work = [cell for cell in submission.cells if cell.has_work and cell.name != ID_CELL]
    if not work:
        submission.notes.insert(0, "Blank: no question was answered.")
        submission.marks = {name: Mark(0, reason=NO_ANSWER) for name in assignment.out_of}
        return
    submission.typed_id = typed_id(submission)
    first_format = _first_format_texts(submission.cells, assignment)
    for question in assignment.written:
        if cells := work_on(question, submission, assignment):
            submission.answers[question] = Answer(cells, "", first_format.get(question, ""))
        elif cells := [cell for cell in work if _is_loose(cell, assignment)]:
            advice = "This question has no answer in its place. Is this text from elsewhere one?"
            submission.answers[question] = Answer(cells, advice)
        submission.marks[question] = Mark(0, reason=NO_ANSWER * (not cells))

    if unanswered := [name for name in assignment.written if name not in submission.answers]:
        submission.notes.insert(0, f"No written answer to {', '.join(unanswered)}.")
        elsewhere = [
            cell for cell in work if not cell.name and not _is_in_written(cell, assignment)
        ]
        if places := dict.fromkeys(cell.near for cell in elsewhere):
            submission.notes.insert(1, f"There are new cells below {', '.join(places)}.")
    if edited := [cell.name for cell in work if is_given(cell, assignment)]:
        submission.notes.append(f"Typed in read-only cells: {', '.join(edited)}.")
    if lost := [cell.near for cell in work if any(picture.text for picture in cell.pictures)]:
        submission.notes.append(f"Ask for a picture that is not in the file: {', '.join(lost)}.")


def is_given(cell: Cell, assignment: Assignment) -> bool:
    """Is it a read-only cell?"""
    return bool(cell.name) and is_locked(assignment.handed_out[cell.name])


def work_on(question: str, submission: Submission, assignment: Assignment) -> list[Cell]:
    """The cells with the student's work, from this question's text down to the next one's."""
    section = assignment.section_of[question]
    return [c for c in submission.cells if c.has_work and assignment.section_of[c.near] is section]


def misplaced_code(question: str, submission: Submission, assignment: Assignment) -> list[Cell]:
    """The cells, other than the answer cell, that set a name which this question asks for."""
    answer_cells = assignment.answer_cells(question)
    stubs = "\n".join(assignment.handed_out[name].source for name in answer_cells)
    names = "|".join(re.findall(r"^(?:def )?(\w+) ?[(=]", stubs, re.MULTILINE))
    sets_one = re.compile(rf"^[ \t]*(def +({names})\b|({names})\b.*=)", re.MULTILINE)
    others = [cell for cell in submission.cells if cell.name not in answer_cells]
    return [cell for cell in others if names and sets_one.search(cell.typed)]


def _is_loose(cell: Cell, assignment: Assignment) -> bool:
    """Could it be a written answer in the wrong place: among the code questions, or at the end?"""
    section = assignment.section_of[cell.near]
    if section is assignment.sections[0] or _is_in_written(cell, assignment):
        return False
    # A new cell is a code cell at first, and some students type their sentences into it.
    return not cell.is_code or not section.graded or not (cell.name or is_python(cell.source))


def _is_in_written(cell: Cell, assignment: Assignment) -> bool:
    return any(name in assignment.written for name in assignment.section_of[cell.near].graded)


def _first_format_texts(cells: list[Cell], assignment: Assignment) -> dict[str, str]:
    """Each written answer with the cells that touch it, as the keys in older sheets hold it."""
    texts: dict[str, str] = {}
    for _, group in groupby(cells, key=lambda c: is_given(c, assignment) and not c.lost_its_name):
        neighbours = list(group)
        typed = [cell.source for cell in neighbours if cell.typed or cell.lost_its_name]
        for name in {cell.name for cell in neighbours if typed} & set(assignment.written):
            texts[name] = "\n\n".join([texts.get(name, ""), *typed]).strip()
    return texts
