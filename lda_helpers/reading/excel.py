"""Read Excel workbooks."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from .cells import (
    NO_RESULT,
    is_number,
    tidy,
)
from .limits import check_cells, check_size

Cell = tuple[int, int, Any]  # row, column (both from 1) and value


def _choose_sheet(sheets: dict[str, Iterable[Cell]], sheet: str | None) -> str:
    if sheet is not None:
        found = [name for name in sheets if name.strip().lower() == str(sheet).strip().lower()]
        problem = f"The workbook has no sheet named {sheet!r}. Its sheets are {listing(sheets)}."
    else:
        found = [name for name, cells in sheets.items() if len(sheets) == 1 or _has_data(cells)]
        problem = f"Several sheets have data: {listing(found)}."
        if not found:
            problem = f"The sheets {listing(sheets)} are empty or have no numbers."
    if len(found) == 1 or sheet in found:
        return sheet if sheet in found else found[0]
    name = (found or list(sheets))[0]
    raise DataError(f'{problem} Choose one by name: sheet="{name}" (SHEET in the notebook).')


def _has_data(cells: Iterable[Cell]) -> bool:
    """Is there a number below the first row? A sheet of notes has none."""
    filled = (cell for cell in cells if cell[2] != "")
    top = next(filled, (0,))[0]
    return any(row > top and is_number(tidy([value])[0]) for row, _, value in filled)


def _to_grid(cells: Iterable[Cell], merged: Iterable[tuple[int, int, int]]) -> pd.DataFrame:
    """Only the rows and columns in use, so a stray cell far away costs nothing.

    `merged` holds (top row, bottom row, column). A merged cell counts for each of its rows.
    """
    found = np.array([cell for cell in cells if cell[2] != ""], dtype=object).reshape(-1, 3)
    rows, i = np.unique(found[:, 0].astype(int), return_inverse=True)
    columns, j = np.unique(found[:, 1].astype(int), return_inverse=True)
    check_cells(len(rows) * len(columns))
    grid = np.full((len(rows), len(columns)), "", dtype=object)
    grid[i, j] = [str(value).upper() if isinstance(value, bool) else value for value in found[:, 2]]
    for top, bottom, column in merged:
        start, stop = np.searchsorted(rows, [top, bottom + 1])
        if start < stop and rows[start] == top:
            grid[start:stop, columns == column] = grid[start, columns == column]
    return pd.DataFrame(grid, rows, columns, dtype=object)


def read_xlsx(raw: bytes, sheet: str | None) -> pd.DataFrame:
    from openpyxl import load_workbook
    from openpyxl.utils import range_boundaries

    archive = zipfile.ZipFile(io.BytesIO(raw))
    check_size(sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook is")
    with warnings.catch_warnings():
        # openpyxl warns about styles and drop-down lists that it skips. We only need the values.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        book = load_workbook(io.BytesIO(raw), read_only=True, data_only=True, keep_links=False)
        name = _choose_sheet({page.title: _xlsx_cells(page) for page in book.worksheets}, sheet)
        # In its fast mode openpyxl does not list merged cells, so look in the sheet's own XML.
        xml = archive.read(book[name]._worksheet_path)
        ranges = re.findall(rb"mergeCell ref=[\"']([A-Z]+\d+:[A-Z]+\d+)", xml)
        merged = [(b[1], b[3], b[0]) for b in (range_boundaries(r.decode()) for r in ranges)]
        cells = list(_xlsx_cells(book[name], blanks=True))
        # A formula that Excel never calculated is stored with no result, or with a dummy 0.
        uncalculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        empty = (None, 0) if uncalculated else (None,)
        suspects = {(row, column) for row, column, value in cells if value in empty}
        if suspects and re.search(rb"</(\w+:)?f>", xml):
            page = load_workbook(io.BytesIO(raw), read_only=True, keep_links=False)[name]
            typed = (cell for cell in _xlsx_cells(page) if cell[:2] in suspects)
            cells += [(row, column, NO_RESULT) for row, column, value in typed if value != 0]
    return _to_grid((cell for cell in cells if cell[2] is not None), merged)


def _xlsx_cells(page: Any, blanks: bool = False) -> Iterator[Cell]:
    from openpyxl.cell.read_only import EMPTY_CELL

    page.reset_dimensions()  # The stated size of a sheet is often wrong.
    count = 0
    for row in page.iter_rows():
        count += len(row) + 1
        check_cells(count)
        for cell in row:
            if cell is EMPTY_CELL:
                continue
            if cell.value is not None or (blanks and cell.data_type == "n"):
                yield cell.row, cell.column, cell.value


def read_xls(raw: bytes, sheet: str | None) -> pd.DataFrame:
    import xlrd

    book = xlrd.open_workbook(
        file_contents=raw, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    name = _choose_sheet({page.name: _xls_cells(page) for page in book.sheets()}, sheet)
    page = book.sheet_by_name(name)
    merged = [(top + 1, bottom, left + 1) for top, bottom, left, _ in page.merged_cells]
    return _to_grid(_xls_cells(page), merged)


def _xls_cells(page: Any) -> Iterator[Cell]:
    import xlrd

    # This format stores dates, errors and TRUE as numbers. They must not pass as measurements.
    meaning = {
        xlrd.XL_CELL_NUMBER: lambda value: int(value) if value % 1 == 0 else value,
        xlrd.XL_CELL_DATE: lambda value: xlrd.xldate_as_datetime(value, page.book.datemode),
        xlrd.XL_CELL_ERROR: xlrd.error_text_from_code.get,
        xlrd.XL_CELL_BOOLEAN: bool,
    }
    for row, cells in enumerate(page.get_rows(), 1):
        for column, cell in enumerate(cells, 1):
            yield row, column, meaning.get(cell.ctype, str)(cell.value)
