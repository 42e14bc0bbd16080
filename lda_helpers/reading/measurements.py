"""Read the predictors as numbers or as 0/1 columns, or name the cell that is neither."""

import re

import numpy as np
import pandas as pd

from ..checks.errors import DataError, listing
from .cells import OPEN, common_mark, mostly_numbers, tidy, to_numbers
from .names import folded, tidy_name
from .rows import where

MAX_LEVELS = 20
EXCEL_ERROR = re.compile(r"#(DIV/0|VALUE|REF|NAME|NUM|SPILL|CALC)[!?]")
# Such as 5 kg, 12% or Rp 500. But 1st, 2B and 18-25 are names of levels.
AMOUNT = re.compile(r"(Rp\.?|[$€£])? ?-?([.,]?\d)+( [^\d\s]+|[%°].?|(?!st|nd|rd|th)[a-z]{1,3})?")
TYPO = "is not a number. Correct it, or empty the cell. If the row holds units or names, delete it."
CAUSES = {
    EXCEL_ERROR: "is an Excel error. Correct the formula, or leave the cell empty.",
    re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}.*|\d+:\d\d.*"): "is a date or a time. Excel can turn "
    "1.5 into a date. Format the cell as Number and type it again, or leave out the column.",
    OPEN: "is ambiguous: {decimal} or {whole}? Type it like the other numbers. If most of the "
    'column is like it, set its decimal mark: decimal="." or "," (DECIMAL in the notebook).',
    re.compile(r"-?\d*([.,]\d+)+"): "does not fit the other numbers' decimal mark. Correct it.",
    AMOUNT: "does not fit. Use only words, or only numbers with no units or signs such as %.",
}


def read_values(columns: pd.DataFrame, decimal: str | None = None) -> pd.DataFrame:
    """The predictors as floats, or as categoricals if they are text. NaN is a missing value."""
    X = dict(columns.items())
    typed = {name: tidy(column) for name, column in X.items() if column.dtype.kind not in "biuf"}
    source = columns.attrs.get("lda_source")
    told, common = source.marks if source else (None, common_mark(typed.values()))
    for name, column in X.items():
        cells = typed[name] if name in typed else column.to_numpy(dtype=float, na_value=np.nan)
        if name in typed and not mostly_numbers(cells) and (found := set(cells) - {None}):
            if odd := [c for c in found if any(pattern.fullmatch(str(c)) for pattern in CAUSES)]:
                raise bad_cell(column, pd.Series(cells).isin(odd).to_numpy())
            order = getattr(column.dtype, "categories", sorted(found, key=folded))
            levels = list(dict.fromkeys(map(tidy_name, order)))
            X[name] = pd.Categorical([cell and tidy_name(cell) for cell in cells], levels)
            continue
        X[name] = to_numbers(cells, decimal or told, common) if name in typed else cells
        if (unread := pd.notna(cells) & ~np.isfinite(X[name])).any():
            raise bad_cell(column, unread)
    return pd.DataFrame(X, columns.index)


def bad_cell(column: pd.Series, bad: np.ndarray) -> DataError:
    """Name the first bad cell of a column, its likely cause and the way on."""
    value, rows = str(tidy(column[bad][:1])[0]), pd.Series(bad, column.index)
    cause = next((cause for pattern, cause in CAUSES.items() if pattern.fullmatch(value)), TYPO)
    cause = cause.format(decimal=value.replace(",", "."), whole=re.sub("[.,]", "", value))
    first = rows & (rows.cumsum() == 1)
    others = f" Also check {where(rows & ~first)}." if bad.sum() > 1 else ""
    return DataError(f"Column '{column.name}', {where(first)}: '{value[:60]}' {cause}{others}")


def find_levels(values: pd.DataFrame) -> dict[str, list[str]]:
    """The levels that these rows have, by the folded name of each text predictor."""
    levels = {}
    for name, column in values.select_dtypes("category").items():
        found = levels[folded(name)] = list(column.cat.remove_unused_categories().cat.categories)
        if not 2 <= len(found) <= min(MAX_LEVELS, max(2, len(column) / 2)):
            raise DataError(
                f"Column '{name}' is text, with the values {listing(found, 5)}. A text predictor "
                f"needs 2 to {MAX_LEVELS} values that repeat, such as Yes and No. Leave it out."
            )
    return levels


def coded(values: pd.DataFrame, levels: dict[str, list[str]]) -> pd.DataFrame:
    """`X`, with a 0/1 column for each level of a text predictor except the first."""
    X = {}
    for name, column in values.items():
        if not (known := levels.get(folded(name), [])) and column.dtype == float:
            X[name] = column.to_numpy()
            continue
        level_of = {folded(level): level for level in known}
        found = column.map({v: v if v in known else level_of.get(folded(v)) for v in set(column)})
        if (unseen := found.isna()).any():
            allowed = listing(known) or "numbers. For a text predictor, pass like=X, from prepare"
            raise DataError(
                f"Column '{name}', {where(unseen)}: '{column[unseen].iloc[0]}' is a new value. "
                f"The rule knows only {allowed}. Correct the value, or remove that case."
            )
        X |= {f"{name}={level}": (found == level).to_numpy(float) for level in known[1:]}
    frame = pd.DataFrame(X, values.index)
    frame.attrs = {"levels": levels} if levels else {}
    return frame
