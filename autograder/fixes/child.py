"""Runs in the child, beside the student's code: one call of one candidate, with counted steps.

Its text is sent as one more module of the program, so it can't import the engine.
"""

import __future__

import contextlib
import copy
import functools
import importlib
import random
import re
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

import numpy as np

Tracer = Callable[[FrameType, str, Any], Any]
# A line's steps go by its text, so that steps stay roughly in proportion to time.
OPERATORS, LIBRARY_CALLS = re.compile(r"[\[*/+-]"), re.compile(r"\.(?!append)\w+\(|@")
CALL = 8


class OutOfSteps(BaseException):
    """`except Exception` doesn't hide it."""


@functools.lru_cache(maxsize=1000)
def compiled(number: int, text: str) -> tuple[CodeType | None, list[int]]:
    lines = ["", *text.split("\n"), ""]
    steps = [2 + len(OPERATORS.findall(x)) + 10 * len(LIBRARY_CALLS.findall(x)) for x in lines]
    try:
        return compile(
            text, f"<piece {number}>", "exec", __future__.annotations.compiler_flag
        ), steps
    except (SyntaxError, ValueError):
        return None, steps


def kind_of(value: Any, depth: int = 0) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return f"array{depth + value.ndim}"
    if isinstance(value, list | tuple) and depth < 4:
        return kind_of(value[0] if value else 0, depth + 1)
    if depth:
        return f"array{depth}"
    return re.sub(r"\d+$|_$", "", type(value).__name__)  # NumPy's float64 is a float.


class Run:
    def __init__(self, steps: int, survey: bool) -> None:
        self.left, self.survey = steps, survey
        self.tracers: dict[str, Tracer] = {}
        self.lines: set[tuple[int, int]] = set()
        self.kinds: set[tuple[int, str, str]] = set()
        self.raised_at: tuple[int, int] | None = None
        self.returned: set[CodeType] = set()

    def tracer(self, piece: int, steps: list[int]) -> Tracer:
        def count(frame: FrameType, event: str, detail: Any) -> Tracer:
            self.left -= steps[frame.f_lineno or 0]
            if self.left < 0:
                raise OutOfSteps
            return count

        def watch(frame: FrameType, event: str, detail: Any) -> Tracer:
            self.lines.add((piece, line := frame.f_lineno or 0))
            self.left -= steps[line]
            if event == "exception":
                self.raised_at = self.raised_at or (piece, line)
            if self.left < 0 or (event == "return" and frame.f_code not in self.returned):
                self.returned.add(frame.f_code)
                if frame.f_locals is not frame.f_globals:
                    self.kinds.update((piece, k, kind_of(v)) for k, v in frame.f_locals.items())
            if self.left < 0:
                raise OutOfSteps
            return watch

        return watch if self.survey else count

    def on_call(self, frame: FrameType, event: str, detail: Any) -> Tracer | None:
        """A library's own lines aren't counted, but its calls are."""
        self.left -= CALL
        return self.tracers.get(frame.f_code.co_filename)

    def load(self, pieces: list[tuple[str, str]]) -> None:
        """Every definition is made anew, so that nothing is left of the last candidate."""
        for number, (module, text) in enumerate(pieces):
            code, steps = compiled(number, text)
            if code:
                self.tracers[code.co_filename] = self.tracer(number, steps)
                with contextlib.suppress(Exception):
                    exec(code, namespace(module)[0])
        self.raised_at = None


@functools.cache
def namespace(module: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """A module's names, and what they were while it was empty."""
    names = vars(importlib.import_module(module))
    return names, dict(names)


def attempt(plan: list[Any], /, *arguments: Any, **named: Any) -> list[Any]:
    """The result, the exception's classes, the steps taken, and what a survey saw."""
    pieces, main, function, steps, survey, twice, scripted = plan
    for names, empty in map(namespace, {module for module, _ in pieces}):
        names.clear()
        names.update(empty)
    if any("random" in text for _, text in pieces):
        random.seed(0)
        np.random.seed(0)

    def call(arguments: Any, named: dict[str, Any]) -> Any:
        graded = namespace(main)[0][function]
        return arguments[0].run(graded, named) if scripted else graded(*arguments, **named)

    run, value, classes = Run(steps, survey), None, []
    sys.settrace(run.on_call)
    try:
        run.load(pieces)
        if twice:  # To show what it remembers from one call to the next.
            with contextlib.suppress(Exception):
                call(*copy.deepcopy((arguments, named)))
        value = call(arguments, named)
    except BaseException as error:
        classes = [each.__name__ for each in type(error).__mro__]
    finally:
        sys.settrace(None)
    raised_at = run.raised_at if classes else None
    return [value, classes, steps - run.left, sorted(run.lines), sorted(run.kinds), raised_at]
