"""What a student handed in, put together from the entries of a download."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime

from autograder.judge.submission.file_tree import Node

FEEDBACK_FILE = "feedback.html"
TEXT_ONLY = "There is only typed text or a link, and no file. Read it in the LMS."


@dataclass(slots=True)
class Attempt:
    """What a student sent at one time. Files of different attempts are never mixed."""

    nodes: list[Node] = field(default_factory=list)
    time: datetime | None = None  # Naive where the LMS gives no zone.
    marked_late: bool | None = None  # None where the LMS doesn't say.
    feedback_path: str = ""  # Where the LMS looks for the feedback in a zip.
    review_reason: str = ""  # Why it needs a human.
    typed_text: bool = False  # They also typed something into the LMS.


@dataclass(slots=True)
class Submission:
    """One person's work."""

    id: str
    name: str
    attempts: list[Attempt]  # Oldest first.
    aliases: tuple[str, ...] = ()  # Other ids of the same person.
    notes: tuple[str, ...] = ()  # For the student.
    review_reason: str = ""  # Why it needs a human, unless the adjustments choose an attempt.
    possible_ids: tuple[str, ...] = ()  # What else the id may be, if the name has two readings.


@dataclass(slots=True)
class Piece:
    """What one entry of a download adds to a student's attempt."""

    id: str
    name: str
    attempt: Attempt
    attempt_label: str = ""  # Equal between the pieces of one attempt.
    assignment: str = ""
    aliases: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def assemble(pieces: Iterable[Piece]) -> list[Submission]:
    by_id: defaultdict[str, list[Piece]] = defaultdict(list)
    for piece in pieces:
        by_id[piece.id].append(piece)
    return [_submission(own) for own in by_id.values()]


def _submission(pieces: list[Piece]) -> Submission:
    by_label: defaultdict[tuple[str, ...], list[Attempt]] = defaultdict(list)
    for piece in pieces:
        by_label[piece.attempt_label, piece.assignment, piece.name].append(piece.attempt)
    attempts = [_joined(parts) for parts in by_label.values()]
    attempts.sort(key=lambda attempt: (attempt.time or datetime.min).replace(tzinfo=None))
    times = {attempt.time for attempt in attempts}
    reason = ""
    if len({(piece.name, piece.assignment) for piece in pieces}) > 1:
        reason = "This id appears under different names or assignments."
    elif len(attempts) > 1 and (None in times or len(times) < len(attempts)):
        reason = "The dates don't show which attempt is the latest."
    if reason:
        choices = "; ".join(
            f"{number} is {attempt.feedback_path.removesuffix(FEEDBACK_FILE) or attempt.time}"
            for number, attempt in enumerate(attempts, 1)
        )
        reason += f" Choose an `attempt` in the adjustments: {choices}"
    last = pieces[-1]
    return Submission(last.id, pieces[0].name, attempts, last.aliases, last.notes, reason)


def _joined(parts: list[Attempt]) -> Attempt:
    first = next((part for part in parts if part.nodes), parts[0])
    return replace(
        first,
        nodes=[node for part in parts for node in part.nodes],
        marked_late=any(part.marked_late for part in parts) or first.marked_late,
        typed_text=any(part.typed_text for part in parts),
        review_reason=first.review_reason or ("" if first.nodes else TEXT_ONLY),
    )
