"""How large a file may be."""

from ..checks.errors import DataError

LIMITS = {"bytes": 200_000_000, "cells": 20_000_000}
SAVE_AGAIN = "Open it in Excel or SPSS and save it again as .xlsx, CSV UTF-8 or .sav."


def check_size(size: int, unit: str) -> None:
    if size > LIMITS[unit]:
        raise DataError(
            f"The data spreads over more than the limit of {LIMITS[unit]:,} {unit}. "
            "Copy only the rows and columns that you need into a new file."
        )
