"""Running a known mistake on a case, to record how its result is wrong."""

import sys
import warnings
from collections.abc import Callable
from types import FrameType
from typing import Any

from autograder.judge.execution import wire
from autograder.judge.execution.outcome import Failure, Kind, Outcome
from autograder.judge.scoring.calls import Call
from autograder.judge.suite.arguments import apply
from autograder.judge.suite.matchers import Raises
from autograder.judge.suite.model import Aspects

Function = Callable[..., Any]
LONG = 4_000  # Lines run. No mistake is tried on a case that takes the reference more.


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
            return Outcome(wire.plain(apply(function, arguments))), lines
        except (TooLong, wire.TooLarge):
            return None, lines
        except Exception as error:
            classes = [cls.__name__ for cls in type(error).__mro__]
            return Outcome(failure=Failure(Kind.EXCEPTION, str(error), classes)), lines
        finally:
            sys.settrace(previous)


def fingerprint(call: Call) -> Aspects | None:
    """How a mistake's call gets each aspect wrong. None if that can't be put as matchers."""
    if call.outcome.failure:
        return dict.fromkeys(call.wrong_aspects, Raises(call.outcome.failure.classes[0]))
    if call.misshapen and call.first_wrong:
        return None
    expected = call.case.expected
    return {each: expected[each].imitation(call.part(each)[1]) for each in call.wrong_aspects}
