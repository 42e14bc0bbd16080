"""Give each student their own rows of a table."""

import hashlib
from numbers import Integral

import pandas as pd

from ..checks.errors import DataError, listing


def sample_for(student_id: str | int, table: pd.DataFrame, group: str, size: int) -> pd.DataFrame:
    """One student's own rows of `table`: `size` rows from each group in the column `group`.

    The same ID gives the same rows on every computer and with every library version:

    1. Write the ID as text, remove the spaces around it, and put it in lower case.
    2. For each row, join the ID, a colon and the row's index label, such as `ab123:17`.
    3. Take the SHA-256 hash of that text in UTF-8, written in hexadecimal.
    4. In each group, keep the `size` rows whose hashes come first in sorted order.

    The rows keep their labels and their order. A smaller sample lies inside a larger one.
    """
    key = normalise_id(student_id)
    _check_table(table, group)
    _check_size(table[group], size)
    hashes = [hashlib.sha256(f"{key}:{label}".encode()).hexdigest() for label in table.index]
    ranked = pd.DataFrame({"hash": hashes, "group": table[group].to_numpy()}).sort_values("hash")
    positions = ranked.groupby("group", sort=False).head(size).index
    return table.iloc[positions.sort_values()].copy()


def normalise_id(student_id: object) -> str:
    """The ID as text, in lower case and without the spaces around it."""
    key = str(student_id).strip().lower()
    if not _is_text_or_integer(student_id) or key in ("", "...", "…"):
        raise DataError(
            "The student ID is not filled in, or it is not text or a whole number. "
            'Type your own ID between quotes, like this: STUDENT_ID = "AB12345".'
        )
    return key


def _is_text_or_integer(value: object) -> bool:
    return isinstance(value, str | Integral) and not isinstance(value, bool)


def _check_table(table: pd.DataFrame, group: str) -> None:
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise DataError("The table must be a DataFrame with rows, such as lh.load_crabs().")
    if list(table.columns).count(group) != 1:
        raise DataError(
            f"The table needs exactly one column called {group!r}. "
            f"Choose the group column from: {listing(table.columns)}."
        )
    # Other labels, such as dates, are written differently by different library versions.
    if not (table.index.is_unique and all(map(_is_text_or_integer, table.index))):
        raise DataError(
            "Each row needs its own index label, either text or a whole number. "
            "Use table.reset_index(drop=True) first."
        )
    missing = table.index[table[group].isna()]
    if len(missing):
        raise DataError(
            f"Column {group!r} is empty in rows {listing(missing, most=10)}. "
            f"Remove these rows first, with table.dropna(subset=[{group!r}])."
        )


def _check_size(labels: pd.Series, size: int) -> None:
    if isinstance(size, bool) or not isinstance(size, Integral) or size < 1:
        raise DataError(f"The size must be a whole number, 1 or more. It is {size!r}.")
    counts = labels.astype(object).value_counts()
    too_small = counts.index[counts < size]
    if len(too_small):
        raise DataError(
            f"These groups have fewer than {size} rows: {listing(too_small, most=10)}. "
            f"Use a size of {counts.min()} or less, or leave these groups out."
        )
