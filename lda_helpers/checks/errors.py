"""The one error that bad input raises, and the wording that its messages share."""

from collections.abc import Iterable
from itertools import islice

MAX_GROUPS = 50
# The usual causes, in the few words that a report can give in any language.
FEW_ROWS = "A group has too few rows."
CONSTANT = "A predictor is constant within a group."
COLLINEAR = "The predictors are collinear."


class DataError(ValueError):
    """The data cannot give this result. The message names the cause and what to do next."""

    def __init__(self, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause

    def _render_traceback_(self) -> list[str]:
        """In a notebook, show just the message. The fault is in the data, not in the code."""
        return [f"DataError: {self}"]


def listing(items: Iterable[object], most: int = 1000) -> str:
    """Names or row numbers for a message, such as `'FL', 'CW'` or `3, 8, 11, ...`."""
    first = list(islice(items, most + 1))
    words = [f"'{item}'" if isinstance(item, str) else str(item) for item in first[:most]]
    return ", ".join(words + ["..."] * (len(first) > most))
