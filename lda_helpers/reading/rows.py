"""Say where a row is, in the numbers that the student sees in the file."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..checks.errors import listing


@dataclass(frozen=True, eq=False, repr=False)
class Source:
    """What `read_table` knows about the file. It travels in `table.attrs["lda_source"]`."""

    table: pd.DataFrame  # as it was read
    rows: np.ndarray  # the row number in the file, for each row of that table
    marks: tuple[str | None, str | None]  # the user's decimal mark, and the file's own
    labels: dict  # SPSS value labels, by column

    def __deepcopy__(self, memo: object) -> "Source":
        return self  # pandas copies attrs at nearly every step, and nothing here changes.


def file_rows(table: pd.DataFrame) -> pd.Series:
    """Each row's number in the file, named "row". If that is not known, its "index" label."""
    source = table.attrs.get("lda_source")
    if source and table.index.dtype.kind in "iu" and table.index.isin(source.table.index).all():
        now, before = dict(table.items()), dict(source.table.loc[table.index].items())
        same = [name for name in now if name in before and now[name].equals(before[name])]
        edited = len(same) < len(now.keys() & before.keys())
        # If the user edited some columns, the others must be enough to tell the rows apart.
        if same and not (edited and source.table[same].duplicated().any()):
            return pd.Series(source.rows[table.index.to_numpy(dtype=int)], table.index, name="row")
    return pd.Series(table.index.to_flat_index(), table.index, name="index")


def where(chosen: pd.Series) -> str:
    """Such as "rows 4, 9". `chosen` holds True or False, and its index is from `file_rows`."""
    rows = chosen.index[chosen.to_numpy()]
    return f"{'rows' if rows.name == 'row' and len(rows) > 1 else rows.name} {listing(rows, 10)}"
