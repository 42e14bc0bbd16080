"""Feedback on a student's answer. It says what kind of mistake was made, never the answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..checks.errors import listing
from ..display import boxed
from .values import agrees, diagnosis, only_rounded, spelling


@dataclass(frozen=True, repr=False)
class Verdict:
    """What `check` thinks of an answer."""

    correct: bool
    message: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        colour = "#009E73" if self.correct else "#999999" if self is NOT_ATTEMPTED else "#E69F00"
        return boxed(self.message, colour)


CORRECT = Verdict(True, "Correct. Well done!")
NOT_ATTEMPTED = Verdict(False, "Not attempted yet. Replace each ... with your answer.")


def check(answer: Any, expected: Any, hints: Mapping[str, Any] | None = None) -> Verdict:
    """Compare an answer with the expected number, word, list, set or table.

    Numbers must agree to about four significant digits, and counts (integers) exactly.
    Labelled answers may come in any order. Words may have any letter case, a space for an
    underscore, and brackets or a full stop around them.
    `hints` maps a message to the wrong value that earns it.
    """
    try:
        if _is_blank(answer):
            return NOT_ATTEMPTED
        with np.errstate(all="ignore"):
            problem = _problem(answer, expected)
            if problem is None:
                return CORRECT
            hints = hints or {}
            earned = (hint for hint, wrong in hints.items() if not _problem(answer, wrong))
            problem = _misspelt(answer, [expected, *hints.values()]) or problem
            return Verdict(False, f"Not yet. {next(earned, problem)}")
    except Exception:  # a student can hand in any object at all
        return Verdict(False, "Not yet. Give a number, a word, a list, an array or a table.")


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, pd.Series | pd.DataFrame | np.ndarray):
        values = np.ravel(answer)
        answer = values.tolist() if values.dtype.kind in "OU" else []
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if isinstance(answer, list | tuple | set):
        return any(_is_blank(item) for item in answer)
    return answer is ... or answer is None or (isinstance(answer, str) and answer == "...")


def _problem(answer: Any, expected: Any) -> str | None:
    """What is wrong with the answer, or None if it is right."""
    if isinstance(expected, set | frozenset):
        items = [answer] if np.isscalar(answer) else answer
        same = {spelling(item) for item in items} == {spelling(item) for item in expected}
        return None if same else "Some items are missing, or should not be there."
    expected = _labelled(expected)
    if isinstance(answer, list | tuple):
        if _has_decimal_comma(answer, expected):
            return (
                "There are too many numbers. Write a decimal with a point, like 1.5: "
                "Python reads 1,5 as the two numbers 1 and 5."
            )
        if np.ndim(expected) == 1 and len({len(_leaves(item)) for item in answer}) > 1:
            answer = _leaves(answer)  # [[a1, a2], h] means [a1, a2, h]
    elif isinstance(answer, Mapping) and _names_are_in_doubt(answer, expected):
        return "This question cannot match names. Give a plain list, in the order that it asks for."
    answer = _labelled(answer)
    if _has_labels(answer) and _has_labels(expected) and answer.ndim == expected.ndim:
        answer = _respelt(answer, expected)
        if _same_labels(answer, expected):
            answer = _reordered(answer, expected)
        elif _same_labels(answer.T, expected):
            return "Your table is transposed: swap its rows and columns with .T."
        elif answer.shape == expected.shape:
            wanted = " and ".join(listing(axis, 8) for axis in expected.axes)
            return f"Your labels differ from the ones asked for: {wanted}."
    elif _has_labels(answer) and isinstance(expected, pd.Series) and 1 in answer.shape:
        return _problem(answer.squeeze(axis=answer.shape.index(1)), expected)
    a, e = _array(answer), _array(expected)
    if e.ndim < 2 and np.squeeze(a).shape == np.squeeze(e).shape:
        a = a.reshape(e.shape)  # a column vector is still a vector
    if isinstance(expected, str) and a.shape != e.shape:
        return "The question asks for one word or letter. Put it in quotes, or Python reads a name."
    if a.shape != e.shape:
        if a.T.shape == e.shape and agrees(a.T, e).all():
            return "Your table is transposed: swap its rows and columns with .T."
        return f"The shape is wrong: you gave {_shape(a)}, and the question asks for {_shape(e)}."
    right = agrees(a, e)
    if right.all():
        return None
    rough = only_rounded(a, e) & ~right
    digits = " In the others, give at least four significant digits." * bool(rough.any())
    return diagnosis(a, e) or _wrong_entries(right | rough, expected) + digits


def _leaves(value: Any) -> list[Any]:
    """The single values in a nested list, from left to right."""
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in _leaves(item)]
    return list(np.ravel(value)) if isinstance(value, np.ndarray | pd.Series) else [value]


def _has_decimal_comma(answer: list | tuple, expected: Any) -> bool:
    """Typed as [2, -0,5], a list has one pair of whole numbers for each value too many."""
    leaves, e = _leaves(answer), _array(expected)
    pairs = sum(type(a) is int and type(b) is int and b >= 0 for a, b in pairwise(leaves))
    return e.dtype.kind == "f" and 0 < len(leaves) - e.size <= min(pairs, e.size)


def _names_are_in_doubt(answer: Mapping, expected: Any) -> bool:
    """With no labels to match, a dict is read by position only in the course's order: sorted."""
    if _has_labels(expected) and not _unnamed(expected.index):
        return False
    names = [spelling(name) for name in answer]
    in_order = names == sorted(names) or list(answer) == list(range(len(answer)))
    matched = _has_labels(expected) and set(answer) == set(expected.index)
    return np.shape(expected)[:1] == (len(names),) and not in_order and not matched


def _misspelt(answer: Any, choices: list[Any]) -> str | None:
    """For a word that is none of the choices, but is nearly one of them, right or wrong."""
    words = [spelling(choice) for choice in choices if isinstance(choice, str)]
    if not isinstance(answer, str) or not words or spelling(answer) in words:
        return None
    if len(spelling(answer)) > 1 and all(len(word) == 1 and word.isalpha() for word in words):
        return "Give only the letter of your choice."
    return (
        "Check your spelling." if get_close_matches(spelling(answer), words, cutoff=0.85) else None
    )


def _labelled(value: Any) -> Any:
    """A dict becomes a Series, and a dict of dicts a DataFrame with the outer keys in rows."""
    if not isinstance(value, Mapping):
        return value
    items, labels = list(value.values()), pd.Index(list(value), dtype=object)
    if any(isinstance(item, Mapping | pd.Series) for item in items):
        return pd.DataFrame([_labelled(item) for item in items]).set_axis(labels)
    return pd.Series(items, labels)


def _array(value: Any) -> np.ndarray:
    """NumPy would turn the numbers in ["B", 1.5] into text."""
    values = np.asarray(value)
    return np.asarray(value, dtype=object) if values.dtype.kind == "U" else values


def _has_labels(value: Any) -> bool:
    return isinstance(value, pd.Series | pd.DataFrame)


def _unnamed(axis: pd.Index) -> bool:
    """Is it only pandas' own numbering of the rows? Groups coded 0 and 1 are real labels."""
    return isinstance(axis, pd.RangeIndex) and axis.equals(pd.RangeIndex(len(axis)))


def _respelt(answer: Any, expected: Any) -> Any:
    """The answer with "adelie" renamed to "Adelie", if that is the expected label."""
    for axis, (a, e) in enumerate(zip(answer.axes, expected.axes, strict=True)):
        if a.dtype.kind == "O" and not a.isin(e).all():
            known = {spelling(label): label for label in e}
            answer = answer.set_axis([known.get(spelling(x), x) for x in a], axis=axis)
    return answer


def _same_labels(answer: Any, expected: Any) -> bool:
    return all(
        len(a) == len(e)
        and (_unnamed(a) or _unnamed(e) or a.equals(e) or a.is_unique and set(a) == set(e))
        for a, e in zip(answer.axes, expected.axes, strict=True)
    )


def _reordered(answer: Any, expected: Any) -> Any:
    for axis, (a, e) in enumerate(zip(answer.axes, expected.axes, strict=True)):
        if not a.equals(e) and set(a) == set(e):
            answer = answer.take(a.get_indexer(e), axis=axis)
    return answer


def _shape(values: np.ndarray) -> str:
    if values.ndim == 0:
        return "a single value"
    sizes = " x ".join(map(str, values.shape))
    return f"a list of {sizes}" if values.ndim == 1 else f"a {sizes} table"


def _wrong_entries(right: np.ndarray, expected: Any) -> str:
    if right.size == 1:
        return "That is not the answer."
    if not right.any():
        return "No entry is right. Go through the formula step by step, with four or more digits."
    axes = expected.axes if _has_labels(expected) else [range(n) for n in right.shape]
    places = [
        ", ".join(str(axis[i]) for axis, i in zip(axes, place, strict=True))
        for place in np.argwhere(~right)[:7]
    ]
    shown = " ".join(f"[{place}]" for place in places[:6]) + " ..." * (len(places) > 6)
    counting = " (counting from 0)" if any(_unnamed(pd.Index(axis)) for axis in axes) else ""
    return f"{right.sum()} of {right.size} entries are right. Look again at {shown}{counting}."
