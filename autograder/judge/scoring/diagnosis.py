"""Naming the cause of a failure, when the evidence singles one out.

A wrong hint is worse than none. The evidence is every call so far, the right ones too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from autograder.judge.execution.outcome import Kind
from autograder.judge.execution.wire import TOO_LARGE
from autograder.judge.scoring.calls import Call
from autograder.judge.suite.matchers import Anything, Close, Raises
from autograder.judge.suite.model import Task
from autograder.judge.suite.plain_data import Odd, numbers_in

HINTS = {
    "not_started": "",
    "stub_left_in": "The stub's `raise NotImplementedError` still runs. Take it out; and if the "
    "function is defined twice, keep only your own, since the last one counts.",
    "missing_function": "Your file loaded, but no function had this name afterwards. Keep the "
    "stub's name, and put the function at the top level of a script or of a code cell.",
    "syntax_error": "Python can't read that line, or the one before it.",
    "endless_loop": "A loop never meets its stopping test, or is far too slow to get there.",
    "waits": "The code sleeps or waits. Graded functions have nothing to wait for.",
    "asks_for_input": "Nobody can answer input() or breakpoint() in grading. Take it out.",
    "exits": "The code ends the program. Return a result or raise an exception instead.",
    "runaway_memory": "Something keeps growing, or an array is far larger than you meant.",
    "runaway_recursion": "The recursion goes deeper than Python allows. A loop has no such limit.",
    "forbidden_import": "Graded code can't import that package. If it is your own module, send "
    "its file too.",
    "undefined_name": "A name is used before it has a value. Check its spelling and its import.",
    "returns_nothing": "The function ends without a return statement.",
    "wrong_result_count": "The function doesn't return the tuple that its docstring lists.",
    "wrong_order": "The results are right, but not in the order that the docstring lists.",
    "wrong_shape": "The numbers are right, but the array has an extra axis, or lacks one.",
    "sign_flipped": "Every value has the right size and the wrong sign.",
    "constant_factor": "Every value is off by the same factor.",
    "never_negative": "Values that should be negative never go below 0. Look for a best "
    "value so far that starts at 0.",
    "changed_argument": "Arrays, lists and dicts are passed by reference, so writing into one "
    "changes the caller's. Work on a copy.",
    "remembers_earlier_calls": "Something is kept from one call to the next. Look for a global, a "
    "cache, or a list used as a default argument.",
}
BY_FAILURE = {
    Kind.MISSING: "missing_function",
    Kind.SYNTAX: "syntax_error",
    Kind.TIMEOUT: "endless_loop",
    Kind.TOO_MANY_CALLS: "endless_loop",
    Kind.WAITING: "waits",
    Kind.PROMPT: "asks_for_input",
    Kind.EXIT: "exits",
    Kind.MEMORY: "runaway_memory",
    "RecursionError": "runaway_recursion",
    "ModuleNotFoundError": "forbidden_import",
    "NameError": "undefined_name",
}
# A mistake may be named although a few calls disagree, when this many times more agree in number.
MAJORITY = 3


def cause_of(variant: str) -> str:
    """`name__variant` is another form of the cause `name`."""
    return variant.partition("__")[0]


@dataclass
class Fit:
    """How well one known mistake accounts for a function's calls."""

    name: str
    explained: set[str]  # The failures that the mistake has too, or might have.
    telling: int = 0  # Those with numbers that could hardly agree by chance.
    alike: int = 0  # Those with the same result or the same exception.
    exact: int = 0  # Those that are also right and wrong in the same aspects.
    against: int = 0

    @property
    def strength(self) -> tuple[int, int, int]:
        return -self.against, self.telling, self.exact

    @property
    def convincing(self) -> bool:
        return self.telling >= MAJORITY * self.against if self.against else self.alike > 0


class Diagnosis:
    def __init__(self, task: Task, calls: list[Call], begun: bool) -> None:
        self.task, self.calls, self.begun = task, calls, begun
        self.failed = [call for call in calls if call.first_wrong]
        self.mistake = self.known_mistake()
        self.symptom = next(self.symptoms(), None) if self.failed else None

    def cause(self, call: Call) -> str | None:
        """The name for what went wrong in `call`, one of the failed calls."""
        failure = call.outcome.failure
        by_failure = None
        if failure:
            if all(_is_stub(each) for each in self.calls):
                return "stub_left_in" if self.begun else "not_started"
            keys = (failure.kind, *failure.classes)
            by_failure = next((BY_FAILURE[key] for key in keys if key in BY_FAILURE), None)
            if by_failure and not failure.kind.out_of_time:
                return by_failure
        elif form := _wrong_form(call):
            return form
        if self.mistake and call.case.retry in self.mistake.explained:
            return self.mistake.name
        return by_failure or self.symptom

    def known_mistake(self) -> Fit | None:
        variants = {name for call in self.failed for name in call.case.evidence.mistakes}
        fits = {variant: self.fit(variant) for variant in sorted(variants)}
        likely = [fit for name, fit in fits.items() if fit.convincing and not self.refutes(name)]
        best = max((fit.strength for fit in likely), default=None)
        leaders = [fit for fit in likely if fit.strength == best]
        return leaders[0] if len({fit.name for fit in leaders}) == 1 else None

    def refutes(self, variant: str) -> bool:
        """Whether the mistake spoils an aspect every time and this code never, or the reverse."""
        shared = [call for call in self.failed if call.case.evidence.mistakes.get(variant)]
        its = [set(call.case.evidence.mistakes[variant] or ()) for call in shared]
        own = [set(call.wrong_aspects) for call in shared]
        pairs = (its, own), (own, its)
        return any(set.intersection(*one) - set.union(*other) for one, other in pairs)

    def fit(self, variant: str) -> Fit:
        fit = Fit(cause_of(variant), set())
        for call in self.calls:
            if MAJORITY * fit.against > len(self.failed):
                break  # It can no longer convince.
            wrong = call.case.evidence.mistakes.get(variant, {})
            if wrong is None:  # Too slow to run here, so no evidence either way.
                fit.explained.add(call.case.retry)
            elif not wrong or not call.first_wrong:
                fit.against += bool(wrong or call.first_wrong)
            else:
                aspect, matcher = next(iter(wrong.items()))
                failure = call.outcome.failure
                if aspect == call.first_wrong and call.fits(aspect, matcher):
                    fit.alike += 1
                    fit.exact += list(wrong) == call.wrong_aspects
                    fit.telling += _is_telling(call)
                elif not (isinstance(matcher, Raises) and failure and failure.classes):
                    fit.against += 1
                    continue
                fit.explained.add(call.case.retry)
        return fit

    def symptoms(self) -> Iterator[str]:
        """Descriptions that hold for every failure, the course's own first."""
        for name in self.failed[0].case.evidence.symptoms:
            if all(_shows(call, name) for call in self.failed) and self.is_specific(name):
                yield cause_of(name)
        if any(call.outcome.failure or call.misshapen for call in self.failed):
            return
        pairs = [_numbers(call) for call in self.failed]
        if len(pairs) < 2 or not all(pairs):
            return
        expected, actual = (np.concatenate(side) for side in zip(*filter(None, pairs), strict=True))
        with np.errstate(all="ignore"):
            factor = actual @ expected / (expected @ expected)
            scaled = np.allclose(actual, factor * expected, 1e-5, 1e-5) and len(set(expected)) > 2
        if scaled and abs(factor) > 1e-9 and abs(factor - 1) > 1e-2:
            yield "sign_flipped" if np.isclose(factor, -1) else "constant_factor"
        all_negative_cases = all(pair and (pair[0] < 0).any() for pair in pairs)
        if all_negative_cases and (actual >= 0).all() and len(self.failed) < len(self.calls) / 2:
            yield "never_negative"

    def is_specific(self, name: str) -> bool:
        """A symptom that allows any failure marks a kind of case. It must fail on all of them."""
        marked = [
            call
            for call in self.calls
            if any(
                isinstance(m, Anything) for m in call.case.evidence.symptoms.get(name, {}).values()
            )
        ]
        return all(call.first_wrong for call in marked) and len(marked) < len(self.calls)


def _shows(call: Call, symptom: str) -> bool:
    signs = call.case.evidence.symptoms.get(symptom)
    return bool(signs) and all(call.fits(*sign) for sign in (signs or {}).items())


def _is_stub(call: Call) -> bool:
    failure = call.outcome.failure
    return (
        failure is not None
        and "NotImplementedError" in failure.classes
        and failure.function == call.task.function
    )


def _is_telling(call: Call) -> bool:
    if call.outcome.failure or call.misshapen:
        return False
    block = numbers_in(call.part(call.first_wrong or "")[1])
    return block is not None and bool(np.isfinite(block).all() and block.any())


def _numbers(call: Call) -> tuple[np.ndarray, np.ndarray] | None:
    """The expected and the actual numbers of the call's first wrong part."""
    aspect = call.first_wrong or ""
    matcher, block = call.case.expected[aspect], numbers_in(call.part(aspect)[1])
    if isinstance(matcher, Close) and block is not None and block.shape == matcher.expected.shape:
        return matcher.expected.ravel(), block.ravel()
    return None


def _wrong_form(call: Call) -> str | None:
    """Whether the result is missing, or right but for its packaging."""
    value, aspect = call.outcome.value, call.first_wrong or ""
    matcher = call.case.expected[aspect]
    if isinstance(matcher, Raises):
        return None
    if value is None:
        return "returns_nothing"
    if call.misshapen:  # One that was too large to send may well have been the right tuple.
        return None if isinstance(value, Odd) and value == TOO_LARGE else "wrong_result_count"
    if 1 < len(call.task.returns) <= 4:
        for order in permutations(value):
            reordered = replace(call, outcome=replace(call.outcome, value=list(order)))
            if not reordered.first_wrong:
                return "wrong_order"
    block = numbers_in(call.part(aspect)[1])
    if not isinstance(matcher, Close) or block is None or block.size != matcher.expected.size:
        return None
    return "wrong_shape" if matcher.accepts(block.reshape(matcher.expected.shape)) else None
