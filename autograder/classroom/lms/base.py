"""What every download format provides, and the parts that they share."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from autograder.judge.submission.file_tree import Node

FEEDBACK_FILE = "feedback.html"
TEXT_ONLY = "There is only typed text or a link, and no file. Read it in the LMS."


@dataclass(slots=True)
class Attempt:
    """One whole handing-in. Files of different attempts are never mixed."""

    nodes: list[Node] = field(default_factory=list)
    time: datetime | None = None  # Naive where the LMS gives no zone.
    marked_late: bool | None = None  # None where the LMS doesn't say.
    feedback_path: str = ""  # Where the LMS looks for the feedback in a zip.
    doubt: str = ""  # Why it needs a human.


@dataclass(slots=True)
class Submission:
    """One person's work."""

    id: str
    name: str
    attempts: list[Attempt]  # Oldest first.
    aliases: tuple[str, ...] = ()  # Other ids of the same person.
    notes: tuple[str, ...] = ()  # For the student.
    doubt: str = ""  # Why it needs a human, unless the adjustments choose an attempt.


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    # Which of a folder's entries are this format's, judged by their names alone.
    recognise: Callable[[Sequence[Node]], list[Node]]
    read: Callable[[Sequence[Node]], list[Submission]]
    internal_ids: bool = False  # Its ids mean nothing outside this LMS.
    takes_zip: bool = False  # It takes feedback back as a zip, laid out like the download.
    advice: str = ""  # What the download can't tell.


@dataclass(slots=True)
class Piece:
    """What one entry of a download adds to a student's attempt."""

    id: str
    name: str
    attempt: Attempt
    attempt_label: str = ""  # Equal between the pieces of one attempt.
    assignment: str = ""


def named_like(pattern: re.Pattern[str]) -> Callable[[Sequence[Node]], list[Node]]:
    return lambda nodes: [node for node in nodes if pattern.fullmatch(node.name)]


def fields(pattern: re.Pattern[str], node: Node) -> re.Match[str]:
    match = pattern.fullmatch(node.name)
    assert match, "only recognised entries are read"
    return match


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
    doubt = ""
    if len({(piece.name, piece.assignment) for piece in pieces}) > 1:
        doubt = "This id appears under different names or assignments."
    elif len(attempts) > 1 and (None in times or len(times) < len(attempts)):
        doubt = "The dates don't tell which attempt is the latest."
    if doubt:
        choices = "; ".join(
            f"{number} is {attempt.feedback_path.removesuffix(FEEDBACK_FILE) or attempt.time}"
            for number, attempt in enumerate(attempts, 1)
        )
        doubt += f" Choose an `attempt` in the adjustments: {choices}"
    return Submission(pieces[0].id, pieces[0].name, attempts, doubt=doubt)


def _joined(parts: list[Attempt]) -> Attempt:
    with_files = [part for part in parts if part.nodes]
    first = (with_files or parts)[0]
    return Attempt(
        nodes=[node for part in parts for node in part.nodes],
        time=first.time,
        marked_late=any(part.marked_late for part in parts) or first.marked_late,
        feedback_path=first.feedback_path,
        doubt=first.doubt or ("" if with_files else TEXT_ONLY),
    )
