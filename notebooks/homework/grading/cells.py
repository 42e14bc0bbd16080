"""Read a handed-in notebook: which cell is which, and what the student typed in each."""

import json
from collections import Counter
from difflib import SequenceMatcher

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, is_solution

from .assignment import Assignment, name_of
from .outputs import pasted_pictures, plain_outputs
from .submission import CannotMark, Cell, Submission

MAX_MEGABYTES = 20
NOT_THIS_ASSIGNMENT = "This is not the assignment's notebook, or it has lost most of its cells."


def read_cells(submission: Submission, assignment: Assignment) -> None:
    """Fill in the submission's cells, in the student's order."""
    if len(submission.files) != 1:
        raise CannotMark(f"Found {len(submission.files)} .ipynb files. There must be exactly one.")
    try:
        if submission.files[0].stat().st_size > MAX_MEGABYTES * 1_000_000:
            raise CannotMark(f"The file is larger than {MAX_MEGABYTES} MB. Clear its outputs.")
        content = json.loads(submission.files[0].read_bytes())
        text = json.dumps(content, ensure_ascii=False).encode(errors="replace")  # half an emoji
        nodes = nbformat.convert(nbformat.reader.reads(text.decode()), 4).cells
        cells = [_cell(node) for node in nodes]
    except CannotMark:
        raise
    except Exception as error:  # nbformat raises many kinds of error on a damaged file
        raise CannotMark("The file cannot be read as a notebook. Ask for it again.") from error

    handed_out = assignment.handed_out
    strange = {cell.name for cell in cells} - {"", *handed_out}
    if strange and _missing(cells, handed_out):
        raise CannotMark(NOT_THIS_ASSIGNMENT)
    for cell in cells:
        cell.name = "" if cell.name in strange else cell.name
    _recognise(cells, nodes, handed_out)
    for cell, node in zip(cells, nodes, strict=True):
        cell.lost_its_name = bool(cell.name) and cell.name != name_of(node)
        _find_own_part(cell, node, handed_out.get(cell.name))
    if put_back := _put_back(cells, handed_out):
        submission.notes.append(f"Missing cells, put back: {', '.join(put_back)}.")
    counts = Counter(cell.name for cell in cells if cell.name)
    if repeated := [name for name, count in counts.items() if count > 1]:
        submission.notes.append(f"Duplicated cells, all copies used: {', '.join(repeated)}.")
    near = next(iter(handed_out))
    for cell in cells:
        near = cell.near = cell.name or near
    submission.cells = cells


def _cell(node: NotebookNode) -> Cell:
    cell = Cell(name_of(node), node.cell_type == "code", node.source, node.source.strip())
    cell.pictures, cell.saved = pasted_pictures(node), plain_outputs(node)
    return cell


def _missing(cells: list[Cell], handed_out: dict[str, NotebookNode]) -> list[str]:
    """The answer cells and code cells that are not there."""
    present = {cell.name for cell in cells}
    needed = [n for n, c in handed_out.items() if is_solution(c) or c.cell_type == "code"]
    return [name for name in needed if name not in present]


def _recognise(
    cells: list[Cell], nodes: list[NotebookNode], handed_out: dict[str, NotebookNode]
) -> None:
    """Name the cells that lost their metadata: by their text, their id, or else their place."""
    labelled = {cell.name for cell in cells}
    lost = {name: cell for name, cell in handed_out.items() if name not in labelled}
    given = [name for name, cell in handed_out.items() if not is_solution(cell)]
    for name in filter(lost.__contains__, given):
        same = [c for c in cells if not c.name and c.typed == lost[name].source.strip()]
        for cell in same[:1]:
            cell.name = name
    # Two assignments share most of their ids, so only the names and texts show which one this is.
    if len({cell.name for cell in cells} & set(given)) < len(given) / 2:
        raise CannotMark(NOT_THIS_ASSIGNMENT)
    found = {cell.name for cell in cells}
    by_id = {cell.get("id"): name for name, cell in lost.items() if name not in found}
    for cell, node in zip(cells, nodes, strict=True):
        cell.name = cell.name or by_id.pop(str(node.get("id")), "")
    for name in _missing(cells, handed_out):
        if is_solution(original := handed_out[name]):
            candidates = [cells[place] for place in _gap(cells, name, list(handed_out))]
            if candidates:
                max(candidates, key=lambda cell: _likeness(cell, original)).name = name


def _gap(cells: list[Cell], name: str, order: list[str]) -> range:
    """The places of the unnamed cells that lie where the cell `name` should be."""
    places = {cell.name: place for place, cell in enumerate(cells)}
    earlier = [places[other] for other in order[: order.index(name)] if other in places]
    start = end = earlier[-1] + 1 if earlier else 0
    while end < len(cells) and not cells[end].name:
        end += 1
    return range(start, end)


def _likeness(cell: Cell, original: NotebookNode) -> tuple[bool, float]:
    start = cell.source[: len(original.source)]
    same_type = cell.is_code == (original.cell_type == "code")
    return same_type, SequenceMatcher(None, start, original.source).ratio()


def _find_own_part(cell: Cell, node: NotebookNode, original: NotebookNode | None) -> None:
    if original is None:
        return
    cell.is_code = original.cell_type == "code"
    ours = pasted_pictures(original)
    cell.pictures = [picture for picture in cell.pictures if picture not in ours]
    if cell.typed == original.source.strip() or _has_its_checksum(node):
        cell.typed = ""
    elif not is_solution(original):
        given = {"", *map(str.strip, original.source.splitlines())}
        cell.typed = "\n".join(x for x in cell.source.splitlines() if x.strip() not in given)


def _has_its_checksum(node: NotebookNode) -> bool:
    """Is the cell as the student got it? The lecturer may have corrected its text since."""
    try:
        return bool(node.metadata.nbgrader.checksum == compute_checksum(node))
    except (AttributeError, KeyError, TypeError, ValueError):
        return False


def _put_back(cells: list[Cell], handed_out: dict[str, NotebookNode]) -> list[str]:
    """Restore our own code. A missing answer may be lost work, so a person must look."""
    missing = _missing(cells, handed_out)
    if answers := [name for name in missing if is_solution(handed_out[name])]:
        raise CannotMark(f"Missing cells: {', '.join(answers)}. Paste them from the student copy.")
    for name in missing:
        gap = _gap(cells, name, list(handed_out))
        is_graded = handed_out[name].metadata.nbgrader.grade
        cells.insert(
            gap.stop if is_graded else gap.start, Cell(name, True, handed_out[name].source)
        )
    return missing
