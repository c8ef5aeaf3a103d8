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
    message: str = ""  # For the student. On a hidden test it holds no input or result.
    detail: str = ""  # For staff: a hidden test's full message.
    causes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()  # What each cause means; `message` includes them.
    behaviour: str = ""  # Equal between two submissions that fail this test in the same way.

    def __post_init__(self) -> None:
        self.causes, self.hints = tuple(self.causes), tuple(self.hints)  # JSON gives lists.

    @property
    def mistake(self) -> str | None:
        return next(iter(self.causes), None)

    @property
    def hint(self) -> str:
        return next(iter(self.hints), "")

    @property
    def unstarted(self) -> bool:
        return self.mistake == "not_started"

    def allow(self) -> None:
        self.score, self.causes, self.hints = self.max_score, (), ()
        self.message = self.detail = self.behaviour = ""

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
    check_errors: list[str] = field(default_factory=list)  # Checking functions that crashed.

    @property
    def score(self) -> float:
        return total(row.score for row in self.rows)

    @property
    def max_score(self) -> float:
        return total(row.max_score for row in self.rows)
