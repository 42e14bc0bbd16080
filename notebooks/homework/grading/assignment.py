"""One assignment: its questions, and the copies that nbgrader makes from the solved notebook."""

import ast
from collections import Counter
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.nbgraderformat import ValidationError
from nbgrader.utils import is_grade, is_solution

from .submission import Stop

HOMEWORK = Path(__file__).resolve().parents[1]
ID_CELL = "student_id"
CODE_STUB = "# YOUR CODE HERE"
TEXT_STUB = "*Double-click here and write your answer.*"


def assignments(folder: Path) -> dict[str, Path]:
    """The solved notebooks, by short name: source/hw1_penguins.ipynb is "hw1"."""
    found: dict[str, Path] = {}
    for path in sorted(folder.glob("source/*.ipynb")):
        name = path.stem.split("_")[0]
        if found.setdefault(name, path) != path:
            raise Stop(f"{found[name].name} and {path.name} are both {name}. Rename or move one.")
    return found


def name_of(cell: NotebookNode) -> str:
    """The cell's nbgrader ID. A cell that the student added has none."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def is_written(cell: NotebookNode) -> bool:
    """Is this an answer that a person must mark?"""
    return is_grade(cell) and is_solution(cell)


def is_test(cell: NotebookNode) -> bool:
    return is_grade(cell) and not is_solution(cell)


@dataclass(eq=False)
class Section:
    """One question with all its cells, or the cells before or after the questions."""

    cells: list[NotebookNode] = field(default_factory=list)

    @property
    def graded(self) -> list[str]:
        return [name_of(cell) for cell in self.cells if is_grade(cell)]

    @property
    def title(self) -> str:
        """The last heading in its text."""
        texts = [c.source for c in self.cells if c.cell_type == "markdown" and not is_solution(c)]
        prose = "\n".join("\n".join(texts).split("```")[::2])
        headings = [line.lstrip("# ") for line in prose.splitlines() if line.startswith("#")]
        return headings[-1].replace("`", "") if headings else ", ".join(self.graded)


class Assignment:
    def __init__(self, source: Path) -> None:
        self.source, self.name = source, source.stem.split("_")[0]
        solved = nbformat.read(source, as_version=4)
        _check_names(solved, source)
        self.solved = {name_of(cell): cell for cell in solved.cells}
        try:
            self.student_copy = _student_copy(deepcopy(solved))
        except (RuntimeError, ValidationError) as error:
            raise Stop(f"{source}: {error}") from error
        self.handed_out = {name_of(cell): cell for cell in self.student_copy.cells}
        self.sections = _sections(self.student_copy.cells)
        self.section_of = {name_of(cell): part for part in self.sections for cell in part.cells}
        self.title = self.student_copy.cells[0].source.partition("\n")[0].lstrip("# ")
        graded = [cell for cell in solved.cells if is_grade(cell)]
        self.out_of = {name_of(cell): cell.metadata.nbgrader.points for cell in graded}
        self.written = [name_of(cell) for cell in graded if is_written(cell)]
        self.tests = [name_of(cell) for cell in graded if is_test(cell)]

    def points(self, questions: list[str]) -> float:
        return sum(self.out_of[question] for question in questions)

    def answer_cells(self, question: str) -> list[str]:
        return [name_of(cell) for cell in self.section_of[question].cells if is_solution(cell)]

    def model_answer(self, question: str) -> str:
        return "\n\n".join(self.solved[name].source for name in self.answer_cells(question))


def _check_names(solved: NotebookNode, source: Path) -> None:
    names = [name_of(cell) for cell in solved.cells]
    if "" in names:
        raise Stop(
            f"Cell {names.index('') + 1} of {source} has no nbgrader type. Make it Read-only."
        )
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise Stop(f"Several cells of {source} have the ID {repeated[0]}. Give each its own.")
    if ID_CELL not in names:
        raise Stop(f"{source} has no cell with the ID {ID_CELL}. Copy it from another assignment.")


def _student_copy(notebook: NotebookNode) -> NotebookNode:
    """The steps of nbgrader's generate_assignment, without its database and its folders."""
    preprocessors.LockCells().preprocess(notebook, {})
    for cell in notebook.cells:
        _clear_solution(cell)
    for step in (
        preprocessors.ClearOutput,
        preprocessors.ClearHiddenTests,
        preprocessors.ClearMarkScheme,
        preprocessors.ComputeChecksums,
        preprocessors.CheckCellMetadata,
    ):
        step().preprocess(notebook, {})
    return notebook


def _clear_solution(cell: NotebookNode) -> None:
    """Leave a cell that runs. A function with no docstring needs `...` as its body."""
    solution = cell.source
    for stub in (CODE_STUB, f"{CODE_STUB}\n..."):
        cell.source = solution
        clear = preprocessors.ClearSolutions(code_stub={"python": stub}, text_stub=TEXT_STUB)
        clear.preprocess_cell(cell, {"language": "python"}, 0)
        if cell.cell_type != "code" or is_python(cell.source):
            return
    raise RuntimeError(
        f"Without its solution, the cell {name_of(cell)} has a syntax error. "
        "Put whole statements between # BEGIN SOLUTION and # END SOLUTION."
    )


def is_python(code: str) -> bool:
    try:
        ast.parse(TransformerManager().transform_cell(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # all that ast.parse gives
        return False
    return True


def _sections(cells: list[NotebookNode]) -> list[Section]:
    """The opening ends with the given code after the ID. A question ends with its points."""
    start = [name_of(cell) for cell in cells].index(ID_CELL) + 1
    while start < len(cells) and cells[start].cell_type == "code" and not is_solution(cells[start]):
        start += 1
    sections = [Section(cells[:start]), Section()]
    for cell, following in zip(cells[start:], [*cells[start + 1 :], None], strict=False):
        sections[-1].cells.append(cell)
        if is_grade(cell) and not (is_test(cell) and following and is_test(following)):
            sections.append(Section())
    return sections
