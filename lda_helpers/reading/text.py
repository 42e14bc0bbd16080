"""Read text files, such as CSV."""

import csv
import io
import re
import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from .cells import is_number, mostly_numbers, tidy
from .layout import Table, check_size, cut_table, find_start

SAVE_AGAIN = "Open it in Excel or SPSS and save it again as .xlsx, CSV UTF-8 or .sav."
# Another alphabet, read as Windows-1252: words made of accented letters, or with a sign inside.
GARBLED = re.compile(r"[¡-ÿ]{4}|\b[À-ÿ]{2,}\b|[a-zA-Z][£¥³¹¼¾¿][a-z]")
WEB_PAGE = re.compile(r"\s*(<(!doctype|\?xml|html|head|meta|style|body|div|table)|MIME-V)", re.I)


def read_text(raw: bytes, encoding: str | None) -> tuple[Table, str]:
    """The table, and its separator."""
    text = re.sub("\r\n?", "\n", _decode(raw, encoding).lstrip("\ufeff"))
    if "\0" in text or WEB_PAGE.match(text):
        kind = "not plain text" if "\0" in text else "a web page (HTML or XML)"
        raise DataError(f"Whatever its name says, the file is {kind}. {SAVE_AGAIN}")
    declared = re.match(r'"?sep=(.)"?[,;\t ]*$', text, re.IGNORECASE | re.MULTILINE)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else _find_separator(text[:50_000])
    grid, widths = _split(text, separator)
    rows = np.arange(1, len(grid) + 1)
    if separator == " ":  # Spaces split a title too, into any number of cells.
        grid[: np.argmax(np.isin(np.median(widths[widths > 0]) - widths, [0, 1]))] = ""
    start, named = find_start(grid, rows)
    body, width = np.flatnonzero((widths > 1) & (rows > start + 1)), widths[start]
    # R's write.table leaves out the header's first cell, above the row names.
    from_r = named and (separator != "," or text.startswith('"')) and {*widths[body]} == {width + 1}
    if from_r and len(set(grid[body, 0])) == len(body) and "".join(grid[body, width]).strip():
        grid[start], width = np.roll(grid[start], 1), width + 1
    columns, rows = cut_table(grid, rows, start, named)
    _check_widths(grid[rows - 1], widths[rows - 1], rows, width)
    return (columns, rows), separator


def _decode(raw: bytes, encoding: str | None) -> str:
    try:
        return raw.decode(encoding or ("utf-16" if raw[:2] in b"\xff\xfe\xff" else "utf-8"))
    except (UnicodeError, LookupError):
        text = raw.decode("cp1252", errors="replace")
    if encoding or ("\0" not in text and ("\ufffd" in text or GARBLED.search(text))):
        raise DataError(
            f"The letters in the file do not look like {encoding or 'UTF-8 or Windows-1252'}. Save "
            'it from Excel as "CSV UTF-8". Or name its encoding, such as encoding="cp1251" for '
            'Cyrillic or "cp1252" for Western European letters (ENCODING in the notebook).'
        )
    return text


def _records(text: str, separator: str) -> Iterator[list[str]]:
    if separator == " ":  # A run of spaces and tabs is one separator.
        text = "\n".join(line.strip() for line in text.replace("\t", " ").split("\n"))
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def _find_separator(text: str) -> str:
    """The one that leaves no other inside the cells. Spaces must also free many more digits."""
    clean, even, digits = {}, {}, {}
    for separator in (s for s in "\t;,| " if s in text or s in "\t "):
        records = [record for record in _records(text, separator) if record] or [[]]
        cells = [cell.strip() for record in records for cell in record if cell.strip()]
        words = [cell for cell in cells if not is_number(cell)]
        clean[separator] = -sum(bool(re.search("[\t;,|]", w)) for w in words) / max(len(cells), 1)
        even[separator] = max(np.bincount([len(r) for r in records])[2:], default=0) / len(records)
        digits[separator] = sum(map(len, cells)) - sum(map(len, words))
    best = max((s for s in clean if s != " "), key=lambda s: (clean[s], even[s] == 1, digits[s]))
    fits = clean[" "] >= clean[best] and even[" "] >= even[best] and even[" "] > 0
    return " " if fits and digits[" "] > 2 * digits[best] else best


def _split(text: str, separator: str) -> tuple[np.ndarray, np.ndarray]:
    """The grid of cells, and how many cells each row really had."""
    check_size(text.count("\n") + (separator != " " and text.count(separator)), "cells")
    flat, lengths = list[str](), list[int]()
    try:
        for record in _records(text, separator):
            flat += map(sys.intern, record)  # Equal cells share one string, which saves memory.
            lengths.append(len(record))
    except csv.Error as error:
        raise _open_quote(len(lengths) + 1) from error
    widths = np.array(lengths, dtype=int)
    check_size(len(widths) * widths.max(initial=0), "cells")
    grid = np.full((len(widths), widths.max(initial=0)), "", dtype=object)
    grid[np.arange(grid.shape[1]) < widths[:, None]] = np.array(flat, dtype=object)
    if '"' in text and "\n" in "".join(flat):
        # An open quote swallows the rows after it. A comment may have one line that is like a row.
        usual = np.median(widths[widths > 0])
        for row, cell in ((k, c) for k, line in enumerate(grid, 1) for c in line if "\n" in c):
            lines = [tidy(line.split(separator)) for line in cell.split("\n")[1:]]
            like_rows = sum(len(line) == usual and any(map(is_number, line)) for line in lines)
            quoted = '"' + cell.replace('"', '""') + '"'
            if like_rows > 1 or like_rows and (cell[0] in separator + "\n" or quoted not in text):
                raise _open_quote(row)
    return grid, widths


def _open_quote(row: int) -> DataError:
    return DataError(f'Row {row} has a quote (") that is not closed. Remove it or close it.')


def _check_widths(body: np.ndarray, widths: np.ndarray, rows: np.ndarray, names: int) -> None:
    """Refuse a row with too many or too few cells, whose values may be in the wrong columns."""
    usual = int(np.median(widths))
    odd = (body[:, names:] != "").any(axis=1)
    if (uneven := (widths != usual) & (widths > 1)).any():
        last = tidy(body[:, min(usual, names) - 1])
        # Some programs leave out an empty comment at the end.
        odd |= uneven & (widths < min(usual, names)) & mostly_numbers(last)
        # A separator too many is harmless, unless it pushed a value into an empty last column.
        odd |= uneven & (widths > names) & pd.notna(last) & pd.isna(last).any()
    if odd.any():
        k = odd.argmax()
        raise DataError(
            f"Row {rows[k]} has {widths[k]} cells, but the top row has {names}: "
            f"{listing(body[k, : widths[k]], 12)}. Add or remove a separator, and write NA for a "
            'missing value. A cell with the separator inside needs quotes: "1,5" or "New York".'
        )
