"""Names and numbers that were typed in, as for priors, costs and printed matrices."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from .errors import DataError, listing


def positions(given: Iterable[Any], wanted: pd.Index, what: str, kind: str) -> list[int]:
    """Where each wanted name stands among the given ones. Each must be there, once."""
    if wanted.equals(given):
        return list(range(len(wanted)))
    names, in_order = matched(given, wanted), wanted.tolist()
    if len(names) != len(in_order) or set(names) != set(in_order):
        raise DataError(
            f"{what} name {listing(names) or 'nothing'}, but the {kind} are {listing(wanted)}. "
            f"Use these names of the {kind}, each once and with the same letter case."
        )
    place = {name: position for position, name in enumerate(names)}
    return [place[name] for name in in_order]


def matched(given: Iterable[Any], wanted: pd.Index) -> list[Any]:
    """The wanted name that each given one stands for, or the given one if none fits.

    A file does not show whether 1 or True is text. So "1" stands for 1, and True for "TRUE".
    """
    known = set(wanted.tolist())
    return [name if name in known else _look_alike(name, wanted) for name in given]


def _look_alike(name: Any, wanted: pd.Index) -> Any:
    alike = [
        other
        for other in wanted
        if isinstance(other, str) != isinstance(name, str) and _reading(other) == _reading(name)
    ]
    return alike[0] if len(alike) == 1 else name


def _reading(name: Any) -> float | str:
    try:
        return float(str(name))
    except ValueError:
        return str(name).lower()


def as_floats(values: Any, shape: tuple[int, ...], what: str) -> np.ndarray:
    """The numbers, as an array of this shape."""
    try:
        numbers = np.array(values, dtype=float, ndmin=len(shape))
    except (TypeError, ValueError):
        raise DataError(f"{what} must hold only numbers. Write them like 0.25.") from None
    if numbers.shape != shape:
        raise DataError(f"{what} must have the shape {shape}, not {numbers.shape}. Check them.")
    return numbers
