"""Hand in notebooks, mark sheets and read results, as the homework tests all do."""

import csv
import shutil
import sys
from pathlib import Path

import nbformat
from openpyxl import load_workbook

HOMEWORK = Path(__file__).parents[1] / "notebooks" / "homework"
HW1, HW2 = "hw1_penguins.ipynb", "hw2_crabs.ipynb"
sys.path.append(str(HOMEWORK))  # as for grade.py

from grading.assignment import Assignment, name_of  # noqa: E402

# A lecturer may add questions. These tests count on the first ten only.
FIRST_CELLS = ("title", "rules", "student_id", "tools", "data", "hand_in")
FIRST_CELLS += (*(f"q{number}" for number in range(1, 11)), "q3a", "q3b")


def new_course(folder):
    """A folder with hw1 and hw2 in source/, and their student copies."""
    (folder / "source").mkdir(parents=True)
    for name in ("marking.py", "hw1_hidden.py", "hw2_hidden.py"):
        shutil.copy(HOMEWORK / "source" / name, folder / "source")
    for name in (HW1, HW2):
        notebook = nbformat.read(HOMEWORK / "source" / name, as_version=4)
        names = {name_of(c): c for c in notebook.cells}.items()
        notebook.cells = [c for n, c in names if n in FIRST_CELLS or n.split("_")[0] in FIRST_CELLS]
        nbformat.write(notebook, folder / "source" / name)
        nbformat.write(Assignment(folder / "source" / name).student_copy, folder / name)
    return folder


def cell(notebook, name):
    return next(c for c in notebook.cells if name_of(c) == name)


def solved(folder, student_id, /, name=HW1, **changes):
    """The student copy with right code, and then with `changes`: a text, or (old, new)."""
    notebook = nbformat.read(folder / name, as_version=4)
    for source in nbformat.read(folder / "source" / name, as_version=4).cells:
        if source.metadata.nbgrader.solution:
            code = "\n".join(x for x in source.source.split("\n") if "SOLUTION" not in x)
            words = f"What {student_id} thinks of {name_of(source)}."
            cell(notebook, name_of(source)).source = code if source.cell_type == "code" else words
    for key, text in {"student_id": f"STUDENT_ID = {student_id!r}", **changes}.items():
        changed = cell(notebook, key)
        assert isinstance(text, str) or text[0] in changed.source
        changed.source = text if isinstance(text, str) else changed.source.replace(*text)
    return notebook


def insert_after(notebook, name, new):
    new.id = f"added-{len(notebook.cells)}"
    notebook.cells.insert(notebook.cells.index(cell(notebook, name)) + 1, new)
    return notebook


def hand_in(path, notebook):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def newest_marks(folder, hw="hw1"):
    return read_csv(max((folder / "marks" / hw).glob("marks_*.csv")))


def sheet_rows(folder, number=1):
    """The rows of a marking sheet by (ID, question), each with its cells by column."""
    header, *rows = load_workbook(folder / "marks" / "hw1" / f"written_{number:03}.xlsx").active
    names = [c.value for c in header]
    return {(row[0].value, row[1].value): dict(zip(names, row, strict=True)) for row in rows}


def save(rows, folder, name="written_001.xlsx"):
    next(iter(rows.values()))["key"].parent.parent.save(folder / "marks" / "hw1" / name)


def sort_columns(rows, columns):
    """Sort only these columns by student, as a spreadsheet does with a selection."""
    values = [[rows[key][column].value for column in columns] for key in sorted(rows, reverse=True)]
    for row, moved in zip(rows.values(), values, strict=True):
        for column, value in zip(columns, moved, strict=True):
            row[column].value = value
            row[column].data_type = "s" if isinstance(value, str) else "n"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
