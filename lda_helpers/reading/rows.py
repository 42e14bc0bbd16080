"""Say where a row is, in the numbers that the student sees in the file."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import listing


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """What `read_table` knows about the file. It travels in `table.attrs["source"]`."""

    table: pd.DataFrame  # as it was read
    rows: np.ndarray  # the row number in the file, for each row of that table
    decimal: str | None  # the decimal mark that the user gave
    common: str | None  # the decimal mark that the file shows
    labels: dict[Any, dict[Any, str]] = field(default_factory=dict)  # value labels, by column

    def __deepcopy__(self, memo: object) -> "Source":
        return self  # pandas copies attrs at nearly every step, and nothing here changes.


def source_of(table: pd.DataFrame) -> Source | None:
    source = table.attrs.get("source")
    return source if isinstance(source, Source) else None


def file_rows(table: pd.DataFrame) -> pd.Series:
    """For each row of the table, its row number in the file, as a Series named "row".

    If the table is not from a file, or its rows have been renumbered, this gives the index labels
    themselves, and the Series is named "index".
    """
    source = source_of(table)
    if source and table.index.dtype.kind in "iu" and table.index.isin(source.table.index).all():
        now, before = (
            dict(table.items()),
            source.table.loc[:, ~source.table.columns.duplicated("last")],
        )
        shared = {name: column for name, column in before.loc[table.index].items() if name in now}
        same = [name for name in shared if shared[name].equals(now[name])]
        # If the user edited some columns, the others must be enough to tell the rows apart.
        if same and (len(same) == len(shared) or not before.duplicated(same).any()):
            return pd.Series(source.rows[table.index.to_numpy(dtype=int)], table.index, name="row")
    return pd.Series(table.index.to_flat_index(), table.index, name="index")


def row_numbers(rows: pd.Series, chosen: Any) -> str:
    """Such as "rows 4, 9". `rows` comes from `file_rows`."""
    rows = rows[np.asarray(chosen)]
    return f"{'rows' if rows.name == 'row' and len(rows) > 1 else rows.name} {listing(rows, 10)}"
