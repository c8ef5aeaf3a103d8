"""Turning whatever stopped the student's code into a short report."""

import errno
import traceback
from collections.abc import Container, Iterable
from types import FrameType
from typing import Any

MAX_TEXT = 300


class Prompted(BaseException):
    """The code asked for input, or for a debugger. `except Exception` doesn't hide it."""


KINDS: dict[type[BaseException], str] = {
    Prompted: "prompt",
    SystemExit: "exit",
    MemoryError: "memory",
    RecursionError: "recursion",
    SyntaxError: "syntax",
}


def place(frames: Iterable[tuple[FrameType, int]], labels: Container[str]) -> list[Any]:
    """The file, line and function of the first of `frames` that is the student's own."""
    for frame, line in frames:
        if frame.f_code.co_filename in labels:
            return [frame.f_code.co_filename, line or 0, frame.f_code.co_name]
    return ["", 0, ""]


def report(error: BaseException, labels: Container[str]) -> list[Any]:
    """Kind, text, the exception's class names, and its place."""
    kind = next((kind for cls, kind in KINDS.items() if isinstance(error, cls)), "exception")
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        kind = "disk"
    names = [cls.__name__ for cls in type(error).__mro__ if not cls.__name__.startswith("_")]
    if isinstance(error, SyntaxError) and error.filename in labels:
        return [kind, str(error.msg)[:MAX_TEXT], names, error.filename, error.lineno or 0, ""]
    where = place(reversed(list(traceback.walk_tb(error.__traceback__))), labels)
    try:
        text = str(error)[:MAX_TEXT]
    except BaseException:  # Its __str__ is the student's too.
        text = ""
    return [kind, text, names, *where]
