"""Find columns by name, whatever the letter case."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd

from ..checks.errors import DataError, listing


def tidy_name(text: object) -> str:
    return unicodedata.normalize("NFC", " ".join(str(text).split()))


def folded(text: object) -> str:
    return tidy_name(text).casefold()


def as_list(names: Any) -> list[Any]:
    """One name or several, as a list."""
    is_many = isinstance(names, Iterable) and not isinstance(names, str)
    return list(names) if is_many else [] if names is None else [names]


def find_columns(table: pd.DataFrame, names: Any, role: str) -> dict[Hashable, int]:
    """The position of each column. An exact match comes before one in another letter case."""
    if not isinstance(table, pd.DataFrame):
        raise DataError("The table must be a DataFrame. Read a file with read_table first.")
    places = defaultdict(list)
    for k, column in enumerate(table.columns):
        for form in (str, folded):
            places[form, form(column)].append(k)
    real = f"The columns are {listing(table.columns, 200)}."
    columns: dict[int, Hashable] = {}
    for name in as_list(names):
        found = places[str, str(name)] or places[folded, folded(name)]
        if not found:
            advice = "Put each name in its own quotes" if "," in str(name) else "Use one of these"
            raise DataError(f"There is no column named '{name}'. {real} {advice}.")
        if len(found) > 1:
            raise DataError(f"The name '{name}' is duplicated. {real} Give each its own name.")
        if found[0] in columns:
            raise DataError(f"The column '{name}' is named twice. Name it only once.")
        columns[found[0]] = name
    if not columns:
        raise DataError(f"Name the {role}. {real}")
    return {name: k for k, name in columns.items()}


def way_on(keep: list[Any], name: Any) -> str:
    """The end of a message about something that the user may want to keep."""
    return f"set keep={[*keep, name]} (KEEP in the notebook)."
