"""What is known about one student's work."""

from dataclasses import dataclass, field
from pathlib import Path

from .outputs import Output


class Stop(Exception):
    """The lecturer must correct something before the command can go on."""


class CannotMark(Exception):
    """This submission gets no mark. The message says why."""


@dataclass(eq=False)
class Cell:
    """One cell of a handed-in notebook."""

    name: str  # the nbgrader ID of the cell that we handed out; "" if the student added it
    is_code: bool
    source: str
    typed: str = ""  # the part of the source that is the student's own
    near: str = ""  # its own name, or that of the last named cell above it
    lost_its_name: bool = False  # and was recognised without its metadata
    pictures: list[Output] = field(default_factory=list)  # pasted into the text
    saved: list[Output] = field(default_factory=list)  # the outputs in the student's file
    fresh: list[Output] = field(default_factory=list)  # the outputs when we ran it

    @property
    def has_work(self) -> bool:
        return bool(self.typed or self.pictures)


@dataclass
class Answer:
    """Work that a person must mark: one row of a marking sheet."""

    cells: list[Cell]
    advice: str = ""  # to the marker, when the row is not an ordinary written answer
    first_format_text: str = ""  # what version 1.0.0 took as the answer; its keys come from this


@dataclass
class Mark:
    points: float | None = None  # None while it waits for the marker
    comment: str = ""  # from the marker
    reason: str = ""  # for lost points: the kind of mistake, and any details on further lines
    sheet: str = ""  # the file in which the marker enters the points


@dataclass(eq=False)
class Submission:
    name: str  # of the file or folder, which the lecturer took from the class list
    inbox: Path
    files: list[Path] = field(default_factory=list)
    student_id: str = ""  # the name, with any signs that a file name cannot hold put back
    typed_id: str = ""  # the ID that drew the student's rows
    cells: list[Cell] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)  # by question
    marks: dict[str, Mark] = field(default_factory=dict)  # by question
    notes: list[str] = field(default_factory=list)  # to the lecturer
    problem: str = ""  # why there is no mark

    def __post_init__(self) -> None:
        self.student_id = self.student_id or self.name

    def file_names(self) -> str:
        return ", ".join(path.relative_to(self.inbox).as_posix() for path in self.files)

    def points(self, questions: list[str] | None = None) -> float | None:
        """The sum for these questions, or for all. None if one of them waits."""
        points = [self.marks[q].points for q in (self.marks if questions is None else questions)]
        return None if None in points else sum(filter(None, points))
