"""The result of grading one set of files, and a student's final result."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from autograder.classroom.model.adjustment import Mark
from autograder.classroom.model.written import Answer
from autograder.fixes.for_staff import Suggestion
from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.suite.model import total

# "unmarked" waits only for the marks of written answers.
Status = Literal["graded", "unmarked", "needs_human", "error"]


@dataclass
class Graded:
    """The result for one set of files, whoever sent them."""

    status: Status
    file: str | None = None
    rows: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # The student sees these.
    reason: str = ""  # For staff: why the status isn't "graded", and what to do.
    # The graded files' text, by name. With no `file`, that of the files which might be graded.
    code: dict[str, str] = field(default_factory=dict)
    seconds: float = 0.0  # CPU time inside the student's functions.
    refused_imports: list[str] = field(default_factory=list)  # Only those that cost marks.
    submission_hash: str = ""  # Empty if the files couldn't be read.
    sent: list[str] = field(default_factory=list)  # The names of the files.
    code_hash: str = ""  # Of the graded code, without its comments and spacing.
    check_errors: list[str] = field(default_factory=list)  # Checking functions that crashed.
    fixes: list[Suggestion] | None = None  # For staff. None if no search has been made.

    def by_question(self) -> dict[str, list[Verdict]]:
        questions = defaultdict(list)
        for verdict in self.rows:
            questions[verdict.question].append(verdict)
        return dict(questions)

    def test_scores(self) -> dict[str, float]:
        return {name: total(t.score for t in tests) for name, tests in self.by_question().items()}

    @property
    def has_no_work(self) -> bool:
        """No code was graded, or only the stubs."""
        return all(verdict.unstarted for verdict in self.rows)


@dataclass(frozen=True, slots=True)
class QuestionResult:
    name: str
    max_score: float
    score: float | None  # None while it waits for a human.
    tests: list[Verdict] = field(default_factory=list)
    answer: Answer | None = None  # Only a written question has one.
    mark: Mark | None = None  # What a TA gave, if it applies to this work.
    outdated: Mark | None = None  # What a TA gave for an earlier answer.

    @property
    def by_hand(self) -> bool:
        return self.mark is not None and self.mark.score is not None

    @property
    def comment(self) -> str:
        return (self.mark and self.mark.comment) or ""


@dataclass(kw_only=True)
class Student(Graded):
    """One person's result, after the late policy and the adjustments."""

    id: str
    name: str
    max_score: float
    score: float | None = None  # The final one. None unless graded.
    raw_score: float | None = None  # The sum over the tests.
    questions: list[QuestionResult] = field(default_factory=list)
    added: float = 0.0  # The TA's `add`.
    comment: str = ""  # The TA's, from the adjustments.
    submitted: str | None = None  # ISO 8601, from the LMS or the adjustments.
    late_percent: float = 0.0  # What the late policy took off.
    overridden: bool = False  # The score is the TA's.
    work: str = ""  # A short name for this version of their work.
    to_settle: tuple[str, ...] = ()  # The adjustments that can answer `reason`.

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id

    @property
    def subtotal(self) -> float | None:
        """The sum over the questions, if each has a mark."""
        scores = [each.score for each in self.questions if each.score is not None]
        return total(scores) if len(scores) == len(self.questions) else None

    @property
    def remarks(self) -> list[str]:
        """Their notes, and what else explains their score."""
        arrived = f"No work of yours was run. What arrived: {', '.join(self.sent) or 'no file'}."
        added = f"The course staff {'added' if self.added > 0 else 'took off'} {abs(self.added):g}"
        return [
            *[arrived] * (self.has_no_work and self.status == "graded"),
            *[f"{added} point{'s' * (abs(self.added) != 1)}."] * bool(self.added),
            *self.notes,
        ]

    @property
    def unmarked(self) -> list[str]:
        return [each.name for each in self.questions if each.answer and each.score is None]

    @property
    def needs_human(self) -> bool:
        return self.status in ("needs_human", "error")
