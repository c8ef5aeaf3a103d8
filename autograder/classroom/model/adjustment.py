"""What the TAs have decided about one student."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal

from autograder.errors import InputError

Extension = timedelta | datetime | Literal["waive"]


@dataclass(frozen=True, slots=True)
class Origin:
    """The row that a value came from."""

    where: str = ""  # The file and line, for messages.
    sheet: str = ""  # The file's name, as the report shows it.
    note: str | None = None  # Changing it makes the row apply to new work.
    work: str | None = None  # The work that the row is about, if the report wrote it.


@dataclass(frozen=True, slots=True)
class Mark:
    """One question's mark and comment, given by hand."""

    question: str
    score: float | None
    comment: str | None
    answer: str | None  # The fingerprint of the written answer, if the report wrote it.
    origin: Origin


@dataclass(slots=True)
class Adjustment:
    """One row of a file, or all of a student's rows together."""

    origin: Origin = Origin()
    id: str = ""
    extension: Extension | None = None
    submitted: datetime | None = None
    score: float | None = None
    add: float | None = None
    comment: str | None = None
    file: str | None = None
    attempt: int | None = None
    gradebook_id: str | None = None
    same_as: str | None = None
    marks: list[Mark] = field(default_factory=list)
    origins: dict[str, Origin] = field(default_factory=dict)  # Of each value above that is set.

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.origin.where}: {problem}")

    def set(self, column: str, value: Any, origin: Origin) -> None:
        if column in self.origins and getattr(self, column) != value:
            raise conflict(self.id, column, self.origins[column], origin)
        setattr(self, column, value)
        self.origins.setdefault(column, origin)
        if self.score is not None and self.add:
            raise InputError(
                f"{origin.where}: {self.id!r} has both a `score` and an `add`. A score is final, "
                "so nothing is added to it. Keep one."
            )

    def merge(self, row: "Adjustment") -> None:
        if not self.origin.where:
            self.origin, self.id = row.origin, row.id
        for column, origin in row.origins.items():
            self.set(column, getattr(row, column), origin)
        for mark in row.marks:
            # Marks for different answers don't compete: at most one of those answers is current.
            same = (m for m in self.marks if (m.question, m.answer) == (mark.question, mark.answer))
            agreed(self.id, [*same, mark])
        self.marks += row.marks

    @property
    def columns(self) -> list[str]:
        marked = (mark.question for mark in self.marks if mark.score is not None)
        return sorted({*self.origins, *marked})

    @property
    def gives_points(self) -> bool:
        return self.score is not None or self.add is not None or bool(self.marks)


def agreed(id: str, marks: list[Mark]) -> Mark:
    """Several files' marks for one question, as one. They must not differ."""
    scored = [mark for mark in marks if mark.score is not None]
    commented = [mark for mark in marks if mark.comment]
    for part, given in (("score", scored), ("comment", commented)):
        for mark in given:
            if getattr(mark, part) != getattr(given[0], part):
                column = mark.question + "_comment" * (part == "comment")
                raise conflict(id, column, given[0].origin, mark.origin)
    first, comment = (scored or marks)[0], commented[0].comment if commented else None
    return Mark(first.question, first.score, comment, first.answer, first.origin)


def conflict(id: str, column: str, one: Origin, other: Origin) -> InputError:
    return InputError(
        f"{id!r} has two values for `{column}`: in {one.where}, and in {other.where}. Empty one "
        "of the two cells. To stop using a file of an earlier run, pass --replace-adjustments."
    )
