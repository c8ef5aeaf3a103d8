"""The result of grading one set of files, and a student's final result."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from autograder.judge.scoring.verdicts import Verdict

Status = Literal["graded", "needs_human", "error"]


@dataclass
class Graded:
    """The result for one set of files, whoever sent them."""

    status: Status
    file: str | None = None
    rows: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # The student sees these.
    reason: str = ""  # For staff: why the status isn't "graded", and what to do.
    code: dict[str, str] = field(default_factory=dict)  # The graded files' text, by name.
    seconds: float = 0.0  # CPU time inside the student's functions.
    refused_imports: list[str] = field(default_factory=list)  # Only those that cost marks.
    submission_hash: str = ""  # Empty if the files couldn't be read.

    def by_question(self) -> dict[str, list[Verdict]]:
        questions = defaultdict(list)
        for verdict in self.rows:
            questions[verdict.question].append(verdict)
        return dict(questions)


@dataclass(kw_only=True)
class Student(Graded):
    """One person's result, after the late policy and the adjustments."""

    id: str
    name: str
    max_score: float
    score: float | None = None  # The final one. None unless graded.
    raw_score: float | None = None  # The sum over the tests.
    comment: str = ""  # The TA's, from the adjustments.
    submitted: str | None = None  # ISO 8601, from the LMS or the adjustments.
    late_percent: float = 0.0  # What the late policy took off.
    overridden: bool = False  # The score is the TA's.

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id
