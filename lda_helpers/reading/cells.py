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

from ..checks.errors import DataError

# "None" is not here: it is a common name for a group.
MISSING = {"", ".", "-", "–", "—", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "#NULL!"}
SPACES = " \t\r\n\x1a\u00a0\u2009\u202f\u200b\ufeff"

OTHER_MARK = {".": ",", ",": "."}
THOUSANDS = {mark: f"[{other} '’\u00a0\u2009\u202f]" for mark, other in OTHER_MARK.items()}
NUMBER = {
    m: re.compile(rf"[-+−]?(?=[{m}]?\d)(\d*|[1-9]\d?\d?({t}\d{{3}})+)([{m}]\d*)?([eE][-+]?\d+)?")
    for m, t in THOUSANDS.items()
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


def _own_mark(cells: np.ndarray, least: int) -> str | None:
    """The decimal mark that at least so many cells show. 1,5 and 1.234.567 both show a comma."""
    marked = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
    clear = [cell for cell in islice(marked, 300) if not OPEN.fullmatch(cell)]
    points, commas = (sum(bool(NUMBER[mark].fullmatch(cell)) for cell in clear) for mark in ".,")
    return None if max(points, commas) < least else "." if points >= commas else ","


def common_mark(columns: Iterable[np.ndarray], expect_point: bool = False) -> str | None:
    """The decimal mark of a table, if its columns agree on one. One cell alone may be a typo."""
    columns = [cells for cells in columns if cells.dtype == object and mostly_numbers(cells)]
    marks = {_own_mark(cells, 2) for cells in columns} - {None}
    text = "".join(str(cell) for cells in columns for cell in cells[:300])
    expect_point &= text.count(".") > text.count(",")
    return marks.pop() if len(marks) == 1 else "." if expect_point else None


def to_numbers(cells: np.ndarray, decimal: str | None, common: str | None) -> np.ndarray:
    """Tidy cells as floats, with NaN for each one that is missing or cannot be read safely."""
    if decimal not in (None, ".", ","):
        raise DataError(f'decimal (DECIMAL) must be ".", "," or None, not {decimal!r}.')
    mark = _own_mark(cells, 2) or decimal or common or _own_mark(cells, 1)
    text = " ".join([cell for cell in cells if isinstance(cell, str)])
    values = None
    if re.fullmatch(f"[-+0-9eE {mark or ''}]*", text):
        with suppress(ValueError):  # Plain digits: NumPy reads the whole column at once.
            values = np.array([c.replace(",", ".") if type(c) is str else c for c in cells], float)
    if values is None:
        values = np.array([_to_number(cell, mark) for cell in cells], float)
    has_thousands = mark and OTHER_MARK[mark] in text
    if mark and (has_thousands or mark in text and not (decimal or _own_mark(cells, 1))):
        sign = OTHER_MARK[mark] if has_thousands else mark
        marked = np.array([sign in str(cell) and bool(OPEN.fullmatch(str(cell))) for cell in cells])
        others = np.abs(values[~marked & np.isfinite(values) & (values != 0)])
        if not has_thousands:  # Beside 980, a 1.250 may be over a thousand.
            values[marked & (others >= 100).any()] = np.nan
        elif len(others):  # Among 6,8 and 4,9, a 5.125 is the wrong key, and not five thousand.
            leap = 3 if (others % 1).any() else np.inf if decimal else 30
            values[marked & (np.abs(values[marked]) > leap * others.max()).all()] = np.nan
    return np.where(np.isfinite(values), values, np.nan)


def _to_number(cell: Any, mark: str | None) -> Any:
    if not isinstance(cell, str):
        return cell
    if not NUMBER[mark or "."].fullmatch(cell) or (mark is None and OPEN.fullmatch(cell)):
        return None
    return re.sub(THOUSANDS[mark or "."], "", cell).replace(",", ".").replace("−", "-")
