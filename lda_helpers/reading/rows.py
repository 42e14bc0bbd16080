"""Say where a row is, in the numbers that the student sees in the file."""

from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import listing
from .layout import Source


def file_rows(table: pd.DataFrame) -> pd.Series:
    """For each row of the table, its row number in the file, as a Series named "row".

    If the table is not from a file, or its rows have been renumbered, this gives the index labels
    themselves, and the Series is named "index".
    """
    source = source_of(table)
    rows = source.rows_of(table) if source else None
    if rows is None:
        return pd.Series(table.index.to_flat_index(), table.index, name="index")
    return pd.Series(rows, table.index, name="row")


def source_of(table: pd.DataFrame) -> Source | None:
    source = table.attrs.get("source")
    return source if isinstance(source, Source) else None


def row_numbers(table: pd.DataFrame, chosen: Any, rows: pd.Series | None = None) -> str:
    """Such as "rows 4, 9"."""
    rows = (file_rows(table) if rows is None else rows)[np.asarray(chosen)]
    word = "rows" if rows.name == "row" and len(rows) > 1 else rows.name
    return f"{word} {listing(rows, 10)}"
