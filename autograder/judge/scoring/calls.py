"""One call of a student's function, held against what its case expects."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from autograder.errors import CourseFault
from autograder.judge.execution.outcome import Failure, Outcome
from autograder.judge.suite.arguments import without_script
from autograder.judge.suite.matchers import Anything, Matcher, Raises, Satisfies
from autograder.judge.suite.model import FrozenCase, Task
from autograder.judge.suite.plain_data import show

Ask = Callable[[str, list[Any]], Outcome]  # Calls the course's "module:function".
NO_RESULT = "it did not return"


@dataclass
class Call:
    task: Task
    case: FrozenCase
    outcome: Outcome
    checked: dict[str, str] = field(default_factory=dict)  # Checking functions' complaints.
    check_errors: list[str] = field(default_factory=list)  # For staff: those that crashed.
    stale: bool = False  # Right in a new process, but wrong after the calls before it.
    _right: dict[str, bool] = field(default_factory=dict, init=False)

    def checked_by(self, ask: Ask) -> Self:
        """Runs the case's checking functions on the result."""
        self.checked, self.check_errors = {}, []
        for aspect, matcher in self.case.expected.items():
            if type(matcher) is Satisfies and not (self.outcome.failure or self.misshapen):
                given = [self.outcome.value, *without_script(self.case.arguments)]
                answer = ask(matcher.check, given)
                if failure := answer.failure:
                    what = f"{matcher.check} failed ({[*failure.classes, failure.kind][0]})"
                    if _whatever_the_data(failure):
                        raise CourseFault(f"the course's {what}: {failure.text}")
                    self.check_errors.append(what)
                    self.checked[aspect] = (
                        f"the result can't be used: {failure.text or failure.kind}"
                    )
                elif answer.value is not None:
                    self.checked[aspect] = str(answer.value)
        return self

    @property
    def unwritten(self) -> bool:
        if not (failure := self.outcome.failure):
            return False
        return failure.kind.never_began or "NotImplementedError" in failure.classes

    @property
    def never_began(self) -> bool:
        return self.outcome.failure is not None and self.outcome.failure.kind.never_began

    @property
    def misshapen(self) -> bool:
        """Whether a tuple of results is due, and what came is something else."""
        value, parts = self.outcome.value, len(self.task.returns)
        return parts > 1 and not (isinstance(value, list) and len(value) == parts)

    def part(self, aspect: str) -> tuple[str, Any]:
        """The name and value of the part of the result that an aspect is about."""
        name, returns, value = aspect.partition(".")[0], self.task.returns, self.outcome.value
        if len(returns) == 1:
            return returns[0], value
        return (name, value[returns.index(name)]) if name in returns else ("the result", value)

    def fits(self, aspect: str, matcher: Matcher) -> bool:
        if isinstance(matcher, Anything):
            return True
        if failure := self.outcome.failure:
            return isinstance(matcher, Raises) and matcher.exception in failure.classes
        if self.misshapen:
            return False
        if isinstance(matcher, Satisfies):
            return aspect not in self.checked
        return matcher.accepts(self.part(aspect)[1])

    def complaint(self, aspect: str) -> str:
        matcher = self.case.expected[aspect]
        if self.outcome.failure:
            return NO_RESULT
        if self.misshapen and not isinstance(matcher, Raises):
            wanted = ", ".join(self.task.returns)
            return f"it should return ({wanted}) but returned {show(self.outcome.value)}"
        name, value = self.part(aspect) if not self.misshapen else ("", self.outcome.value)
        if isinstance(matcher, Satisfies):
            return self.checked.get(aspect, "")
        return matcher.complaint(value, name) or ""

    def wrong_about(self, aspects: list[str]) -> str | None:
        """The first of these aspects (of all, if none is given) that the call gets wrong."""
        for aspect in self.case.judged(*aspects):
            if (right := self._right.get(aspect)) is None:
                right = self._right[aspect] = self.fits(aspect, self.case.expected[aspect])
            if not right:
                return aspect
        return None

    @cached_property
    def first_wrong(self) -> str | None:
        return self.wrong_about([])

    @cached_property
    def wrong_aspects(self) -> list[str]:
        return [aspect for aspect in self.case.expected if self.wrong_about([aspect]) == aspect]


def _whatever_the_data(failure: Failure) -> bool:
    """Whether a checking function's error is one that no student's result could cause."""
    classes = set(failure.classes)
    if "UnboundLocalError" in classes:  # As after a loop over an empty result.
        return False
    misspelt = "AttributeError" in classes and failure.text.startswith("module '")
    return misspelt or bool(classes & {"NameError", "ImportError"})
