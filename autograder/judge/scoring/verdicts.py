"""What the judge says of one submission."""

from dataclasses import dataclass, field

from autograder.judge.suite.model import total


@dataclass(slots=True)
class Verdict:
    """The mark of one test."""

    question: str
    name: str
    title: str
    hidden: bool
    score: float
    max_score: float
    message: str = ""  # For the student. On a hidden test it holds the named cause alone.
    detail: str = ""  # For staff: a hidden test's full message.
    mistake: str | None = None
    hint: str = ""  # What `mistake` means; `message` includes it.
    behaviour: str = ""  # Equal between two submissions that fail this test in the same way.

    @property
    def passed(self) -> bool:
        return self.score == self.max_score


@dataclass(slots=True)
class Marks:
    """Every test's verdict, with notes for the student on how their file was read."""

    file: str
    rows: list[Verdict]
    notes: list[str] = field(default_factory=list)
    seconds: float = 0.0  # CPU time inside the student's functions.
    usage: float = 0.0  # The largest share of its time limit that any call took.
    refused_imports: list[str] = field(default_factory=list)  # Only those that cost marks.
    review_reason: str = ""  # Why a human has to decide whether these marks are fair.

    @property
    def score(self) -> float:
        return total(row.score for row in self.rows)

    @property
    def max_score(self) -> float:
        return total(row.max_score for row in self.rows)
