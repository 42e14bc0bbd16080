"""Read the points and comments in the marking sheets, and give each to the right answer."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from openpyxl import load_workbook

from .assignment import Assignment
from .rows import Row, first_format_key, key_start
from .sheets import COMMENT
from .submission import Mark, Stop

SHEETS = "written_*.xlsx"
Line = dict[str, Any]  # a row as it stands in a sheet, by column


def read_marks(folder: Path, assignment: Assignment, rows: list[Row]) -> dict[str, Mark]:
    """What all the sheets hold, by key."""
    marks: dict[str, Mark] = {}
    for path in sorted(folder.glob(SHEETS)):
        lines = _read_lines(path)
        _check_keys(path, lines, rows)
        for line in lines:
            place = f"{path}, {_name(line)}"
            blank = not _text(line["points"])
            if not line["key"] or line["question"] not in assignment.out_of:
                if blank:
                    continue
                raise Stop(f"{place}: these points belong to no answer. Remove them.")
            mark = marks.setdefault(line["key"], Mark(sheet=path.name))
            if not blank:
                points = _points(line["points"], assignment.out_of[line["question"]], place)
                if mark.points not in (None, points):
                    raise Stop(f"{place}: another row or sheet gives {mark.points:g}. Keep one.")
                mark.points = points
            if (comment := _text(line.get(COMMENT))) not in mark.comment:
                mark.comment = f"{mark.comment}\n{comment}".strip()
    return marks


def apply_marks(marks: dict[str, Mark], rows: list[Row]) -> list[Row]:
    """Give each row's mark to its student. Returns the rows that are in no sheet yet."""
    in_first_format = {
        row: marks[row.first_format_key] for row in rows if row.first_format_key in marks
    }
    marked_before = [r.submission for r, mark in in_first_format.items() if mark.points is not None]
    new = []
    for row in rows:
        submission, earlier = row.submission, in_first_format.get(row)
        mark, tested = marks.get(row.key, Mark()), submission.marks[row.question]
        points = mark.points
        # Version 1.0.0 overlooked some work. Its marks stand until the marker has seen that work.
        if points is None and earlier:
            points = earlier.points
        elif points is None and not row.answer.first_format_text and submission in marked_before:
            points = tested.points
        if mark.points is None and points is not None and row.is_more_than_first_format:
            submission.notes.append(
                f"More work found for {row.question}: it keeps {points:g} points until you mark it."
            )
        comment = mark.comment or (earlier.comment if earlier else "")
        sheet = mark.sheet or (earlier.sheet if earlier else "")
        submission.marks[row.question] = Mark(points, comment, tested.reason, sheet)
        if row.key not in marks and (not earlier or row.is_more_than_first_format):
            new.append(row)
    return new


def warnings_about(folder: Path) -> list[str]:
    """Name the files that may hold marks which are not counted."""
    found = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if name.startswith(("~$", ".~lock.")):
            sheet = name.removeprefix("~$").removeprefix(".~lock.").rstrip("#")
            found.append(f"{sheet} seems to be open. Only saved marks count.")
        elif re.fullmatch(r"\.(xls[xmb]?|f?ods|csv|numbers)", path.suffix.lower()) and not (
            path.parent == folder and (path.match(SHEETS) or path.match("marks_*.csv"))
        ):
            found.append(
                f"NOT READ: {name}. If it holds marks, save it in {folder} as an .xlsx file "
                "whose name starts with written_, such as written_copy.xlsx."
            )
    return found


def _read_lines(path: Path) -> list[Line]:
    try:
        with path.open("rb") as file:
            header, *rows = load_workbook(file, data_only=True).worksheets[0].values
    except (OSError, BadZipFile, ParseError, KeyError, ValueError) as error:
        raise Stop(f"Cannot read {path}. Save it as .xlsx and close it.") from error
    names = [_text(name) for name in header]
    needed = ["question", "points", "key"]
    if any(names.count(name) != 1 for name in needed):
        raise Stop(f"The first row of {path} must have each of {', '.join(needed)} once.")
    lines = [dict(zip(names, row, strict=True), row=n) for n, row in enumerate(rows, start=2)]
    for line in lines:
        line.update({name: _text(line.get(name)) for name in ("student_id", "question", "key")})
        line["answer"] = _text(line.get("answer"))
    return lines


def _check_keys(path: Path, lines: list[Line], rows: list[Row]) -> None:
    """Refuse the rows that a sort has torn apart. Find a row with no key by its other cells."""
    owners = {}  # by first-format key, which does not say whose it is
    for line in lines:
        key = first_format_key(line["student_id"], line["question"], line["answer"])
        owners[key] = key_start(line["student_id"], line["question"])
    with_text: dict[str, list[str]] = defaultdict(list)  # the keys of the answers with this text
    for row in rows:
        with_text[_letters(row.text)].append(row.key)
        owners[row.key] = key_start(row.submission.student_id, row.question)
        if row.answer.first_format_text:
            with_text[_letters(row.answer.first_format_text)].append(row.first_format_key)
            owners[row.first_format_key] = owners[row.key]
    current = {key for keys in with_text.values() for key in keys}

    torn = []
    for line in lines:
        owner = key_start(line["student_id"], line["question"])
        fitting = with_text.get(_letters(line["answer"]), [])
        key = line["key"] = line["key"] or next((k for k in fitting if owners[k] == owner), "")
        if not key:
            continue
        is_first_format = re.fullmatch("k[0-9a-f]{15}", key)
        is_own = owners.get(key, owner) == owner if is_first_format else key.startswith(owner)
        has_other_text = key in current and line["answer"] and fitting and key not in fitting
        if has_other_text or (line["student_id"] and not is_own):  # a marker may remove the IDs
            torn.append(_name(line))
    if torn:
        listed = "".join(f"\n  {name}" for name in torn[:10])
        more = f"\n  and {len(torn) - 10} more" if len(torn) > 10 else ""
        raise Stop(
            f"{path}: the key does not match the student, question and answer in:{listed}{more}\n"
            "Were only some columns sorted? Undo that. Or check that the ID, points and comment in "
            "each row belong to the answer beside them, and then empty all the cells below `key`."
        )


def _points(value: object, most: float, place: str) -> float:
    """A number, also as text and with a decimal comma. TRUE and dates are no numbers."""
    text = _text(value).replace(",", ".")
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", text) or float(text) > most:
        raise Stop(f"{place}: type a number from 0 to {most:g}, not {_text(value)[:40]!r}.")
    return float(text)


def _name(line: Line) -> str:
    return f"row {line['row']} ({line['student_id']}, {line['question']})"


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()


def _letters(text: str) -> str:
    """What is left of an answer however a spreadsheet stores line ends and cuts long text."""
    return re.sub(r"_x000D_|\W", "", text[:30_000])[:2000]
