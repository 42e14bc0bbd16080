"""Find the table in a grid of cells, and remember where in the file each row came from."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import DataError
from .cells import is_number, mostly_numbers, tidy


def find_header(grid: pd.DataFrame) -> int:
    """The row that holds the column names: the fullest one above the first row of data.

    The grid's index holds the row numbers. Titles and empty rows may come first.
    """
    with_text = (k for k, row in enumerate(grid.to_numpy()) if any(cell != "" for cell in row))
    top = grid.iloc[list(islice(with_text, 500))]
    cells = tidy(top.to_numpy().ravel()).reshape(top.shape)
    used = pd.notna(cells).any(axis=1)
    cells, rows = cells[used], top.index[used].to_numpy()
    if len(rows) < 2:
        raise DataError(
            "The file is empty, or has no rows under the column names. "
            "Check that you saved the data, and that this is the right file."
        )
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
    gaps_above = rows - np.arange(len(rows))

    def merit(i: int) -> tuple[int, int, int]:
        return filled[i], -sum(map(is_number, cells[i])), gaps_above[i]

    return int(rows[max(candidates, key=merit)])


def cut_table(grid: pd.DataFrame, header: int) -> pd.DataFrame:
    """Tidy cells under their column names, without empty rows and without notes at the bottom."""
    body = grid.loc[header + 1 :]
    table = pd.DataFrame(
        {k: _tidy_column(body[k].to_numpy()) for k in body}, body.index, dtype=object
    )
    names = pd.Series([" ".join(str(name).split()) for name in grid.loc[header]], grid.columns)
    filled = table.notna()
    count = filled.loc[:, names != ""].sum(axis=1)
    rows = count.index[count > 0]
    if (count > 1).any():  # A note is a lone cell, with an empty row between it and the table.
        tail = rows[rows >= count.index[count > 1][-1]]
        notes = tail[tail - tail[0] > np.arange(len(tail))]
        first = table.loc[notes].to_numpy()[filled.loc[notes].to_numpy()]
        if not any(map(is_number, first)):
            rows = rows[: len(rows) - len(notes)]
    keep = names[(names != "") | filled.loc[rows].any()]
    labels = [name or f"unnamed {k}" for k, name in keep.items()]
    return table.loc[rows, keep.index].set_axis(labels, axis=1)


def _tidy_column(cells: np.ndarray) -> np.ndarray:
    codes, distinct = pd.factorize(cells)  # Each value once, however often it comes.
    return tidy(distinct)[codes]


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """What `read_table` knows about the file. It travels in `table.attrs["source"]`."""

    table: pd.DataFrame  # as it was read
    rows: np.ndarray  # the row number in the file, for each row of that table
    marks: dict[Any, str | None]  # the decimal mark of each column, or None if it is open
    labels: dict[str, dict[Any, str]]  # SPSS value labels, by column

    def __deepcopy__(self, memo: object) -> "Source":
        return self  # pandas copies attrs at nearly every step, and nothing here changes.

    def rows_of(self, table: pd.DataFrame) -> np.ndarray | None:
        """The row numbers in the file, or None if the index no longer points at the same rows."""
        if table.index.dtype.kind not in "iu" or not table.index.isin(self.table.index).all():
            return None
        now = table.loc[:, ~table.columns.duplicated()]
        before = self.table.loc[:, ~self.table.columns.duplicated()]
        shared = [name for name in before if name in now]
        same = [name for name in shared if before[name].loc[now.index].equals(now[name])]
        # If the user edited some columns, the others must be enough to tell the rows apart.
        if same and (same == shared or not before.duplicated(same).any()):
            return self.rows[table.index.to_numpy(dtype=int)]
        return None
