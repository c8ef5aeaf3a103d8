"""One student's entry in `results.json`."""

from dataclasses import dataclass, field
from typing import Literal

from autograder.judge.scoring.verdicts import Verdict

Status = Literal["graded", "needs_human", "error"]


@dataclass(slots=True)
class Graded:
    """What grading one set of files came to, whoever sent them."""

    status: Status
    file: str | None = None
    rows: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    reason: str = ""  # Why the status isn't "graded", and what to do.
    code: dict[str, str] = field(default_factory=dict)  # The graded files' text, by name.
    seconds: float = 0.0  # CPU time inside the student's functions.
    refused_imports: list[str] = field(default_factory=list)  # Only those that cost marks.


@dataclass(slots=True)
class Student:
    id: str
    name: str
    file: str | None
    status: Status
    score: float | None  # Final: after the late policy and adjustments. None unless graded.
    raw_score: float | None  # The rows' sum.
    max_score: float
    notes: list[str] = field(default_factory=list)  # The student sees these.
    rows: list[Verdict] = field(default_factory=list)
    reason: str = ""  # For staff: why the status isn't "graded", and what to do.
    comment: str = ""  # The TA's, from the adjustments.
    submission_hash: str = ""
    code: dict[str, str] = field(default_factory=dict)  # For the report; not in results.json.
    submitted: str | None = None  # ISO 8601, from the LMS or the adjustments.
    late_percent: float = 0.0  # What the late policy took off.
    overridden: bool = False  # The score is the TA's.
    refused_imports: list[str] = field(default_factory=list)
