"""Open a file of any supported kind, and give each column its type."""

import re
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd

from ..checks.errors import MAX_GROUPS, DataError, listing
from .cells import common_mark, mostly_numbers, tidy, to_numbers
from .excel import read_workbook
from .layout import Table, check_size, cut_table, find_start
from .names import folded
from .rows import Source
from .text import SAVE_AGAIN, read_text

PROGRAMS = {".sav": "sav", ".zsav": "sav", ".dta": "dta", ".sas7bdat": "sas7bdat", ".xpt": "xport"}
ENDINGS = {".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xls", ".ods", *PROGRAMS}


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The table in a file. A column with a typo stays text, and `prepare` names the typo."""
    path = Path(path).expanduser()
    raw, separator, labels = _read_bytes(path), None, dict[str, dict]()
    try:  # The first bytes tell the format, even if the name has the wrong ending.
        if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            grid, rows = read_workbook(raw, sheet)
            columns, rows = cut_table(grid, rows, *find_start(grid, rows))
        elif program := "sav" if raw[:3] == b"$FL" else PROGRAMS.get(path.suffix.lower()):
            (columns, rows), labels = _read_program(path, program, encoding)
        else:
            (columns, rows), separator = read_text(raw, encoding)
    except (DataError, ImportError, MemoryError):
        raise
    except Exception as error:  # Each library has its own errors for a damaged file.
        raise DataError(f"'{path.name}' is damaged or has a password. {SAVE_AGAIN}") from error
    common = common_mark((cells for _, cells in columns), expect_point=separator in (",", " "))
    table = pd.DataFrame({k: _typed(c, decimal, common) for k, (_, c) in enumerate(columns)})
    table.columns = [name for name, _ in columns]
    table.attrs["lda_source"] = Source(table.copy(), rows, (decimal, common), labels)
    return table


def _read_bytes(path: Path) -> bytes:
    if re.search(r"[\x00-\x1f\x80-\x9f]", str(path)):
        raise DataError(
            f"The path {str(path)!r} has lost a backslash: Python reads \\t or \\n as one special "
            'character. Put an r before the quotes, as in r"C:\\data\\new.csv", or use / for \\.'
        )
    try:
        if path.is_file():
            check_size(path.stat().st_size, "bytes")
            return path.read_bytes()
        folder = next(place for place in (path, path.parent, Path()) if place.is_dir()).resolve()
        files = [file.name for file in folder.glob("[!~]*") if file.suffix.lower() in ENDINGS]
    except OSError as error:
        raise DataError(f"'{path}' cannot be opened. If it is open in Excel, close it.") from error
    nearest = listing(get_close_matches(path.name, files, 20, 0)) or "none"
    raise DataError(
        f"The file '{path}' was not found. The data files in '{folder}' are: {nearest}. Copy your "
        "file there, or give its full path with / between the folders. Include the ending."
    )


def _read_program(path: Path, kind: str, encoding: str | None) -> tuple[Table, dict]:
    import pyreadstat

    read = getattr(pyreadstat, f"read_{kind}")
    _, about = read(str(path), metadataonly=True, encoding=encoding)
    check_size((about.number_rows or 0) * len(about.column_names), "cells")
    data = read(str(path), encoding=encoding)[0].dropna(how="all")  # User-missing codes are NaN.
    columns = [(k, c.to_numpy() if c.dtype == float else tidy(c)) for k, c in data.items()]
    labels = {folded(name): codes for name, codes in about.variable_value_labels.items()}
    return (columns, data.index.to_numpy() + 1), labels


def _typed(cells: np.ndarray, decimal: str | None, common: str | None) -> np.ndarray | list:
    """A column as numbers if every cell is one, and otherwise as it was typed."""
    if cells.dtype == object:
        codes, distinct = pd.factorize(cells)  # A missing cell has the code -1.
        numbers = to_numbers(distinct, decimal, common) if mostly_numbers(cells) else None
        if numbers is None or np.isnan(numbers).any() or _are_codes(distinct, numbers):
            return cells.tolist()
        cells = np.append(numbers, np.nan)[codes]
    whole = (np.abs(cells) < 2**53).all() and (cells == np.round(cells)).all()
    return cells.astype("int64") if whole else cells


def _are_codes(distinct: np.ndarray, numbers: np.ndarray) -> bool:
    """Would group codes be spoiled as numbers? 01 would lose its 0, and 1.10 would join 1.1."""
    if len(distinct) > 2 * MAX_GROUPS:
        return False
    typed = {re.sub(r"[.,]0{1,2}$", "", str(cell)) for cell in distinct}
    return len(typed) > len(set(numbers)) or any(re.match(r"0\d", code) for code in typed)
