"""What a run came to, and how it reads in the terminal."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.classroom.results import Student
from autograder.judge.scoring.messages import printable


@dataclass(slots=True)
class Transfer:
    """What went into the gradebook, and who was left out. People are given as "name (id)"."""

    column: str
    maximum: float
    filled: int
    by_name: int  # How many were matched by name, for want of a shared id.
    changed: list[str]
    excused: list[str]
    not_in_gradebook: list[str]
    no_submission: list[str]


@dataclass(slots=True)
class Summary:
    format: str
    out: Path
    students: list[Student]
    reused: int
    outputs: list[str]
    gradebook: Transfer | None = None
    strays: list[str] = field(default_factory=list)
    untimed: list[str] = field(default_factory=list)  # The late policy had nothing to go on.
    drafts: list[str] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)  # Scored in the last run, and gone now.
    unadjusted: list[str] = field(default_factory=list)  # Adjusted in the last run, and not now.
    notices: list[str] = field(default_factory=list)

    @property
    def needs_human(self) -> list[Student]:
        return [student for student in self.students if student.status != "graded"]


def who(student: Student) -> str:
    return f"{student.name} ({student.id})" if student.name else student.id


def describe(summary: Summary) -> str:
    students, book = summary.students, summary.gradebook
    scores = [student.score for student in students if student.score is not None]
    lines = [
        f"Format: {summary.format}. Graded {len(scores)} of {len(students)}; "
        f"{summary.reused} reused from an earlier run."
    ]
    if scores:
        lines.append(f"Mean: {statistics.fmean(scores):.1f} / {students[0].max_score:g}")
    lines.append(f"Wrote to {summary.out}: {', '.join(summary.outputs)}")
    if book:
        by_name = f", {book.by_name} of them matched by name" if book.by_name else ""
        lines.append(
            f"Gradebook: {book.filled} filled in {book.column!r}, out of {book.maximum:g}{by_name}."
        )
    lines += summary.notices
    late = [f"{who(each)}: {each.late_percent:g}% off" for each in students if each.late_percent]
    lines += _section("Late", late)
    lines += _section(
        "No time is known, so no late penalty was taken; "
        + "pass the grading worksheet as --gradebook, or " * (summary.format == "Moodle")
        + "give any `submitted` in the adjustments",
        summary.untimed,
        most=10,
    )
    lines += _section("Still a draft in the LMS, and graded as it stands", summary.drafts)
    lines += _section(
        "Lost points after a failed import; ask whether they forgot a file",
        [f"{who(s)}: {', '.join(s.refused_imports)}" for s in students if s.refused_imports],
    )
    lines += _section(
        "Graded in the last run, but not in this download; each run needs the whole class",
        summary.absent,
        most=10,
    )
    lines += _section(
        "Adjusted in the last run, but not now; each run needs all of the adjustments",
        summary.unadjusted,
    )
    if book:
        lines += _section("Replaces a different grade in the gradebook", book.changed, most=10)
        lines += _section("Excused in the gradebook, and left so", book.excused)
        lines += _section("In the gradebook, but sent nothing", book.no_submission)
        lines += _section(
            "Not found in the gradebook; give their `gradebook_id` in the adjustments",
            book.not_in_gradebook,
        )
    lines += _section("Not graded, because they belong to no student", summary.strays)
    lines += _section(
        "Needs a human",
        [
            f"{who(each)}: {'Grader error. ' * (each.status == 'error')}{each.reason}"
            for each in summary.needs_human
        ],
    )
    # A line end in a student's text would let it pose as a line of ours.
    return "\n".join(printable(line.replace("\n", " ")) for line in lines)


def _section(heading: str, items: Sequence[str], most: int | None = None) -> list[str]:
    shown = [f"  {item}" for item in items[:most]]
    if len(shown) < len(items):
        shown.append(f"  and {len(items) - len(shown)} more")
    return ["", f"{heading} ({len(items)}):", *shown] if items else []
