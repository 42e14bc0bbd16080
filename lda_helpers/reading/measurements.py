"""Read the predictors as numbers or as 0/1 columns, or name the cell that is neither."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from .cells import OPEN, common_mark, is_number, mostly_numbers, tidy, to_numbers
from .names import folded, tidy_name
from .rows import file_rows, row_numbers, source_of

Levels = dict[str, list[str]]  # the values of each text predictor, by its folded name
MAX_LEVELS = 20
EXCEL_ERROR = re.compile(r"#(DIV/0|VALUE|REF|NAME|NUM|SPILL|CALC)[!?]")
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}.*|\d+:\d\d.*")
# Such as 5 kg, 12% or Rp 500. But 1st, 2B and 18-25 are names of levels.
AMOUNT = re.compile(r"(Rp\.?|[$€£])? ?[-+]?\d[\d.,]*( [^\d\s]+|[%°].?|(?!st|nd|rd|th)[a-z]{1,3})?")


def read_values(
    table: pd.DataFrame, columns: dict[Hashable, int], decimal: str | None = None
) -> pd.DataFrame:
    """The predictors as floats, or as categoricals if they are text. NaN is a missing value."""
    X = {name: table.iloc[:, k] for name, k in columns.items()}
    typed = {name: tidy(column) for name, column in X.items() if column.dtype.kind not in "biuf"}
    source = source_of(table)
    decimal = decimal or (source.decimal if source else None)
    common = source.common if source else common_mark(typed.values())
    for name, column in X.items():
        cells = typed[name] if name in typed else column.to_numpy(dtype=float, na_value=np.nan)
        if name in typed and _are_levels(set(cells) - {None}):
            is_factor = isinstance(column.dtype, pd.CategoricalDtype)
            order = column.cat.categories if is_factor else sorted(set(cells) - {None}, key=folded)
            levels = list(dict.fromkeys(map(tidy_name, order)))
            X[name] = pd.Categorical([cell and tidy_name(cell) for cell in cells], levels)
            continue
        X[name] = to_numbers(cells, decimal, common) if name in typed else cells
        if (unread := pd.notna(cells) & ~np.isfinite(X[name])).any():
            raise bad_cell(table, name, cells, unread)
    return pd.DataFrame(X, table.index)


def _are_levels(cells: set) -> bool:
    patterns = (AMOUNT, DATE, EXCEL_ERROR)
    return bool(cells) and not any(
        is_number(c) or any(p.fullmatch(c) for p in patterns) for c in cells
    )


def find_levels(values: pd.DataFrame) -> Levels:
    """The levels that these rows have, for each text predictor."""
    levels = {}
    for name, column in values.select_dtypes("category").items():
        found = levels[folded(name)] = list(column.cat.remove_unused_categories().cat.categories)
        if not 2 <= len(found) <= min(MAX_LEVELS, max(2, len(column) / 2)):
            raise DataError(
                f"Column '{name}' is text, with {len(found):,} different value(s) in "
                f"{len(column):,} rows: {listing(found, 5)}. A text predictor needs 2 to "
                f"{MAX_LEVELS} values that repeat, such as Yes and No. Leave this one out."
            )
    return levels


def coded(values: pd.DataFrame, levels: Levels, rows: pd.Series) -> pd.DataFrame:
    """`X`, with a 0/1 column for each level of a text predictor except the first."""
    X = {}
    for name, column in values.items():
        known = levels.get(folded(name))
        if known is None and column.dtype == float:
            X[name] = column.to_numpy()
            continue
        spellings = {folded(level): level for level in known or []}
        match = {v: v if v in (known or []) else spellings.get(folded(v)) for v in column.unique()}
        found = column.astype(object).map(match)
        if (unseen := found.isna()).any():
            advice = "a number. For a text predictor, pass like=X, with the X from prepare"
            raise DataError(
                f"Column '{name}', {row_numbers(rows, unseen)}: {listing(set(column[unseen]), 5)} "
                f"is not {f'among the levels of the rule, {listing(known)}' if known else advice}. "
                "Correct the value, or remove that case."
            )
        X |= {f"{name}={level}": (found == level).to_numpy(float) for level in (known or [])[1:]}
    frame = pd.DataFrame(X, values.index)
    frame.attrs = {"levels": levels} if levels else {}
    return frame


def bad_cell(table: pd.DataFrame, name: Hashable, cells: np.ndarray, bad: np.ndarray) -> DataError:
    """Name the first bad cell of a column, its likely cause and the way on."""
    first, rows = int(bad.argmax()), file_rows(table)
    value, line = str(cells[first]), tidy(table.iloc[first])
    choose = 'If the whole file is like that, set decimal="." or "," (DECIMAL in the notebook).'
    if EXCEL_ERROR.fullmatch(value):
        advice = "is an Excel error. Correct the formula, or leave the cell empty."
    elif DATE.fullmatch(value):
        advice = (
            "is a date or a time, not a number. Excel can turn a number such as 1.5 into a date. "
            "Format the cell as Number and type the value again."
        )
    elif OPEN.fullmatch(value):
        readings = f"{value.replace(',', '.')} or {re.sub('[.,]', '', value)}"
        advice = f"is ambiguous: it could mean {readings}. Type it like the other numbers. {choose}"
    elif is_number(value) and re.search("[.,]", value):
        advice = f"does not fit the decimal mark of the other numbers. Correct it. {choose}"
    elif not mostly_numbers(cells):
        advice = (
            "is not a number. A predictor holds plain numbers, with no units or signs such as %, "
            "or else only words. Correct the column, or leave it out."
        )
    elif not any(map(is_number, line)):
        advice = (
            "is not a number, and neither is anything else in that row. If the row holds units, "
            "names or a note, delete the whole row. If it is a case, correct it."
        )
    else:
        advice = "is not a number. Correct it, or leave the cell empty if the value is missing."
    is_first = np.arange(len(bad)) == first
    others = f" Also check {row_numbers(rows, bad & ~is_first)}." if bad.sum() > 1 else ""
    return DataError(
        f"Column '{name}', {row_numbers(rows, is_first)}: '{value[:60]}' {advice}{others}"
    )
