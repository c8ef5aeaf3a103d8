"""One person in a run: their work, their adjustments and their row of the gradebook."""

from dataclasses import dataclass, field
from datetime import datetime

from autograder.classroom.model.adjustment import Adjustment
from autograder.classroom.model.gradebook_export import Match
from autograder.classroom.model.submission import Attempt, Submission


@dataclass(slots=True)
class Entry:
    submission: Submission
    sender_id: str  # Their own, or for a group's member the id that sent the work.
    adjustment: Adjustment = field(default_factory=Adjustment)
    rows: list[Adjustment] = field(default_factory=list)  # Their own, one from each file.
    attempt: Attempt = field(default_factory=Attempt)  # The latest, unless the TA chose another.
    match: Match = field(default_factory=Match)

    @property
    def id(self) -> str:
        return self.submission.id

    @property
    def name(self) -> str:
        people = [] if self.match.by == "group" else self.match.certain
        return people[0].name if people and people[0].name else self.submission.name

    @property
    def is_graded(self) -> bool:
        """Someone who has only an extension, and has sent nothing yet, has no grade."""
        return bool(self.submission.attempts) or self.adjustment.gives_points

    @property
    def has_no_row(self) -> bool:
        """Whether the TA has said that they aren't in the gradebook."""
        return (self.adjustment.gradebook_id or "").lower() == "none"

    @property
    def submitted(self) -> datetime | None:
        return self.adjustment.submitted or self.attempt.time
