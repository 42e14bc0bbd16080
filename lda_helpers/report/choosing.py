"""Choose rows as LEAVE_OUT and TEST ask, by their numbers in the file or by a column's values."""

import re
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from ..reading import file_rows
from ..reading.names import as_list, select

ROW_NUMBERS = re.compile(r"\s*\d+(\s*[-–]\s*\d+)?(\s*[,;]\s*\d+(\s*[-–]\s*\d+)?)*\s*")


def numbered(table: pd.DataFrame, chosen: Any, setting: str) -> pd.Series:
    """True for the rows that are named, as in [5, 17], range(2, 42) or "2-41, 50"."""
    rows = file_rows(table)
    spans = _spans(chosen, setting)
    if outside := [end for span in spans for end in span if not rows.min() <= end <= rows.max()]:
        raise DataError(
            f"{setting} names row {outside[0]}, but the data are in rows {rows.min()} to "
            f"{rows.max()}. Use the row numbers that you see in your file."
        )
    named = np.zeros(rows.max() + 1, dtype=bool)
    for first, last in spans:
        named[first : last + 1] = True
    return pd.Series(named[rows], table.index)


def _spans(chosen: Any, setting: str) -> list[tuple[int, int]]:
    """The first and last row of each stretch."""
    if chosen is None or isinstance(chosen, str) and not chosen.strip():
        return []
    if isinstance(chosen, Integral) and not isinstance(chosen, bool):
        return [(int(chosen), int(chosen))]
    if isinstance(chosen, range) and chosen.step == 1 and chosen:
        return [(chosen[0], chosen[-1])]
    if isinstance(chosen, str) and ROW_NUMBERS.fullmatch(chosen):
        ends = [list(map(int, re.findall(r"\d+", part))) for part in re.split("[,;]", chosen)]
        return [(min(pair), max(pair)) for pair in ends]
    if isinstance(chosen, Iterable) and not isinstance(chosen, str | Mapping):
        return [span for item in chosen for span in _spans(item, setting)]
    raise DataError(f'Give {setting} as row numbers, such as [5, 17] or "2-41, 50".')


def matching(table: pd.DataFrame, wanted: Mapping[Any, Any]) -> pd.Series:
    """True for the rows that have one of the wanted values in every named column."""
    chosen = pd.Series(True, table.index)
    for name, values in wanted.items():
        column, values = select(table, [name])[name], as_list(values)
        cells = column.map(plain)
        if absent := [value for value in values if plain(value) not in set(cells)]:
            raise DataError(
                f"TEST asks for {listing(absent)} in '{name}', but no row has that. Use some of "
                f"these values: {listing(column.dropna().unique(), 20)}."
            )
        chosen &= cells.isin([plain(value) for value in values])
    return chosen


def plain(value: object) -> str:
    """One spelling for 2009, 2009.0 and "2009", and for "Test" and "test"."""
    return str(value).strip().casefold().removesuffix(".0").removesuffix(" 00:00:00")


def stretches(rows: Iterable[int], most: int = 30) -> str:
    """Row numbers in short, such as "2–41, 50"."""
    numbers = np.sort(list(rows))
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1) if len(numbers) else []
    texts = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:most]]
    return ", ".join(texts + ["…"] * (len(runs) > most))
