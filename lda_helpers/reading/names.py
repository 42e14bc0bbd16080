"""Find columns by name, whatever the letter case."""

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd

from ..checks.errors import DataError, listing


def tidy_name(text: object) -> str:
    return unicodedata.normalize("NFC", " ".join(str(text).split()))


def find_column(table: pd.DataFrame, name: Hashable) -> int:
    """The position of a column. An exact match comes before one in another letter case."""
    for form in (str, tidy_name, lambda text: tidy_name(text).casefold()):
        found = [k for k, column in enumerate(table.columns) if form(column) == form(name)]
        if found:
            break
    if len(found) == 1:
        return found[0]
    real = f"The columns are {listing(table.columns, 200)}."
    if found:
        raise DataError(f"The name '{name}' is duplicated. {real} Give each column its own name.")
    advice = "Put each name in its own quotes." if "," in str(name) else "Use one of these names."
    raise DataError(f"There is no column named '{name}'. {real} {advice}")


def find_predictors(table: pd.DataFrame, predictors: Iterable[Hashable]) -> dict[Hashable, int]:
    if predictors is None or isinstance(predictors, str):
        predictors = [predictors] if predictors else []
    columns: dict[Hashable, int] = {}
    for name in predictors:
        position = find_column(table, name)
        if position in columns.values():
            raise DataError(f"The predictor '{name}' is named twice. Name it only once.")
        columns[name] = position
    if not columns:
        raise DataError(f"Name the predictors. The columns are {listing(table.columns, 200)}.")
    return columns


def from_dicts(cases: list[Any], predictors: Iterable[Hashable]) -> pd.DataFrame:
    if not all(isinstance(case, Mapping) for case in cases):
        raise DataError('Write each new case with its names, such as {"length": 4.2, "width": 3}.')
    table = pd.DataFrame([dict(case) for case in cases], dtype=object)
    # One case may say "FL" and the next "fl". They are one column unless a case has both.
    spellings = defaultdict(list)
    for name in table:
        spellings[tidy_name(name).casefold()].append(name)
    for first, *others in spellings.values():
        if others and table[[first, *others]].count(axis=1).max() == 1:
            for other in others:
                table[first] = table[first].where(table[first].notna(), table.pop(other))
    if lacking := [name for name in predictors if tidy_name(name).casefold() not in spellings]:
        raise DataError(f"The new cases have no value for {listing(lacking)}. Add it to each case.")
    return table
