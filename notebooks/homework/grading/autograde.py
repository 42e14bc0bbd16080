"""Give each code question its points, and a reason for the points that are lost."""

import re
from contextlib import suppress

from nbformat import NotebookNode
from nbgrader.utils import determine_grade

from .assignment import Assignment
from .collect import NO_ANSWER, is_given, misplaced_code, work_on
from .outputs import plain_outputs
from .running import Runner
from .submission import Answer, CannotMark, Cell, Mark, Submission

Step = tuple[Cell | None, str]  # code to run, and the cell that it stands for
Run = dict[Cell, list[NotebookNode]]  # the outputs of each cell


def autograde(submission: Submission, assignment: Assignment, runner: Runner) -> None:
    """Run the student's cells between ours, with the hidden tests put back."""
    steps: list[Step] = [
        (cell, assignment.solved[cell.name].source if is_given(cell, assignment) else cell.source)
        for cell in submission.cells
        if cell.is_code
    ]
    run = _run(steps, submission, runner)
    points = _points(run, assignment)
    lost = [name for name in assignment.tests if points[name] < assignment.out_of[name]]
    for cell, outputs in run.items():
        cell.fresh = plain_outputs({"outputs": outputs})
        if lost and (error := _error(outputs)) and error.ename == "ModuleNotFoundError":
            raise CannotMark(f"{error.evalue[:80]}. Install it, or remove the import.")
    for question in assignment.tests:
        reason = _reason(question, run, assignment) if question in lost else ""
        submission.marks[question] = Mark(points[question], reason=reason)
    _refer_to_marker(lost, steps, submission, assignment, runner)


def _run(steps: list[Step], submission: Submission, runner: Runner) -> Run:
    outputs = runner.run([code for _, code in steps], submission.typed_id)
    return {cell: shown for (cell, _), shown in zip(steps, outputs, strict=True) if cell}


def _points(run: Run, assignment: Assignment) -> dict[str, float]:
    """Of a duplicated test cell, the last copy counts."""
    return {
        cell.name: determine_grade(NotebookNode(assignment.solved[cell.name], outputs=outputs))[0]
        or 0
        for cell, outputs in run.items()
        if cell.name in assignment.tests
    }


def _error(outputs: list[NotebookNode]) -> NotebookNode | None:
    return next((output for output in outputs if output.output_type == "error"), None)


def _reason(question: str, run: Run, assignment: Assignment) -> str:
    """Only a marking.Mistake is passed on from a test. Other errors may quote the test."""
    answers = [cell for cell in run if cell.name in assignment.answer_cells(question)]
    failure = _error([run[cell] for cell in run if cell.name == question][-1])
    mistake = failure.evalue[:600] if failure and failure.ename == "Mistake" else ""
    if answers and not any(cell.typed for cell in answers):
        return NO_ANSWER.replace(".", " in the answer cell.")
    for error in filter(None, (_error(run[cell]) for cell in answers)):
        detail = re.sub(r"\(\d+\.py, ", "(", error.evalue[:200])  # the kernel's name for the cell
        name = error.ename[:40].replace("_IncompleteInputError", "SyntaxError")  # from Python 3.13
        return f"Your cell stopped with {name} when we ran it from the top.\n{detail}"
    if failure and failure.ename == "NameError":
        return "A name that the question asks for does not exist. Keep the names that we give."
    return mistake or "Your answer did not pass our test."


def _refer_to_marker(
    lost: list[str],
    steps: list[Step],
    submission: Submission,
    assignment: Assignment,
    runner: Runner,
) -> None:
    """Where work outside the answer cell may deserve the lost points, a person decides.

    To help them, run the notebook again with that work in force.
    """
    edited = [cell for cell, _ in steps if cell and cell.typed and is_given(cell, assignment)]
    misplaced = {question: misplaced_code(question, submission, assignment) for question in lost}
    second: dict[str, float] = {}
    if lost and (edited or any(misplaced.values())):
        generous: list[Step] = []
        for cell, code in steps:
            if cell and cell in edited:
                generous.append((None, cell.source))
            for other in misplaced.get(cell.name, []) if cell else []:
                generous.append((None, re.sub(r"(?m)^```.*", "", other.typed)))
            generous.append((cell, code))
        with suppress(CannotMark):
            second = _points(_run(generous, submission, runner), assignment)

    for question in lost:
        first, names = submission.marks[question].points or 0, assignment.answer_cells(question)
        here = work_on(question, submission, assignment)
        advice = (
            f"The hidden test gave {first:g} points, but there is work outside the answer cell."
        )
        if second.get(question, 0) > first:
            cells = [*edited, *misplaced[question], *here]
            advice += f" With that work, the test gives {second[question]:g}."
        elif any(cell.name in names and cell.typed for cell in here):
            cells = []  # the test has judged the student's answer
        else:
            cells = [*misplaced[question], *here]
        if cells:
            submission.answers[question] = Answer(list(dict.fromkeys(cells)), advice)
