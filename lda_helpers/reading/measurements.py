"""Read the predictors as numbers, or name the cell that is not one."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..checks.errors import DataError
from .cells import (
    NO_RESULT,
    OPEN,
    column_mark,
    common_mark,
    is_number,
    mostly_numbers,
    tidy,
    to_numbers,
)
from .rows import row_numbers, source_of

EXCEL_ERRORS = {"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!", NO_RESULT}


def read_measurements(table: pd.DataFrame, columns: dict[Hashable, int]) -> pd.DataFrame:
    """The predictors as floats, with NaN for a missing value."""
    chosen = {name: table.iloc[:, k] for name, k in columns.items()}
    typed = {name: tidy(c) for name, c in chosen.items() if c.dtype.kind not in "biuf"}
    source = source_of(table)
    known, common = (source.marks, None) if source else ({}, common_mark(typed.values()))
    X = {}
    for name, column in chosen.items():
        mark = known.get(column.name)
        if name in typed:
            cells = typed[name]
            mark = mark or column_mark(cells, common)
            X[name], unread = to_numbers(cells, mark)
        else:
            X[name] = cells = column.to_numpy(dtype=float, na_value=np.nan)
            unread = np.isinf(cells)
        if unread.any():
            raise bad_cell(table, name, cells, unread, mark)
    return pd.DataFrame(X, table.index)


def bad_cell(
    table: pd.DataFrame, name: Hashable, cells: np.ndarray, bad: np.ndarray, mark: str | None
) -> DataError:
    """Name the first bad cell of a column, its likely cause and the way on."""
    first = int(bad.argmax())
    value = str(cells[first])
    choose = 'set decimal="." or decimal="," in read_table (DECIMAL in the notebook)'
    if value == NO_RESULT:
        advice = "is a formula with no stored result. Open the file in Excel and save it again."
    elif value in EXCEL_ERRORS:
        advice = "is an Excel error. Correct the formula, or leave the cell empty."
    elif re.match(r"\d{4}-\d\d-\d\d|\d+:\d\d", value):
        advice = (
            "is a date or a time, not a number. Excel can turn a number such as 1.5 into a date. "
            "Format the cell as Number and type the value again."
        )
    elif OPEN.fullmatch(value):
        readings = f"{value.replace(',', '.')} with a decimal mark, or {re.sub('[.,]', '', value)}"
        way_on = "Type it like the other numbers" if mark else f"To name the decimal mark, {choose}"
        advice = f"is ambiguous: it could be {readings} with a thousands mark. {way_on}."
    elif isinstance(cells[first], str) and is_number(value) and re.search("[.,]", value):
        advice = f"does not fit the decimal mark '{mark}'. Correct it, or {choose}."
    elif not mostly_numbers(cells):
        advice = (
            "is not a number, and most of this column is text. A predictor must hold plain "
            "numbers, with no units or signs such as %. Correct the column, or leave it out."
        )
    else:
        advice = "is not a number. Correct it, or leave the cell empty if the value is missing."
    is_first = np.arange(len(bad)) == first
    others = f" Also check {row_numbers(table, bad & ~is_first)}." if bad.sum() > 1 else ""
    shown = value if len(value) <= 60 else value[:60] + "..."
    return DataError(f"Column '{name}', {row_numbers(table, is_first)}: '{shown}' {advice}{others}")
