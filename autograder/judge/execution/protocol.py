"""What the parent and a child say to each other.

The parent sends pickles: one `Load`, then lists of `Request`. The child isn't trusted, so its
replies are `wire` frames, and every part of one is checked.
"""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from autograder.judge.execution.outcome import Failure, Kind
from autograder.judge.submission.dependencies import Scope
from autograder.judge.submission.program import Place, Program

Request = tuple[str, list[Any], float]  # A function, its arguments and its time limit.


@dataclass
class Substitute:
    """A wrong helper, whose calls the parent answers."""

    parameters: list[str]
    always_returns: bool  # Whether the student's own version did so, in its own tests.


@dataclass
class Load:
    program: Program
    graded: list[str]
    scope: Scope
    shared: dict[str, str]
    seconds: float  # For each top-level statement.
    memory_mb: int
    substituted: dict[str, Substitute]
    packages: tuple[str, ...] = ()  # Requirements.
    early: tuple[str, ...] = ()  # Their modules to import before any limit is set.
    restricted: bool = True
    scratch: str = ""
    skip: frozenset[Place] = frozenset()  # Statements that ended an earlier child.


class Reply(StrEnum):
    """The first part of a frame. The comments list the other parts."""

    READY = auto()
    STATEMENT = auto()  # The place of the one that is about to run.
    LOADED = auto()  # A list of places, each with its failure.
    ASK_HELPER = auto()  # A name, and arguments.
    CALLED = auto()  # Value, failure, changed arguments, output, seconds, whether threads run on.
    ENDED = auto()  # A failure, and output.


class Ended(Exception):
    """The child is of no more use."""

    def __init__(self, failure: Failure | None = None, printed: str = "") -> None:
        self.failure, self.printed = failure or Failure(Kind.CRASH), printed[:500]


def failure_parts(failure: Failure) -> list[Any]:
    return list(vars(failure).values())[:-1]


def read_failure(parts: Any) -> Failure:
    match parts:
        case [str(kind), str(text), list(names), str(name), str(label), int(line), str(function)]:
            if kind in list(Kind) and all(isinstance(each, str) for each in names):
                classes = [each[:80] for each in names[:20]]
                where = label[:200], line % 10**7, function[:80]
                return Failure(Kind(kind), text[:300], classes, name[:80], *where)
    raise Ended


def read_place(parts: Any) -> Place:
    match parts:
        case [str(label), int(line), int(column)]:
            return Place(label[:200], line % 10**7, column)
    raise Ended
