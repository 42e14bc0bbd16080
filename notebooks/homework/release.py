"""Make the student copies from the solved notebooks in source/. Run this after every edit."""

import argparse
import sys
from pathlib import Path

import nbformat
from grading.assignment import HOMEWORK, Assignment, assignments
from grading.submission import Stop
from nbgrader.utils import compute_checksum


def has_answers(path: Path) -> bool:
    """Has somebody added a cell to this student copy, or typed in one?"""
    return any(
        "nbgrader" not in cell.metadata
        or cell.metadata.nbgrader.get("checksum") != compute_checksum(cell)
        for cell in nbformat.read(path, as_version=4).cells
        if cell.source.strip()
    )


def release(folder: Path) -> None:
    """Write the student copy of each solved notebook into `folder`."""
    for source in assignments(folder).values():
        target = folder / source.name
        if target.exists() and has_answers(target):
            raise Stop(f"Somebody has typed in {target}. Move that file away, then try again.")
        assignment = Assignment(source)
        text = nbformat.writes(assignment.student_copy) + "\n"
        target.write_text(text, encoding="utf-8", newline="\n")
        code, written = assignment.points(assignment.tests), assignment.points(assignment.written)
        print(f"Wrote {target.name}: {code:g} autograded + {written:g} written points.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=HOMEWORK, help="the folder of source/")
    try:
        release(parser.parse_args().folder.resolve())
    except Stop as error:
        sys.exit(str(error))
