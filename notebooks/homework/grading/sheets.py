"""Write the Excel sheets in which the lecturer marks. No sheet is ever rewritten."""

import io
import os
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from .assignment import Assignment
from .files import add_numbered
from .rows import Row, sheet_text

COMMENT = "comment_to_student"
WIDTHS = {
    "student_id": 20,
    "question": 11,
    "answer": 52,
    "points": 9,
    "out_of": 9,
    COMMENT: 28,
    "model_answer": 58,
    "key": 24,
}


def write_sheet(folder: Path, assignment: Assignment, rows: list[Row], pages: Path) -> Path:
    """A new sheet with these rows. Each ID is a link to the row's page in `pages`."""
    book = Workbook()
    sheet = book.active
    sheet.append(list(WIDTHS))
    for row in rows:
        model = "\n\n".join([row.answer.advice, assignment.model_answer(row.question)]).strip()
        values = [row.submission.student_id, row.question, row.text, None]
        values += [assignment.out_of[row.question], None, model, row.key]
        sheet.append([sheet_text(v) if isinstance(v, str) else v for v in values])
    for row, (cell,) in zip(rows, sheet.iter_rows(min_row=2, max_col=1), strict=True):
        cell.hyperlink = Path(os.path.relpath(pages / row.page_name, folder)).as_posix()
        cell.hyperlink.tooltip = "Open this student's work"
        cell.font = Font("Calibri", 11, color="0563C1", underline="single")
    _format(sheet)
    content = io.BytesIO()
    book.save(content)
    return add_numbered(folder, "written_*.xlsx", content.getvalue())


def _format(sheet: Worksheet) -> None:
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = sheet.dimensions  # its buttons sort whole rows
    for (name, width), column in zip(WIDTHS.items(), sheet.columns, strict=True):
        sheet.column_dimensions[column[0].column_letter].width = width
        column[0].font = Font("Calibri", 11, bold=True)
        for cell in column:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            if name in ("points", COMMENT):
                cell.fill = PatternFill("solid", fgColor="FFF2CC")
            if name == COMMENT:
                cell.number_format = "@"  # a comment may start with - or =
            if isinstance(cell.value, str):
                cell.data_type, cell.quotePrefix = "s", True  # text, even if it starts with =
    rule = DataValidation("decimal", "0", "$E2", operator="between", allow_blank=True)
    rule.showErrorMessage, rule.error = True, "Type a number from 0 to the number in out_of."
    rule.add(f"D2:D{sheet.max_row}")
    sheet.add_data_validation(rule)
