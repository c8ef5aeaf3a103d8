"""One call of a student's function, held against what its case expects."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from autograder.judge.execution.outcome import Outcome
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
    checked: str | None = None  # What the case's checking function said, if it has one.
    stale: bool = False  # Right in a new process, but wrong after the calls before it.
    _right: dict[str, bool] = field(default_factory=dict, init=False)

    def checked_by(self, ask: Ask) -> Self:
        """Runs the case's checking functions on the result."""
        for matcher in self.case.expected.values():
            usable = not (self.outcome.failure or self.misshapen or self.checked)
            if usable and isinstance(matcher, Satisfies):
                answer = ask(matcher.check, [self.outcome.value, *self.case.arguments])
                if failure := answer.failure:
                    self.checked = f"the result can't be used: {failure.text or failure.kind}"
                elif answer.value is not None:
                    self.checked = str(answer.value)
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
            return self.checked is None
        return matcher.accepts(self.part(aspect)[1])

    def complaint(self, aspect: str) -> str:
        matcher = self.case.expected[aspect]
        if self.outcome.failure:
            return NO_RESULT
        if self.misshapen and not isinstance(matcher, Raises):
            wanted = ", ".join(self.task.returns)
            return f"it should return ({wanted}) but returned {show(self.outcome.value)}"
        name, value = self.part(aspect) if not self.misshapen else ("", self.outcome.value)
        return self.checked or matcher.complaint(value, name) or ""

    def counts(self, aspect: str, judged: list[str]) -> bool:
        return not judged or aspect in judged or isinstance(self.case.expected[aspect], Raises)

    def wrong_about(self, aspects: list[str]) -> str | None:
        """The first of these aspects (of all, if none is given) that the call gets wrong."""
        for aspect, matcher in self.case.expected.items():
            if self.counts(aspect, aspects):
                if aspect not in self._right:
                    self._right[aspect] = self.fits(aspect, matcher)
                if not self._right[aspect]:
                    return aspect
        return None

    @cached_property
    def first_wrong(self) -> str | None:
        return self.wrong_about([])

    @cached_property
    def wrong_aspects(self) -> list[str]:
        return [aspect for aspect in self.case.expected if self.wrong_about([aspect]) == aspect]
