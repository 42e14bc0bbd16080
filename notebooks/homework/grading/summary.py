"""Tell the lecturer which questions the class missed most, and how."""

from collections import Counter

from .assignment import Assignment
from .submission import Submission

MOST = 4  # questions in the summary


def summary(submissions: list[Submission], assignment: Assignment) -> list[str]:
    """Ordered by the share of points lost. A written question must be marked for everyone first."""
    students = [s for s in submissions if s.typed_id and not s.problem]  # a blank one has no ID
    found = []
    for question, most in assignment.out_of.items():
        marks = [s.marks[question] for s in students if s.marks[question].points is not None]
        missed = [mark for mark in marks if (mark.points or 0) < most]
        if not missed or (question in assignment.written and len(marks) < len(students)):
            continue
        mean = sum(mark.points or 0 for mark in marks) / len(marks)
        text = (
            f"  {question}: {len(missed)} of {len(marks)} lost points; mean {mean:.1f} of {most:g}."
        )
        reasons = Counter((mark.reason or mark.comment).partition("\n")[0] for mark in missed)
        del reasons[""]
        for reason, count in reasons.most_common(1):
            if count > 1 or question in assignment.tests:  # one comment is no pattern
                text += f"\n      Commonest ({count}): {reason}"
        found.append((mean / most, text))
    return [text for _, text in sorted(found)[:MOST]]
