"""Turning whatever stopped the student's code into a short report."""

import errno
import traceback
from collections.abc import Container, Iterable
from types import FrameType

from autograder.judge.execution.outcome import Failure, Kind

MAX_TEXT = 300


class Prompted(BaseException):
    """The code asked for input, or for a debugger. `except Exception` doesn't hide it."""


KINDS: dict[type[BaseException], Kind] = {
    Prompted: Kind.PROMPT,
    SystemExit: Kind.EXIT,
    MemoryError: Kind.MEMORY,
    SyntaxError: Kind.SYNTAX,
}


def placed(
    failure: Failure, frames: Iterable[tuple[FrameType, int]], labels: Container[str]
) -> Failure:
    """Puts the failure at the first of `frames` that is the student's own."""
    for frame, line in frames:
        if (code := frame.f_code).co_filename in labels:
            failure.label, failure.line, failure.function = (
                code.co_filename,
                line or 0,
                code.co_name,
            )
            break
    return failure


def failure_of(error: BaseException, labels: Container[str]) -> Failure:
    kind = next((kind for cls, kind in KINDS.items() if isinstance(error, cls)), Kind.EXCEPTION)
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        kind = Kind.DISK
    classes = [cls.__name__ for cls in type(error).__mro__ if not cls.__name__.startswith("_")]
    if isinstance(error, SyntaxError) and error.filename in labels:
        text, line = str(error.msg)[:MAX_TEXT], error.lineno or 0
        return Failure(kind, text, classes, label=str(error.filename), line=line)
    try:
        text = str(error)[:MAX_TEXT]
        name = error.name if isinstance(error, NameError | ImportError | AttributeError) else None
    except BaseException:  # Its __str__ is the student's too.
        text, name = "", None
    frames = reversed(list(traceback.walk_tb(error.__traceback__)))
    return placed(Failure(kind, text, classes, name if type(name) is str else ""), frames, labels)
