"""How large a file may be."""

from ..checks.errors import DataError

MAX_MEGABYTES = 200
MAX_CELLS = 20_000_000
SAVE_AGAIN = "Open it in Excel or SPSS and save it again as .xlsx, CSV UTF-8 or .sav."


def check_size(size: int, subject: str) -> None:
    if size > MAX_MEGABYTES * 10**6:
        raise DataError(
            f"{subject} {size / 10**6:,.0f} MB, over the limit of {MAX_MEGABYTES} MB. "
            "Copy only the rows and columns that you need into a new file."
        )


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise DataError(
            f"The table spreads over more than the limit of {MAX_CELLS:,} cells. "
            "Copy only the rows and columns that you need into a new file."
        )
