"""Causes that are known by their signs, for the failures that no known mistake explains."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from autograder.judge.scoring.calls import Call
from autograder.judge.suite.matchers import Anything, Close
from autograder.judge.suite.model import cause_of
from autograder.judge.suite.plain_data import numbers_in

MOST_AT_ONCE = 2
CHANCE = 0.03
Excused = Callable[[Call], set[str]]  # The parts of a result that a known mistake has spoiled.


class Symptoms:
    def __init__(self, calls: list[Call], excused: Excused) -> None:
        self.calls, self.excused = calls, excused

    def shows(self, call: Call, name: str) -> bool:
        """A sign that some part is right doesn't count where a known mistake has spoiled it."""
        signs, excused = call.case.evidence.symptoms.get(name, {}), self.excused(call)
        fitting = {aspect for aspect, sign in signs.items() if call.fits(aspect, sign)}
        others = {aspect.partition(".")[0] for aspect in signs.keys() - fitting}
        return bool(fitting) and others <= excused and not call.unwritten

    def conclusive(self) -> dict[str, list[Call]]:
        """Those whose signs nothing else gives, each with the calls that show it."""
        failed = [call for call in self.calls if call.first_wrong]
        shown = {
            name: [call for call in failed if _fits_every_sign(call, name)]
            for name in failed[0].task.conclusive
        }
        return {
            cause_of(name): calls for name, calls in shown.items() if calls and self.holds(name)
        }

    def covering(self, unexplained: list[Call]) -> dict[str, list[Call]]:
        """The fewest that describe all of these failures, the course's first ones first."""
        if not unexplained:
            return {}
        order = unexplained[0].task.symptoms
        shown = {name: [call for call in unexplained if self.shows(call, name)] for name in order}
        likely = [name for name in order if shown[name] and self.holds(name)]
        in_the_numbers = self.in_the_numbers(unexplained)
        # Two kinds of case can cover every case, and would then say nothing.
        several = not in_the_numbers and len(unexplained) < len(self.calls) / 2
        for count in range(1, MOST_AT_ONCE + 1 if several else 2):
            for names in combinations(likely, count):
                if len({id(call) for name in names for call in shown[name]}) == len(unexplained):
                    return {cause_of(name): shown[name] for name in names}
        return dict.fromkeys(filter(None, [in_the_numbers]), unexplained)

    def holds(self, name: str) -> bool:
        """A symptom that allows any failure marks a kind of case. It must fail on all of them."""
        signs = ((call, call.case.evidence.symptoms.get(name, {})) for call in self.calls)
        marked = [call for call, each in signs if any(type(m) is Anything for m in each.values())]
        return all(call.first_wrong for call in marked) and len(marked) < len(self.calls)

    def is_beyond_chance(self, cause: str, calls: list[Call]) -> bool:
        """Whether so many failures would hardly all fit the symptom, if it weren't their cause."""
        applies = sum(cause in call.case.evidence.symptoms for call in self.calls) / len(self.calls)
        signs = [sign for c in calls for sign in c.case.evidence.symptoms.get(cause, {}).values()]
        only_a_kind_of_case = all(type(sign) is Anything for sign in signs)
        each = applies if only_a_kind_of_case else applies / 2
        return each ** len(calls) < CHANCE

    def in_the_numbers(self, failed: list[Call]) -> str | None:
        if any(call.outcome.failure or call.misshapen for call in failed):
            return None
        pairs = [_numbers(call) for call in failed]
        if len(pairs) < 2 or not all(pairs):
            return None
        expected, actual = (np.concatenate(side) for side in zip(*filter(None, pairs), strict=True))
        with np.errstate(all="ignore"):
            factor = actual @ expected / (expected @ expected)
            scaled = np.allclose(actual, factor * expected, 1e-5, 1e-5) and len(set(expected)) > 2
        if scaled and abs(factor) > 1e-9 and abs(factor - 1) > 1e-2:
            return "sign_flipped" if np.isclose(factor, -1) else "constant_factor"
        all_negative_cases = all(pair and (pair[0] < 0).any() for pair in pairs)
        if all_negative_cases and (actual >= 0).all() and len(failed) < len(self.calls) / 2:
            return "never_negative"
        return None


def _fits_every_sign(call: Call, name: str) -> bool:
    signs = call.case.evidence.symptoms.get(name, {})
    return bool(signs) and all(call.fits(*sign) for sign in signs.items())


def _numbers(call: Call) -> tuple[np.ndarray, np.ndarray] | None:
    """The expected and the actual numbers of the call's first wrong part."""
    aspect = call.first_wrong or ""
    matcher, block = call.case.expected[aspect], numbers_in(call.part(aspect)[1])
    if isinstance(matcher, Close) and block is not None and block.shape == matcher.expected.shape:
        return matcher.expected.ravel(), block.ravel()
    return None
