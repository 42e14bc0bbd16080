"""Read CSV and TSV files."""

import csv
import io
import re
import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from .cells import (
    is_number,
    mostly_numbers,
    tidy,
)
from .layout import cut_table, find_header
from .limits import SAVE_AGAIN, check_cells


def read_text(raw: bytes) -> tuple[pd.DataFrame, str, dict]:
    from bs4 import UnicodeDammit

    text = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise DataError(f"The file is not text, a workbook or an SPSS file. {SAVE_AGAIN}")
    declared = re.match(r'"?sep=(.)"?[,;\t ]*(?=[\r\n]|$)', text, re.IGNORECASE)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else max("\t;,|", key=lambda s: _fit(text[:50_000], s))
    grid, widths = _split(text, separator)
    header = find_header(grid)
    body = widths.loc[header + 1 :][lambda width: width > 1]
    # R's write.table leaves out the header's first cell, above the row names.
    from_r = (separator != "," or text.startswith('"')) and (body == widths[header] + 1).all()
    if from_r and len(body) and grid.loc[body.index, 1].is_unique:
        last = grid.loc[body.index, widths[header] + 1]
        if (last.str.strip() != "").any():
            grid.loc[header] = ["", *grid.loc[header].iloc[:-1]]
            widths[header] += 1
    cells = cut_table(grid, header)
    _check_widths(grid, widths.loc[cells.index], int(widths[header]))
    return cells, separator, {}


def _records(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _fit(text: str, separator: str) -> float:
    """How well a separator fits: the share of cells with no other separator left inside."""
    cells = [cell.strip() for row in _records(text, separator) for cell in row if cell.strip()]
    good = sum(not re.search("[\t;,|]", cell) or is_number(cell) for cell in cells)
    return good / max(len(cells), 1)


def _split(text: str, separator: str) -> tuple[pd.DataFrame, pd.Series]:
    """The grid of cells, and how many cells each row really had."""
    check_cells(text.count(separator) + max(text.count("\n"), text.count("\r")))
    flat: list[str] = []
    lengths: list[int] = []
    try:
        for record in _records(text, separator):
            flat += map(sys.intern, record)  # Equal cells share one string, which saves memory.
            lengths.append(len(record))
    except csv.Error as error:
        raise _open_quote(len(lengths) + 1) from error
    check_cells(len(lengths) * max(lengths, default=0))
    widths = pd.Series(lengths, range(1, len(lengths) + 1), dtype=int)
    grid = np.full((len(lengths), max(lengths, default=0)), "", dtype=object)
    grid[np.arange(grid.shape[1]) < widths.to_numpy()[:, None]] = np.array(flat, dtype=object)
    if '"' in text and "\n" in "".join(flat):
        _check_quotes(grid, separator, int(widths[widths > 0].median()))
    return pd.DataFrame(grid, widths.index, range(1, grid.shape[1] + 1), dtype=object), widths


def _check_quotes(grid: np.ndarray, separator: str, width: int) -> None:
    """A quote that is never closed swallows the rows after it into one cell."""
    for row, record in enumerate(grid, 1):
        for cell in record:
            lines = cell.split("\n")[1:]
            parts = (line.split(separator) for line in lines)
            if any(len(p) == width and any(is_number(v.strip()) for v in p) for p in parts):
                raise _open_quote(row)


def _open_quote(row: int) -> DataError:
    return DataError(f'Row {row} has a quote (") that is not closed. Remove it or close it.')


def _check_widths(grid: pd.DataFrame, widths: pd.Series, names: int) -> None:
    """Refuse a row with too many or too few cells, whose values may be in the wrong columns."""
    usual = int(widths.median()) if len(widths) else names
    body = grid.loc[widths.index]
    spills = (body.loc[:, names + 1 :].to_numpy(dtype=object) != "").any(axis=1)
    odd = spills & (widths > names)
    for width in set(widths) - {usual, 1}:
        last = tidy(body[min(usual, names)].to_numpy())
        if width < min(usual, names):  # Some programs leave out an empty comment at the end.
            odd |= (widths == width) & mostly_numbers(last)
        elif width > names:  # Harmless, unless a value was pushed into an empty last column.
            odd |= (widths == width) & pd.notna(last) & pd.isna(last).any()
    if odd.any():
        row = odd.idxmax()
        raise DataError(
            f"Row {row} has {widths[row]} cells, but the header has {names}: "
            f"{listing(grid.loc[row].iloc[: widths[row]], 12)}. Its values may be in the wrong "
            "columns. Add or remove a separator. In a file with commas between the cells, a "
            'number with a decimal comma needs quotes: "1,5".'
        )
