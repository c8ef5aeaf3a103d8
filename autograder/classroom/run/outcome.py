"""All that a run found out. Every output is made from this alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from autograder.authoring.config import Late
from autograder.classroom.intake.adjustments import Sheet
from autograder.classroom.intake.download import Download
from autograder.classroom.intake.gradebook import Gradebook
from autograder.classroom.model.gradebook_export import Person
from autograder.classroom.model.result import Student
from autograder.classroom.roster.entry import Entry
from autograder.judge.suite.model import Suite


@dataclass(slots=True)
class RunOutcome:
    suite: Suite
    late: Late | None
    download: Download
    gradebook: Gradebook | None
    out: Path
    roster: list[Entry]
    students: list[Student]  # In the roster's order.
    reused: int
    absent: list[str]  # Scored in the last run, and gone now.
    unadjusted: list[str]  # Adjusted in the last run, and not now.
    sheets: list[Sheet]
    zeroed: list[Person] | None  # With --zero-missing.
    notices: list[str] = field(default_factory=list)

    def pairs(self) -> Iterator[tuple[Entry, Student]]:
        return zip(self.roster, self.students, strict=True)
