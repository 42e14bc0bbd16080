"""The settings cell of `your_data.ipynb`: its names, and the checks that no other code makes."""

import re
from collections.abc import Mapping
from numbers import Integral, Real
from types import SimpleNamespace
from typing import Any

from ..checks.errors import DataError
from .wording import LANGUAGES

NAMES = """FILE GROUP PREDICTORS TITLE NAME STUDENT_ID LANGUAGE TEST TEST_SHEET SEED LEAVE_OUT ALPHA
    PRIORS COSTS STEPWISE NEW_CASES UNITS SHEET DECIMAL ENCODING KEEP_CASE KEEP transform""".split()  # noqa: SIM905
PATH_LINE = re.compile(r"""((?:FILE|TEST|NEW_CASES)\s*=\s*)r?(["'])["']?([^"]*?\\[^"]*?)["']?\2""")


def read_settings(namespace: Mapping[str, Any]) -> SimpleNamespace:
    """The settings among a notebook's variables."""
    if missing := [name for name in NAMES if name not in namespace]:
        cell = "cell with transform" if missing == ["transform"] else "settings cell"
        raise DataError(
            f"The {cell} has an error, was not run, or has lost the line for {missing[0]}. "
            "Names need quotes, and None, True and False need their capital letter. "
            "Correct it, then choose Run > Run All Cells."
        )
    settings = SimpleNamespace(**{name: namespace[name] for name in NAMES})
    settings.LANGUAGE = str(settings.LANGUAGE).strip().lower()
    if settings.LANGUAGE not in LANGUAGES:
        raise DataError('Set LANGUAGE to "en" for English, or to "id" for Indonesian.')
    if not (isinstance(settings.ALPHA, Real) and 0 < float(settings.ALPHA) < 0.5):
        raise DataError("ALPHA is the level of the tests. Write it like 0.05, with a point.")
    if not (isinstance(settings.SEED, Integral) and 0 <= int(settings.SEED) < 2**32):
        raise DataError("SEED must be a whole number from 0 to 4294967295, such as 1.")
    if not isinstance(settings.STEPWISE, bool):
        raise DataError("Set STEPWISE to True or False, without quotes.")
    return settings


def mend_paths(lines: list[str]) -> list[str]:
    r"""Let FILE = "C:\Users\me\a.csv" work. Python would read its \U as a special character."""

    def mended(line: str) -> str:
        found = PATH_LINE.match(line)
        if not found or "\\" not in found[3].replace("\\\\", ""):  # doubled ones are right
            return line
        return found[1] + repr(found[3].replace("\\", "/")) + line[found.end() :]

    return [mended(line) for line in lines]
