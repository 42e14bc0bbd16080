"""Turn a DataFrame into rows of text, with one number format in each column."""

from typing import Any

import numpy as np
import pandas as pd

from .wording import Wording

MOST_ROWS = 250
COUNTS = {"df", "df1", "df2", "errors", "n"}


def table_block(
    table: pd.DataFrame, words: Wording, digits: int, alpha: float = 0.05
) -> dict[str, Any]:
    """The headings and cells. A column's smallest number keeps `digits` significant digits."""
    shown = table.head(MOST_ROWS)
    stubs = [_stub(shown.index, level, words) for level in range(shown.index.nlevels)]
    own = set(map(str, table.columns)) <= words.names  # then a column p is a predictor or a group
    shared = _shared_form(shown.select_dtypes("floating").to_numpy(float), digits) if own else None
    cells = []
    for name, column in shown.items():
        if column.dtype.kind not in "fiu":
            cells.append(["–" if pd.isna(cell) else words.label(cell) for cell in column])
        elif name in ("p", "p_F") and not own:
            close = (column.round(4) == alpha).any()  # 0.04996 must not look like 0.05
            cells.append([_p_value(p, ".6f" if close else ".4f", words) for p in column])
        else:
            whole = column.dtype.kind != "f" or (own or name in COUNTS) and not (column % 1).any()
            form = ".0f" if whole else shared or _form(column.to_numpy(float), digits)
            cells.append(["–" if pd.isna(x) else words.number(x, form) for x in column])
    names = [" ".join(map(words.label, n if isinstance(n, tuple) else [n])) for n in shown.columns]
    note = words.say("The first {shown} of {n} rows.", shown=len(shown), n=len(table))
    return {
        "kind": "table",
        "over": words.label(table.columns.name or ""),
        "head": [words.label(name or "") for name in shown.index.names] + names,
        "stubs": len(stubs),
        "right": [False] * len(stubs) + [dtype.kind in "fiu" for dtype in shown.dtypes],
        "rows": [list(row) for row in zip(*stubs, *cells, strict=True)],
        "note": note if len(shown) < len(table) else "",
    }


def _stub(index: pd.Index, level: int, words: Wording) -> list[str]:
    """One column of row labels. An outer label stands only on the first of its rows."""
    labels = [words.label(label) for label in index.get_level_values(level)]
    if level == index.nlevels - 1:
        return labels
    keys = [key[: level + 1] for key in index]
    return [label if i == 0 or keys[i] != keys[i - 1] else "" for i, label in enumerate(labels)]


def _p_value(p: float, form: str, words: Wording) -> str:
    if pd.isna(p):
        return "–"
    return f"< {words.number(0.001)}" if p < 0.001 else words.number(p, form)


def _shared_form(values: np.ndarray, digits: int) -> str | None:
    """One format for a whole matrix, if it is exact or suits every column."""
    for decimals in range(5):
        if np.allclose(values, values.round(decimals), rtol=1e-12, atol=0, equal_nan=True):
            return f".{decimals}f"
    form = _form(values, digits)
    if form == ".4E" and digits >= 4:  # a matrix with one predictor in rupiah, say
        return form
    return form if form in (".4f", ".5f", ".6f") and np.nanmax(np.abs(values)) < 1000 else None


def _form(values: np.ndarray, digits: int) -> str:
    """Four decimals; more for small numbers, fewer for large ones, and powers of 10 at the ends."""
    sizes = np.abs(values[np.isfinite(values)])
    noise = 1e-12 * sizes.max(initial=0) if digits < 4 else 0  # a matrix may span many powers of 10
    sizes = sizes[sizes > noise]
    if len(sizes) == 0:
        return ".4f"
    low, high = (int(np.floor(np.log10(size))) for size in (sizes.min(), sizes.max()))
    decimals = 4 if high < 3 else 2
    if digits and not np.array_equal(sizes, sizes.round(decimals)):
        decimals = max(decimals, digits - 1 - low)
    return f".{decimals}f" if max(high, 0) + decimals < 13 else ".4E"
