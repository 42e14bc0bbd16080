"""Find each student's notebook, and settle whose it is."""

import ast
import json
import re
import unicodedata
from collections import Counter
from pathlib import Path

from lda_helpers.course.sampling import normalise_id

from .assignment import ID_CELL
from .files import add_numbered
from .submission import CannotMark, Stop, Submission

SYSTEM_FILES = re.compile(r"\..*|~\$.*|desktop\.ini|thumbs\.db|__macosx|__pycache__", re.IGNORECASE)
NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|]')


def find_submissions(inbox: Path) -> tuple[list[Submission], list[str]]:
    """A submission for each ID.ipynb and each folder called ID, and the names of other files."""
    found: dict[str, Submission] = {}
    others = []
    for path in sorted(inbox.rglob("*")):
        place = path.relative_to(inbox)
        if any(SYSTEM_FILES.fullmatch(part) for part in place.parts):
            continue
        is_notebook = path.is_file() and path.suffix.lower() == ".ipynb"
        if is_notebook or path.is_dir():
            name = (path.stem if is_notebook and path.parent == inbox else place.parts[0]).strip()
            submission = found.setdefault(name.lower(), Submission(name, inbox))
            submission.files += [path] * is_notebook
        else:
            others.append(place.as_posix())
    return list(found.values()), others


def typed_id(submission: Submission) -> str:
    """The ID in the notebook's first code cell."""
    code = "\n".join(cell.source for cell in submission.cells if cell.name == ID_CELL)
    try:
        values = [
            ast.literal_eval(line.value)
            for line in ast.parse(code).body
            if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == "STUDENT_ID"
        ]
        normalise_id(values[-1]).encode()
        return str(values[-1]).strip()
    except (SyntaxError, ValueError, TypeError, IndexError, RecursionError):
        raise CannotMark('The first code cell does not say STUDENT_ID = "the ID".') from None


def check_ids(submissions: list[Submission], marks: Path, accept: list[str]) -> None:
    """A notebook must draw its own student's rows, unless the lecturer accepts the typed ID."""
    accepted = _accepted_ids(submissions, marks, accept)
    for submission in submissions:
        typed = submission.typed_id
        if not typed:
            continue
        if _is_named(typed, submission.name):
            submission.student_id = typed if NOT_IN_FILE_NAMES.search(typed) else submission.name
            continue
        owners = [other.name for other in submissions if _is_named(typed, other.name)]
        shown = repr(typed.lower()[:40]) + ", which is another student's" * bool(owners)
        if (submission.name.lower(), typed.lower()) in accepted:
            submission.notes.append(f"The ID is accepted as typed: {shown}.")
        else:
            submission.problem = (
                f"The notebook has another ID: {shown}. Check the file's name. "
                "If the student mistyped it, use --accept-id."
            )
    claims = Counter(submission.student_id.lower() for submission in submissions)
    for submission in submissions:
        if claims[submission.student_id.lower()] > 1:
            submission.problem = "Several files have this ID. There must be exactly one."


def _is_named(student_id: str, name: str) -> bool:
    """Is this the file name for the ID? 21/477/PA may be 21_477_PA, 21-477-PA or 21477PA."""
    student_id, name = (unicodedata.normalize("NFC", text.lower()) for text in (student_id, name))
    pattern = r"[\W_]?".join(map(re.escape, filter(None, NOT_IN_FILE_NAMES.split(student_id))))
    return student_id == name or bool(re.fullmatch(pattern, name))


def _accepted_ids(
    submissions: list[Submission], marks: Path, accept: list[str]
) -> set[tuple[str, str]]:
    """Each (file's name, typed ID) that the lecturer accepts, now or in an earlier run."""
    accepted: set[tuple[str, str]] = set()
    for path in marks.glob("accepted_*.json"):
        try:
            accepted.update(json.loads(path.read_bytes()).items())
        except (ValueError, AttributeError, TypeError):
            raise Stop(f"Cannot read {path}. Delete it, and use --accept-id again.") from None
    new = {}
    for name in accept:
        found = [s for s in submissions if s.typed_id and _is_named(name.strip(), s.name)]
        if len(found) != 1:
            raise Stop(
                f"--accept-id: {name!r} is not one notebook with an ID in it. "
                "Give the name of the file without .ipynb, or the name of its folder."
            )
        new[found[0].name.lower()] = found[0].typed_id.lower()
    if not accepted.issuperset(new.items()):
        add_numbered(marks, "accepted_*.json", json.dumps(new).encode())
    return accepted.union(new.items())
