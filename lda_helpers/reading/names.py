"""Find columns by name, whatever the letter case."""

import unicodedata
from collections import defaultdict
from typing import Any

import pandas as pd

from ..checks.errors import DataError, listing


def tidy_name(text: object) -> str:
    return unicodedata.normalize("NFC", " ".join(str(text).split()))


def folded(text: object) -> str:
    return unicodedata.normalize("NFKC", tidy_name(text)).casefold()


def as_list(names: Any) -> list[Any]:
    return list(names) if pd.api.types.is_list_like(names) else [] if names is None else [names]


def select(table: pd.DataFrame, names: list[Any]) -> pd.DataFrame:
    """These columns, named as asked. An exact match comes before one in another letter case."""
    places, chosen = defaultdict(list), []
    for k, column in enumerate(table.columns):
        for form in (str, folded):
            places[form, form(column)].append(k)
    real = f"The columns are {listing(table.columns, 200)}."
    for name in names:
        found = places[str, str(name)] or places[folded, folded(name)]
        if not found:
            advice = "Put each name in its own quotes" if "," in str(name) else "Use one of these"
            raise DataError(f"There is no column named '{name}'. {real} {advice}.")
        if len(found) > 1:
            raise DataError(f"The name '{name}' is duplicated. {real} Give each its own name.")
        chosen += found
    if not names or len(set(chosen)) < len(chosen):
        raise DataError(f"Name the predictors and the group, each column only once. {real}")
    return table.iloc[:, chosen].set_axis(names, axis=1)
