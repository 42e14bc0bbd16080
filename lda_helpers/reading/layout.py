"""Find the table in a grid of cells, and limit its size."""

from itertools import islice

import numpy as np
import pandas as pd

from ..checks.errors import DataError
from .cells import is_number, mostly_numbers, tidy
from .names import tidy_name

Table = tuple[list[tuple[str, np.ndarray]], np.ndarray]  # named columns of cells, and row numbers
LIMITS = {"bytes": 200_000_000, "cells": 20_000_000}


def check_size(size: int, unit: str) -> None:
    if size > LIMITS[unit]:
        raise DataError(f"The limit is {LIMITS[unit]:,} {unit}. Copy a part into a new file.")


def find_start(grid: np.ndarray, rows: np.ndarray) -> tuple[int, bool]:
    """The fullest row above the numbers, which starts the table, and whether it holds names."""
    used = list(islice((k for k, row in enumerate(grid) if pd.notna(tidy(row)).any()), 100))
    if not used:
        raise DataError("The file is empty. Check that you saved the data in this file.")
    cells = tidy(grid[used].ravel()).reshape(len(used), -1)
    counts = pd.notna(cells).sum(axis=0)
    cells = cells[:, 2 * counts > np.median(counts[counts > 1] if counts.max() > 1 else 1)]
    filled = pd.notna(cells).sum(axis=1)
    wide = np.flatnonzero(2 * filled > filled.max())
    numeric = [mostly_numbers(column) for column in cells.T]
    candidates = [wide[0]]
    for i in wide[1:]:
        if 2 * sum(map(is_number, cells[i, numeric])) >= sum(numeric):
            break
        candidates.append(i)
    gaps_above = rows[used] - np.arange(len(used))
    i = max(candidates, key=lambda i: (filled[i], -sum(map(is_number, cells[i])), gaps_above[i]))
    return used[i], _holds_names(cells[i], cells[i + 1 :])


def _holds_names(first: np.ndarray, below: np.ndarray) -> bool:
    """Names are unlike the cells below them. A first case shares at least its group with others."""
    again = (below == first).any(axis=0) & pd.notna(first)
    for j in np.flatnonzero(~again & pd.notna(first)):
        values = below[pd.notna(below[:, j]), j]
        if not is_number(first[j]) if mostly_numbers(values) else len(set(values)) < len(values):
            return True
    numbered = len(first) > 2 and all(str(cell) == str(k) for k, cell in enumerate(first))
    measured = all(map(is_number, first)) or any(is_number(c) and "." in str(c) for c in first)
    return numbered or not (again.any() or measured)


def cut_table(grid: np.ndarray, rows: np.ndarray, start: int, named: bool) -> Table:
    """The columns and their row numbers, without empty rows and without notes at the bottom."""
    body, rows = grid[start + named :], rows[start + named :]
    used = np.flatnonzero((grid[start:] != "").any(axis=0))
    columns = [_tidy_column(body[:, j]) for j in used]
    names = [tidy_name(c if isinstance(c, str) else tidy([c])[0]) for c in grid[start, used]]
    names = names if named else [f"V{k + 1}" for k in range(len(used))]
    filled = np.array([pd.notna(column) for column in columns])
    kept = np.flatnonzero(filled[[name != "" for name in names]].any(axis=0))
    while len(kept) > 1:
        # A note has no number, repeats nothing above it, and is short or set apart.
        last = kept[-1]
        words = [column for column, has in zip(columns, filled[:, last], strict=True) if has]
        if any(is_number(column[last]) or column[last] in column[:last] for column in words):
            break
        if len(words) >= filled[:, kept[0]].sum() and rows[last] == rows[kept[-2]] + 1:
            break
        kept = kept[:-1]
    if not len(kept):
        raise DataError("The file is empty under the column names. Is this the right file?")
    return [
        (name or f"unnamed {j + 1}", column[kept])
        for name, j, column, has in zip(names, used, columns, filled, strict=True)
        if has[kept].any() or (name and named)
    ], rows[kept]


def _tidy_column(cells: np.ndarray) -> np.ndarray:
    if (kinds := set(map(type, cells))) != {str}:
        return cells.astype(float) if kinds <= {float, int} else tidy(cells)
    codes, distinct = pd.factorize(cells)  # Each value once, however often it comes.
    return tidy(distinct)[codes]
