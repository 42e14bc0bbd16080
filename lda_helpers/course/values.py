"""Do two arrays of one shape hold the same values? If not, which usual mistake was made?"""

import re
from typing import Any

import numpy as np
import pandas as pd

TOLERANCE = 6e-4  # relative; rounding to four significant digits moves a number by 5e-4 at most


def spelling(value: Any) -> str:
    """One spelling for "(A)" and "a.", and for "culmen_length" and "Culmen length"."""
    whole = isinstance(value, float) and value.is_integer()
    text = str(int(value) if whole else value).strip().casefold()
    bare = text.lstrip("(\"' ").rstrip(").\"' ")
    return re.sub(r"[\s_]+", " ", bare or text)


def _numbers(values: np.ndarray) -> np.ndarray | None:
    """The values as floats, or None if they are words, True/False or truly complex."""
    if values.dtype.kind == "O":
        values = np.array(values.tolist())
    values = np.real_if_close(values) if values.dtype.kind == "c" else values
    return values.astype(float) if values.dtype.kind in "fiu" else None


def agrees(answer: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """True for each entry that is right."""
    a, e = _numbers(answer), _numbers(expected)
    if a is None or e is None:
        same = np.vectorize(lambda x, y: spelling(x) == spelling(y) or _entry_agrees(x, y), [bool])
        return same(answer, expected) & ~pd.isna(expected)
    if expected.dtype.kind in "iu":
        return np.abs(a - e) <= 1e-12 * np.abs(e) + _dust(e)
    return _close(a, e)


def _entry_agrees(answer: Any, expected: Any) -> bool:
    """For a table that mixes words with numbers."""
    a, e = np.asarray(answer), np.asarray(expected)
    return _numbers(a) is not None and _numbers(e) is not None and bool(agrees(a, e))


def _close(a: np.ndarray, e: np.ndarray) -> np.ndarray:
    return (a == e) | (np.isfinite(e) & (np.abs(a - e) <= TOLERANCE * np.abs(e) + _dust(e)))


def _dust(e: np.ndarray) -> np.ndarray:
    """The rounding error allowed where an exact 0 is expected, from the other entries' size."""
    others = np.abs(e[np.isfinite(e) & (e != 0)])
    return (e == 0) * (1e-9 * others.min() if others.size else 0)


def only_rounded(answer: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """True for each entry that is right, but may have too few digits."""
    a, e = _numbers(answer), _numbers(expected)
    if a is None or e is None or expected.dtype.kind != "f":
        return np.zeros(expected.shape, dtype=bool)
    rounded = np.any([_close(a, e.round(decimals)) for decimals in range(1, 9)], axis=0)
    return rounded & (np.abs(a - e) <= 0.05 * np.abs(e))


def diagnosis(answer: np.ndarray, expected: np.ndarray) -> str | None:
    """A mistake that runs through the whole answer."""
    a, e = _numbers(answer), _numbers(expected)
    if e is None:
        return None
    if a is None:
        return "The question asks for real numbers. Write them with a point and no quotes: 1.5."
    if not np.isfinite(a).all():
        return "Your answer has NaN or infinity. Look for a division by 0, or labels that differ."
    if only_rounded(answer, expected).all():
        return "Very close. Give at least four significant digits."
    if a.ndim == 2 and a.T.shape == e.shape and _close(a.T, e).all():
        return "Your table is transposed: swap its rows and columns with .T."
    if _close(-a, e).all():
        return "The sign is flipped. Check the order of a subtraction."
    if a.ndim == 2 and len(a) > 1 and (_close(a, e).all(0) | _close(-a, e).all(0)).all():
        return "The sign of a whole column is flipped. Multiply that column by -1."
    if (
        np.count_nonzero(e) > 1
        and a.any()
        and _close(a, e * np.median(a[e != 0] / e[e != 0])).all()
    ):
        return "Every entry is the same multiple of the right one. Check your divisor or scaling."
    if e.size > 1 and _is_offset(a, e, axis=None):
        return "Every entry is off by the same constant. Did you forget a term, such as ln prior?"
    if a.ndim == 2 and len(a) > 1 and _is_offset(a, e, axis=0):
        return "Each column is off by a constant. Did you forget a term, such as ln prior?"
    if a.ndim == 1 and len(a) > 1 and (e < a).all() and abs(np.exp(e - a).sum() - 1) < 0.01:
        return "Each entry is off by the logarithm of a probability. Did you forget ln prior?"
    if not _close(a, e).any() and _close(np.sort(a, axis=None), np.sort(e, axis=None)).all():
        return "The values are right, but they are in the wrong order."
    return None


def _is_offset(a: np.ndarray, e: np.ndarray, axis: int | None) -> bool:
    shifted = e + np.median(a - e, axis=axis)
    return bool(_close(a, shifted).all() and (~_close(a, e)).mean(axis=axis).min() > 0.5)
