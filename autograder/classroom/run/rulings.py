"""The adjustments that judge one version of a student's work, and so can go out of date."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from autograder.classroom.intake.adjustments import column_of, question_points
from autograder.classroom.model.adjustment import Adjustment, Mark
from autograder.judge.suite.model import Suite, total


@dataclass(frozen=True, slots=True)
class Ruling:
    key: str  # Changes with the value or the note. Saved folders hold these.
    where: str
    columns: tuple[str, ...]  # Those that are filled in.
    given_for: str | None  # The work or the answer, if the file says.
    points: float | None = None  # What takes the place of the earned points.
    out_of: float = 0
    question: str | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """What a message calls it."""
        return ("score", "submitted") if {*self.columns} <= {"score", "submitted"} else self.columns

    def share_of(self, test_scores: Mapping[str, float]) -> float:
        return total(score for name, score in test_scores.items() if self.question in (None, name))


def rulings_of(adjustment: Adjustment, suite: Suite) -> Iterator[Ruling]:
    origins = adjustment.origins
    if columns := tuple(column for column in ("score", "submitted") if column in origins):
        # To the minute, since a spreadsheet may drop the seconds.
        time = adjustment.submitted and adjustment.submitted.replace(second=0)
        origin = origins[columns[0]]
        key = _key(adjustment.score, time, origin.note, work=origin.work)
        yield Ruling(key, origin.where, columns, origin.work, adjustment.score, suite.full_marks)
    if adjustment.add:
        origin = origins["add"]
        key = _key("add", adjustment.add, origin.note, work=origin.work)
        yield Ruling(key, origin.where, ("add",), origin.work)
    yield from (ruling_of(mark, suite) for mark in adjustment.marks)


def ruling_of(mark: Mark, suite: Suite) -> Ruling:
    question, origin = mark.question, mark.origin
    work = mark.answer if question in suite.written else origin.work
    value = mark.comment if mark.score is None else mark.score
    key = _key("mark", question, value, origin.note, work=work)
    most = question_points(suite)[question]
    return Ruling(key, origin.where, (column_of(question),), work, mark.score, most, question)


def _key(*parts: object, work: str | None) -> str:
    return " ".join(map(str, [*parts, work] if work else parts))
