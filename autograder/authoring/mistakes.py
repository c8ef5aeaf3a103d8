"""A course's known mistakes, and the marks that they leave on a case.

Each public function of `solutions/mistakes/<function>.py` is a wrong version of that function, and
its docstring is its hint. `name__variant` is another way to make the mistake `name`.
"""

import importlib
import inspect
import sys
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Any

from autograder.authoring.course import Course
from autograder.authoring.question import sentence
from autograder.errors import InputError
from autograder.judge.execution import wire
from autograder.judge.execution.outcome import Failure, Kind, Outcome
from autograder.judge.scoring.calls import Call
from autograder.judge.scoring.diagnosis import HINTS, cause_of
from autograder.judge.suite.matchers import Anything, Raises
from autograder.judge.suite.model import Aspects

Function = Callable[..., Any]
LONG = 4_000  # Lines run. No mistake is tried on a case that takes the reference more.


def load_mistakes(course: Course, function: str) -> dict[str, Function]:
    if f"solutions/mistakes/{function}.py" not in course.sources:
        return {}
    module = importlib.import_module(f"solutions.mistakes.{function}")
    return {
        name: each
        for name, each in vars(module).items()
        if inspect.isfunction(each) and each.__module__ == module.__name__ and name[0] != "_"
    }


def hints_of(causes: list[tuple[str, Function]]) -> dict[str, str]:
    """Each cause's hint, from the last of its mistakes and symptoms that has a docstring."""
    hints = {cause_of(name): sentence(each) for name, each in causes if each.__doc__}
    for name, each in causes:
        if cause_of(name) not in hints | HINTS:
            raise InputError(f"{place_of(each)}: {name} needs a docstring, which is its hint.")
    return hints


def place_of(function: Function) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


class TooLong(BaseException):
    pass


def run_counted(function: Function, arguments: list[Any], most: int) -> tuple[Outcome | None, int]:
    """The call's outcome and how many lines it ran, or None for the outcome after `most` lines.

    Lines, unlike seconds, come out the same on every machine.
    """
    lines = 0

    def count(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal lines
        if (lines := lines + 1) > most:
            raise TooLong
        return count

    previous = sys.gettrace()
    with warnings.catch_warnings(action="ignore"):
        sys.settrace(lambda f, *_: count if f.f_code.co_filename.startswith("solutions/") else None)
        try:
            return Outcome(wire.plain(function(*arguments))), lines
        except (TooLong, wire.TooLarge):
            return None, lines
        except Exception as error:
            classes = [cls.__name__ for cls in type(error).__mro__]
            return Outcome(failure=Failure(Kind.EXCEPTION, str(error), classes)), lines
        finally:
            sys.settrace(previous)


def fingerprint(call: Call) -> Aspects | None:
    """The aspects that a mistake's call gets wrong, the first in detail; None if unknown."""
    if not (aspect := call.first_wrong):
        return {}
    spoiled: Aspects = dict.fromkeys(call.wrong_aspects, Anything())
    if call.outcome.failure:
        return spoiled | {aspect: Raises(call.outcome.failure.classes[0])}
    if call.misshapen:
        return None
    return spoiled | {aspect: call.case.expected[aspect].imitation(call.part(aspect)[1])}
