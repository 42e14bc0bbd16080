"""What a typed cell means: a missing value, a number, or text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

# "None" is not here: it is a common name for a group.
MISSING = {"", ".", "-", "–", "—", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "#NULL!"}
SPACES = " \t\r\n\x1a\u00a0\u2009\u202f\u200b\ufeff"

OTHER_MARK = {".": ",", ",": "."}
THOUSANDS = {mark: f"[{other} '’\u00a0\u2009\u202f]" for mark, other in OTHER_MARK.items()}
NUMBER = {
    mark: re.compile(
        rf"[-+−]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}({thousands}\d{{3}})+)([{mark}]\d*)?"
        r"([eE][-+]?\d+)?"
    )
    for mark, thousands in THOUSANDS.items()
}
# 1.234 is a little more than one in Britain, and more than a thousand in Indonesia.
OPEN = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")


def tidy(values: Iterable[Any]) -> np.ndarray:
    """Each cell as a number, as text without the spaces around it, or as None if it is missing."""
    cells = [v.strip(SPACES) if isinstance(v, str) else _not_text(v) for v in values]
    # Beside "+", a "-" is a test result and not a gap.
    missing = MISSING - {"-"} if "+" in cells else MISSING
    return np.array([None if cell in missing else cell for cell in cells], dtype=object)


def _not_text(value: Any) -> Any:
    if isinstance(value, bool | np.bool_):
        return str(value).upper()  # as Excel shows it
    if isinstance(value, float | Real | Decimal):
        return None if value != value else round(value) if float(value).is_integer() else value
    return None if pd.isna(value) is True else str(value)


def is_number(cell: Any) -> bool:
    """Could this tidy cell be a number, with either decimal mark?"""
    if isinstance(cell, str):
        return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))
    return cell is not None


def mostly_numbers(cells: Iterable[Any]) -> bool:
    """Are at least half of the first filled cells numbers?"""
    sample = list(islice((cell for cell in cells if cell is not None), 200))
    return 2 * sum(map(is_number, sample)) >= max(len(sample), 1)


def _evidence(cells: np.ndarray) -> tuple[str, list[str], list[str]]:
    """The decimal mark that a column shows, the cells that show it, and the open numbers.

    1,5 and 1.234.567 both show that the decimal mark is a comma.
    """
    marked = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
    sample = list(islice(marked, 1000))
    clear = [cell for cell in sample if not OPEN.fullmatch(cell)]
    votes = {mark: list(filter(NUMBER[mark].fullmatch, clear)) for mark in ".,"}
    mark = max(votes, key=lambda mark: len(votes[mark]))
    return mark, votes[mark], list(filter(OPEN.fullmatch, sample))


def common_mark(columns: Iterable[np.ndarray], expect_point: bool = False) -> str | None:
    """The decimal mark of a whole table, if its columns of numbers agree on one."""
    marks, lead = set(), 0
    for cells in (c for c in columns if c.dtype == object and mostly_numbers(c)):
        mark, votes, opens = _evidence(cells)
        lead += sum(1 if "." in cell else -1 for cell in opens)
        if len(votes) > 1:  # One cell alone may be a typo.
            marks.add(mark)
    return marks.pop() if len(marks) == 1 else "." if expect_point and lead > 0 else None


def to_numbers(cells: np.ndarray, decimal: str | None, common: str | None) -> np.ndarray:
    """Tidy cells as floats, with NaN for each one that is missing or cannot be read safely.

    The mark is the user's `decimal`, or the column's own, or the `common` one of the table.
    """
    own, votes, opens = _evidence(cells)
    shown = bool(votes) and (2 * len(votes) >= len(opens) or OTHER_MARK[own] in "".join(votes))
    mark = decimal or (own if shown or (votes and not common) else common)
    values = None
    text = " ".join([cell for cell in cells if isinstance(cell, str)])
    if re.fullmatch(f"[-+0-9eE {mark or ''}]*", text):
        with suppress(ValueError):  # Plain digits: NumPy reads the whole column at once.
            values = np.array(cells if mark != "," else list(map(_with_point, cells)), dtype=float)
    if values is None:
        values = np.array([_to_number(cell, mark) for cell in cells], dtype=float)
    if mark and OTHER_MARK[mark] in text:
        # Among 6,8 and 4,9, a 5.125 is more likely the wrong key than five thousand.
        marked, others = _open_numbers(cells, values, OTHER_MARK[mark])
        leap = 3 if (others % 1).any() else np.inf if decimal else 30
        if len(others) and (np.abs(values[marked]) > leap * others.max()).all():
            values[marked] = np.nan
    elif mark and opens and not (decimal or votes):
        # Beside 980, a 1.250 may be over a thousand, whatever the other columns show.
        marked, others = _open_numbers(cells, values, mark)
        values[marked & (others >= 100).any()] = np.nan
    return np.where(np.isfinite(values), values, np.nan)


def _open_numbers(cells: np.ndarray, values: np.ndarray, mark: str) -> tuple[Any, np.ndarray]:
    """Which cells are open numbers with this mark, and the sizes of the other numbers."""
    marked = np.array([isinstance(c, str) and mark in c and bool(OPEN.fullmatch(c)) for c in cells])
    return marked, np.abs(values[~marked & np.isfinite(values) & (values != 0)])


def _with_point(cell: Any) -> Any:
    return cell.replace(",", ".").replace("−", "-") if isinstance(cell, str) else cell


def _to_number(cell: Any, mark: str | None) -> Any:
    if not isinstance(cell, str):
        return cell
    if not NUMBER[mark or "."].fullmatch(cell) or (mark is None and OPEN.fullmatch(cell)):
        return None
    return float(_with_point(re.sub(THOUSANDS[mark or "."], "", cell)))
