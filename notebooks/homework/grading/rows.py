"""A row of a marking sheet, and the key that ties its mark to one answer by one student."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from .assignment import TEXT_STUB, Assignment
from .outputs import without_picture_data
from .submission import Answer, Submission


@dataclass(eq=False)
class Row:
    submission: Submission
    question: str
    answer: Answer

    @cached_property
    def text(self) -> str:
        pictures = [picture for cell in self.answer.cells for picture in cell.pictures]
        shown = ["[Click the ID to see the picture.]"] if any(p.picture for p in pictures) else []
        shown += [f"[{picture.text}]" for picture in pictures if picture.text]
        shown += [without_picture_data(cell.typed) for cell in self.answer.cells]
        return "\n\n".join(filter(None, shown)).replace(TEXT_STUB, "").strip()

    @cached_property
    def key(self) -> str:
        """Its start says whose row this is. Its end changes with the answer."""
        pictures = [picture.picture for cell in self.answer.cells for picture in cell.pictures]
        start = key_start(self.submission.student_id, self.question)
        return start + _hash(self.text, *pictures)[:10]

    @property
    def first_format_key(self) -> str:
        text = self.answer.first_format_text
        return first_format_key(self.submission.student_id, self.question, text)

    @property
    def is_more_than_first_format(self) -> bool:
        """Does it hold work that a sheet of version 1.0.0 did not show?"""
        seen = self.answer.first_format_text
        return any(cell.pictures or cell.typed not in seen for cell in self.answer.cells)

    @property
    def page_name(self) -> str:
        """Plain letters, so that any spreadsheet program can follow the link."""
        name = f"{self.submission.student_id[:30]}-{self.question}-{self.key[-14:]}"
        return re.sub(r"[^A-Za-z0-9-]", "_", name) + ".html"


def rows_of(submissions: list[Submission], assignment: Assignment) -> list[Row]:
    """All the work that a person must mark, question by question."""
    return [
        Row(submission, question, submission.answers[question])
        for question in assignment.out_of
        for submission in submissions
        if not submission.problem and question in submission.answers
    ]


def key_start(student_id: str, question: str) -> str:
    return "m" + _hash(sheet_text(student_id).strip().lower(), question)[:10]


def first_format_key(student_id: str, question: str, text: str) -> str:
    return "k" + _hash(student_id.lower(), question, text)[:15]


def sheet_text(text: str) -> str:
    """Without the characters that an Excel file cannot hold."""
    return re.sub("[\ufffe\uffff]", " ", ILLEGAL_CHARACTERS_RE.sub(" ", text))


def _hash(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()
