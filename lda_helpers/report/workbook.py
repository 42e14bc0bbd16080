"""Save whole tables as the sheets of an Excel workbook."""

import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ..checks.errors import DataError
from .guard import contents, digest
from .saving import numbered_paths, printable
from .wording import Wording


def save(path: Path, sheets: Mapping[str, pd.DataFrame], words: Wording) -> Path:
    """Write a new file, unless an earlier run has saved the very same tables."""
    from openpyxl import Workbook

    stamp = digest("".join(map(contents, sheets.values())))
    path = next(p for p in numbered_paths(path) if not p.exists() or _has_stamp(p, stamp))
    if path.exists():
        return path
    try:
        with path.open("xb") as file:
            book = Workbook(write_only=True)
            book.properties.identifier, book.properties.creator = stamp, None
            for name, table in sheets.items():
                _fill(book.create_sheet(words.say(name)), table, words)
            book.save(file)
    except OSError as error:
        raise DataError(
            f"'{path.name}' cannot be saved ({error.strerror}). Move the notebook to a folder "
            "that you may write in."
        ) from None
    return path


def _has_stamp(path: Path, stamp: str) -> bool:
    try:
        with zipfile.ZipFile(path) as book:
            return stamp.encode() in book.read("docProps/core.xml")
    except (OSError, KeyError, zipfile.BadZipFile):
        return False


def _fill(sheet: Any, table: pd.DataFrame, words: Wording) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def text(value: object) -> Any:
        cell = WriteOnlyCell(sheet, printable(words.label(value)))
        cell.data_type = "s"  # a label such as =A1 is no formula
        return cell

    head = [text(name) for name in [table.index.name, *table.columns]]
    for k, cell in enumerate(head, start=1):
        cell.font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(k)].width = max(12, len(cell.value) + 3)
    sheet.freeze_panes = "B2"
    sheet.append(head)
    for row in table.astype(object).where(table.notna(), None).itertuples(name=None):
        sheet.append([text(value) if isinstance(value, str) else value for value in row])
