"""The web pages: feedback for each student, and the work behind each row for the marker."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .assignment import TEXT_STUB, Assignment, Section
from .collect import is_given
from .outputs import without_picture_data
from .rows import Row
from .submission import Cell, Submission

SIGNATURE = '<meta name="generator" content="grade.py">'
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,  # a student's text stays text
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["readable"] = lambda text: (
    without_picture_data(text).replace(TEXT_STUB, "").strip()
)
TEMPLATES.filters["number"] = "{:g}".format


def write_feedback(folder: Path, assignment: Assignment, submissions: list[Submission]) -> None:
    """A page has the student's own file, marks and reasons, and no output of the grading run."""
    pages = {
        f"{submission.name}.html": _render("feedback.html", submission, assignment)
        for submission in submissions
        if not submission.problem
    }
    for path in folder.glob("*.html"):  # a page whose mark no longer holds must not be sent
        if path.name not in pages and SIGNATURE.encode() in path.read_bytes():
            path.unlink()
    for name, page in pages.items():
        _write(folder / name, page)


def write_marker_pages(folder: Path, assignment: Assignment, rows: list[Row]) -> None:
    """A page for each row, because Excel drops the #place from a link to a file."""
    for row in rows:
        _write(folder / row.page_name, _render("marker.html", row.submission, assignment, row))


def _render(
    template: str, submission: Submission, assignment: Assignment, row: Row | None = None
) -> str:
    cells: dict[Section, list[Cell]] = {section: [] for section in assignment.sections}
    for cell in submission.cells:
        cells[assignment.section_of[cell.near]].append(cell)
    return TEMPLATES.get_template(template).render(
        student=submission,
        assignment=assignment,
        cells=cells,
        row=row,
        is_given=lambda cell: is_given(cell, assignment),
    )


def _write(path: Path, page: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(page.encode(errors="replace"))
