"""Open a file of any supported kind, and give each column its type."""

import os
import re
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd

from ..checks.errors import MAX_GROUPS, DataError, listing
from .cells import (
    column_mark,
    common_mark,
    mostly_numbers,
    tidy,
    to_numbers,
)
from .excel import read_xls, read_xlsx
from .layout import Source, cut_table, find_header
from .limits import SAVE_AGAIN, check_cells, check_size
from .text import read_text


def read_table(
    path: str | os.PathLike[str], *, sheet: str | None = None, decimal: str | None = None
) -> pd.DataFrame:
    """The table in a CSV, TSV, .xlsx, .xls or .sav file.

    `sheet` names the sheet, if a workbook has several with data. `decimal` is "." or ",", if the
    file does not show what 1.234 means. A column with a typo stays text, and `prepare` names the
    typo if you use that column.
    """
    if decimal not in (None, ".", ","):
        raise DataError(f'decimal (DECIMAL) must be ".", "," or None, not {decimal!r}.')
    cells, separator, labels = _read_cells(Path(path).expanduser(), sheet)
    if cells.empty:
        raise DataError("The file has no rows of data. Check that this is the right file.")
    columns = [column.to_numpy() for _, column in cells.items()]
    common = common_mark(column for column in columns if column.dtype == object)
    marks = [decimal or _mark(column, common, separator) for column in columns]
    table = pd.DataFrame(dict(enumerate(map(_typed, columns, marks))))
    table.columns = list(cells.columns)
    rows = cells.index.to_numpy()
    table.attrs["source"] = Source(table.copy(), rows, dict(zip(table, marks, strict=True)), labels)
    return table


def _mark(cells: np.ndarray, common: str | None, separator: str | None) -> str | None:
    """The decimal mark of one column, or None if the file leaves it open."""
    if cells.dtype != object:
        return "."
    mark = column_mark(cells, common)
    if mark is None and separator == ",":
        # Between commas 1.234 has a decimal point, unless a 950 in its column casts doubt.
        sample = [cell for cell in cells[:1000] if cell is not None]
        hundreds = any(len(cell) == 3 and cell.isdigit() for cell in sample)
        if any("." in cell for cell in sample) and not hundreds:
            return "."
    return mark


def _typed(cells: np.ndarray, mark: str | None) -> pd.Series:
    """A column as numbers if every cell is one, and otherwise as it was typed."""
    values = cells
    if cells.dtype == object:
        if not mostly_numbers(cells):
            return pd.Series(cells.tolist())
        codes, distinct = pd.factorize(cells)  # A missing cell has the code -1.
        numbers, unread = to_numbers(distinct, mark)
        if unread.any() or _are_codes(distinct, numbers):
            return pd.Series(cells.tolist())
        values = np.append(numbers, np.nan)[codes]
    whole = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
    return pd.Series(values, dtype="int64" if whole else float)


def _are_codes(distinct: np.ndarray, numbers: np.ndarray) -> bool:
    """Would group codes be spoiled as numbers? 01 would lose its 0, and 1.10 would join 1.1."""
    if len(distinct) > 2 * MAX_GROUPS:
        return False
    typed = {re.sub(r"[.,]0{1,2}$", "", str(cell)) for cell in distinct}
    return len(typed) > len(set(numbers)) or any(re.match(r"0\d", code) for code in typed)


def _read_cells(path: Path, sheet: str | None) -> tuple[pd.DataFrame, str | None, dict]:
    """Tidy cells on the file's row numbers, the separator of a CSV, and SPSS value labels."""
    try:
        if not path.is_file():
            similar = get_close_matches(
                path.name, [file.name for file in path.parent.glob("*.*")], 1, 0.7
            )
            guess = f" Did you mean {listing(similar)}?" if similar else ""
            raise DataError(
                f"The file '{path}' was not found.{guess} "
                f"Copy it into the folder '{Path.cwd()}', or "
                "give its full path with / between the folders. Include the ending, such as .xlsx."
            )
        check_size(path.stat().st_size, "The file is")
        raw = path.read_bytes()
    except OSError as error:
        raise DataError(f"'{path}' cannot be opened. If it is open in Excel, close it.") from error
    # The first bytes tell the format, even if the name has the wrong ending.
    if not raw.startswith((b"$FL2", b"$FL3", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_text(raw)
    try:
        if raw.startswith(b"$FL"):
            return _read_spss(path)
        grid = read_xlsx(raw, sheet) if raw.startswith(b"PK") else read_xls(raw, sheet)
    except (DataError, ImportError, MemoryError):
        raise
    except Exception as error:  # Each library has its own errors for a damaged file.
        raise DataError(
            f"'{path.name}' cannot be read. It is damaged, has a password, or is another kind "
            f"of file. {SAVE_AGAIN}"
        ) from error
    return cut_table(grid, find_header(grid)), None, {}


def _read_spss(path: Path) -> tuple[pd.DataFrame, None, dict]:
    import pyreadstat

    _, about = pyreadstat.read_sav(str(path), metadataonly=True)
    check_cells((about.number_rows or 0) * len(about.column_names))
    data, about = pyreadstat.read_sav(str(path))  # User-missing codes come back as NaN.
    data.index = pd.RangeIndex(1, len(data) + 1)
    for name in data.select_dtypes(exclude="floating"):
        data[name] = pd.Series(tidy(data[name]), data.index, dtype=object)
    return data.dropna(how="all"), None, about.variable_value_labels
