"""What came of one call: a value, or the reason why there is none."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

MAX_PRINTED = 400  # Bytes that are kept of what a call prints.


class Kind(StrEnum):
    TIMEOUT = auto()  # It used up its CPU time.
    WAITING = auto()  # It used up its time asleep or blocked.
    TOO_MANY_CALLS = auto()  # Of a substituted helper.
    MEMORY = auto()
    DISK = auto()
    EXCEPTION = auto()
    SYNTAX = auto()
    PROMPT = auto()
    EXIT = auto()
    CRASH = auto()
    MISSING = auto()
    UNLOADABLE = auto()

    @property
    def out_of_time(self) -> bool:
        return self in (Kind.TIMEOUT, Kind.WAITING, Kind.TOO_MANY_CALLS)

    @property
    def past_a_limit(self) -> bool:
        return self.out_of_time or self in (Kind.MEMORY, Kind.DISK)

    @property
    def never_began(self) -> bool:
        return self in (Kind.SYNTAX, Kind.MISSING, Kind.UNLOADABLE)


@dataclass
class Failure:
    """Why a call or a top-level statement didn't finish."""

    kind: Kind
    text: str = ""  # The exception's message.
    classes: list[str] = field(default_factory=list)  # The exception's class, then its bases.
    name: str = ""  # The name, attribute or module that wasn't found.
    label: str = ""  # These three say where in the student's code.
    line: int = 0
    function: str = ""
    limit: float = 0.0  # The seconds that it had.


@dataclass
class Outcome:
    value: Any = None
    failure: Failure | None = None
    changed: list[int] = field(default_factory=list)  # The arguments that the call changed.
    printed: str = ""
    seconds: float = 0.0  # Of CPU time and its own sleeping.
    weight: int = 0  # Roughly the bytes that `value` takes up.
    called: bool = True  # If not, `failure` is the earlier one that made the call pointless.

    @property
    def out_of_time(self) -> bool:
        return self.failure is not None and self.failure.kind.out_of_time
