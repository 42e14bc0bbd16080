"""Read one sheet of a workbook."""

import io
import zipfile
from typing import Any

import numpy as np
import python_calamine as calamine

from ..checks.errors import DataError, listing
from .cells import is_number, tidy
from .layout import check_size
from .names import folded


def read_workbook(raw: bytes, sheet: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The grid of cells, and the number of each of its rows."""
    if raw.startswith(b"PK"):
        _check_archive(zipfile.ZipFile(io.BytesIO(raw)))
    book = calamine.load_workbook(io.BytesIO(raw))
    names = [s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible]
    if sheet is not None:
        names = [name for name in book.sheet_names if folded(name) == folded(sheet)]
    grids = {name: _read_sheet(book, name, raw) for name in names}
    filled = [name for name in names if len(grids[name][0]) > 1]
    # A sheet of notes has no number below its first row.
    found = [n for n in filled if any(any(map(is_number, tidy(row))) for row in grids[n][0][1:])]
    found = found or filled or names[:1]
    if len(found) == 1:
        return grids[found[0]]
    problem = "Several sheets have data:" if found else f"There is no sheet named {sheet!r}, only"
    names = found or book.sheet_names
    raise DataError(f'{problem} {listing(names)}. Set sheet="{names[0]}" (SHEET in the notebook).')


def _check_archive(archive: zipfile.ZipFile) -> None:
    check_size(sum(part.file_size for part in archive.infolist()), "bytes")
    # Some programs store a 0 for each formula, and leave the calculation to Excel.
    pending = any(b"fullCalcOnLoad" in archive.read(p) for p in archive.namelist() if "book" in p)
    if pending and any(b"</f><v>0</v>" in archive.read(part) for part in archive.namelist()):
        raise DataError("The formulas have no stored results. Open the file in Excel and save it.")


def _read_sheet(book: Any, name: str, raw: bytes) -> tuple[np.ndarray, np.ndarray]:
    can_merge = b"opendocument" not in raw[:100]  # calamine lists no merged cells for .ods
    try:
        page = book.get_sheet_by_name(name, load_merged_cells=can_merge)
    except calamine.CalamineError:  # A stray cell far away makes the sheet too large for it.
        from openpyxl import load_workbook

        lines = load_workbook(io.BytesIO(raw), read_only=True, data_only=True)[name]
        lines.reset_dimensions()
        return _grid([["" if c is None else c for c in line] for line in lines.values])
    grid, rows = _grid(page.iter_rows(preserve_errors=True) if page.start else [])
    for (top, left), (bottom, _) in page.merged_cell_ranges if can_merge and page.start else []:
        start, stop = np.searchsorted(rows, [top + 1, bottom + 2])
        if start < stop and rows[start] == top + 1 and 0 <= left - page.start[1] < page.width:
            grid[start:stop, left - page.start[1]] = grid[start, left - page.start[1]]
    return grid, rows


def _grid(lines: Any) -> tuple[np.ndarray, np.ndarray]:
    used = {k: line for k, line in enumerate(lines, 1) if line.count("") < len(line)}
    width = max(map(len, used.values()), default=0)
    check_size(len(used) * width, "cells")
    grid = np.full((len(used), width), "", dtype=object)
    for row, line in zip(grid, used.values(), strict=True):
        row[: len(line)] = line
    return grid, np.array(list(used), dtype=int)
