"""Write the marks as CSV. nbgrader's own export gives 0 for work that nobody has marked."""

import csv
import io
import re
from pathlib import Path

from .assignment import Assignment
from .files import add_numbered
from .submission import Submission


def export(folder: Path, assignment: Assignment, submissions: list[Submission]) -> Path:
    """Write a new numbered file, unless the newest one says the same."""
    columns = ["student_id", "total", "out_of", "status", "autograded", "written"]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*columns, *assignment.out_of, "notes", "file"])
    writer.writeheader()
    for submission in submissions:
        row = _row(submission, assignment)
        writer.writerow({column: _as_text(value) for column, value in row.items()})
    content = text.getvalue().encode("utf-8-sig", errors="replace")  # the form that Excel reads
    return add_numbered(folder, "marks_*.csv", content)


def _row(submission: Submission, assignment: Assignment) -> dict[str, str | float | None]:
    row: dict[str, str | float | None] = {
        "student_id": submission.student_id,
        "out_of": sum(assignment.out_of.values()),
        "file": submission.file_names(),
    }
    if submission.problem:
        return {**row, "status": "not marked", "notes": submission.problem}
    return {
        **row,
        **{question: mark.points for question, mark in submission.marks.items()},
        "total": submission.points(),
        "status": "written answers wait" if submission.points() is None else "marked",
        "autograded": submission.points(assignment.tests),
        "written": submission.points(assignment.written),
        "notes": " ".join(submission.notes),
    }


def _as_text(value: str | float | None) -> str:
    """Put ' before anything that a spreadsheet would run, also where it splits at ; or a tab."""
    if isinstance(value, str):
        return re.sub(r'(^|[;\t\r\n])(?=[\s"]*[=+\-@])', r"\1'", value)
    return "" if value is None else f"{value:g}"
