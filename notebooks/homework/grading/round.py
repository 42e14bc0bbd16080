"""One run of grade.py: collect, autograde, read the sheets, and write the results."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .assignment import Assignment, assignments
from .autograde import autograde
from .collect import collect
from .export import export
from .inbox import check_ids, find_submissions
from .marks import apply_marks, read_marks, warnings_about
from .pages import write_feedback, write_marker_pages
from .rows import rows_of
from .running import Runner
from .sheets import write_sheet
from .submission import CannotMark, Stop, Submission
from .summary import summary

KERNELS = min(4, os.cpu_count() or 1)  # notebooks that run at the same time


def grade(folder: Path, name: str, timeout: int = 30, accept: Sequence[str] = ()) -> None:
    sources = assignments(folder)
    if name not in sources:
        raise Stop(f"There is no assignment {name!r}. Choose from: {', '.join(sources)}.")
    assignment = Assignment(sources[name])
    inbox, marks, feedback, gradebook = (
        folder / part / name for part in ("submissions", "marks", "feedback", "gradebook")
    )
    inbox.mkdir(parents=True, exist_ok=True)
    submissions, other_files = find_submissions(inbox)
    if not submissions:
        raise Stop(f"Put each student's notebook in {inbox}, as ID.ipynb or in a folder called ID.")
    for submission in submissions:
        try:
            collect(submission, assignment)
        except CannotMark as reason:
            submission.problem = str(reason)
    check_ids(submissions, marks, list(accept))
    _run_all(submissions, assignment, Runner(folder / "source", gradebook / "runs", timeout))

    rows = rows_of(submissions, assignment)
    new_rows = apply_marks(read_marks(marks, assignment, rows), rows)
    write_marker_pages(gradebook / "pages", assignment, rows)
    sheet = write_sheet(marks, assignment, new_rows, gradebook / "pages") if new_rows else None
    table = export(marks, assignment, submissions)
    write_feedback(feedback, assignment, submissions)

    if missed := summary(submissions, assignment):
        _say("", "The class missed these most:", *missed)
    if other_files:
        _say("", f"Not notebooks, so not read: {', '.join(other_files)}")
    if not_marked := [submission.student_id for submission in submissions if submission.problem]:
        _say("", f"Not marked: {', '.join(not_marked)}")
    if warnings := warnings_about(marks):
        _say("", *warnings)
    _say("", f"Marks: {table}", f"Feedback pages: {feedback}")
    if sheet:
        _say(f"New sheet to mark: {sheet}")
    given = [row.submission.marks[row.question] for row in rows]
    if waiting := [m.sheet or (sheet.name if sheet else "") for m in given if m.points is None]:
        count = f"{len(waiting)} answer" + "s" * (len(waiting) > 1)
        where = ", ".join(sorted(set(waiting)))
        _say(f"Still waiting for points: {count}, in {where}. Mark, save, and run this again.")
    elif not sheet:
        _say("No answer waits for points.")


def _run_all(submissions: list[Submission], assignment: Assignment, runner: Runner) -> None:
    def run(submission: Submission) -> str:
        try:
            if submission.typed_id and not submission.problem:
                autograde(submission, assignment, runner)
        except CannotMark as reason:
            submission.problem = str(reason)
        if submission.problem:
            return f"{submission.student_id}: NOT MARKED. {submission.problem}"
        points = f"{submission.points(assignment.tests):g} autograded points."
        return " ".join([f"{submission.student_id}:", points, *submission.notes])

    with ThreadPoolExecutor(KERNELS) as pool:
        try:
            for line in pool.map(run, submissions):
                _say(line)
        finally:
            runner.stop()


def _say(*lines: str) -> None:
    """A student's text must not steer the terminal."""
    print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", "\n".join(lines)), flush=True)
