"""Finding the known mistakes that a function's results show, though it may have several.

A second fault changes the numbers wherever both show. So a mistake is proved by the results that
match its own, and only a result that it would have spoiled, and is right, counts against it.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from autograder.judge.scoring.calls import Call
from autograder.judge.suite.matchers import Anything, Raises
from autograder.judge.suite.model import cause_of
from autograder.judge.suite.plain_data import numbers_in

# What a match is worth, by how hard it is to make by chance.
NUMBERS, SEVERAL_CHOICES, LITTLE = 1.0, 0.5, 0.25
PROOF = 2.0
AGAINST = 3.0  # The weight of matches that outweighs one result against.
LUCK = 0.1  # What a right choice counts against, in a call that is otherwise wrong as expected.
MASKED = 0.2  # What is left of that, and of a right number, where another fault shows too.
FAINT = 0.3  # The least `Proof.share` of a mistake that is really there.
MOST_REFUTED = 3  # Cases that it would fail, and that are wholly right.
DOUBT = 0.15  # With more against it than this for each match, it is priced but not named.
MOST_FAULTS = 6
Result = tuple[str, str]  # A case, by its line to try, and one aspect of it.


@dataclass(eq=False)
class Fit:
    """How well one known mistake accounts for a function's calls."""

    cause: str
    spoiled: set[Result] = field(default_factory=set)  # Wrong here, and with the mistake too.
    matched: dict[Result, float] = field(default_factory=dict)  # Wrong in the same way.
    against: dict[str, float] = field(default_factory=dict)  # By case. It spoils what is right.
    untried: set[str] = field(default_factory=set)  # Cases where it ran for too long.
    named: bool = True  # Not if another cause fits just as well, or the proof is thin.
    share: float = 1.0  # As in `Proof`, once the other mistakes are known.

    @property
    def matches(self) -> int:
        return len(_cases(self.matched))

    def is_doubtful(self, varies: bool, among_others: bool) -> bool:
        """Whether it may be only the nearest thing to a fault that we don't know."""
        if among_others and self.matches < 2:
            return True
        rare = self.matches < len(_cases(self.spoiled)) / 10 and not varies
        return rare or (sum(self.against.values()) > DOUBT * self.matches and not varies)

    def proof(self, others: list["Fit"]) -> "Proof":
        """What it adds to the other mistakes. Where they show too, only numbers count."""
        matched = set().union(*(fit.matched for fit in others))
        spoiled = set().union(*(fit.spoiled for fit in others))
        new = {
            result: weight
            for result, weight in self.matched.items()
            if result not in (matched if weight == NUMBERS else spoiled)
        }
        by_case: dict[str, float] = {}
        for (case, _), weight in new.items():
            by_case[case] = max(weight, by_case.get(case, 0))
        alone = _cases(self.spoiled - spoiled) - self.untried
        masked = _cases(spoiled)  # Another fault may hide this one there.
        against = sum(
            each * (MASKED if case in masked else 1) for case, each in self.against.items()
        )
        needed = PROOF + AGAINST * int(against)
        return Proof(
            support=sum(new.values()) / (1 + against),
            by_numbers=list(by_case.values()).count(NUMBERS) >= needed,
            enough=sum(by_case.values()) >= needed,
            share=len(alone & by_case.keys()) / len(alone) if alone else 0,
            # With so little proof, it must match wherever it shows, with nothing against it.
            flawless=not self.against
            and _cases(self.matched) >= _cases(self.spoiled) - self.untried,
        )


def _cases(results: Iterable[Result]) -> set[str]:
    return {case for case, _ in results}


class Proof(NamedTuple):
    support: float
    by_numbers: bool
    enough: bool  # Counting the matches of choices and exceptions too.
    share: float  # Of the cases that it alone spoils, those that match.
    flawless: bool

    def holds(self, least_share: float) -> bool:
        by_choices = self.enough and self.share >= least_share
        return self.by_numbers or by_choices or (self.share == 1 and self.flawless)


def known_mistakes(calls: list[Call]) -> list[Fit]:
    """The best supported first."""
    failed = [call for call in calls if call.first_wrong]
    variants = sorted({name for call in failed for name in call.case.evidence.mistakes})
    weight = cache(lambda index, aspect: weight_of(calls[index], aspect))
    fits = [fit for name in variants if (fit := _fit(name, calls, weight)).matched]
    found: list[Fit] = []
    while fits and len(found) < MOST_FAULTS:
        proofs = [fit.proof(found) for fit in fits]
        supports = [(each.support + each.share / 100) * each.holds(0.4) for each in proofs]
        if not (best := max(supports)):
            break
        leaders = [fit for fit, support in zip(fits, supports, strict=True) if support == best]
        known = [fit for fit in leaders if any(fit.cause == each.cause for each in found)]
        found.append(chosen := (known or leaders)[0])
        chosen.named = bool(known) or len({fit.cause for fit in leaders}) == 1
        for other in fits:  # The student may have made it in a way between two of ours.
            if other.cause == chosen.cause:
                chosen.matched = other.matched | chosen.matched
        chosen.spoiled |= chosen.matched.keys()
        fits.remove(chosen)
    # Now that the others are known, one that rests on choices must match most of what it spoils.
    for fit in found[::-1]:
        proof = fit.proof([each for each in found if each.cause != fit.cause])
        fit.share = proof.share
        # A cause with a symptom is known to vary from one solution to the next.
        varies = fit.cause in map(cause_of, calls[0].task.symptoms)
        if not proof.holds(0.7) or (proof.share < FAINT and not varies and fit is not found[0]):
            found.remove(fit)
        elif (proof.share < FAINT and not varies) or fit.is_doubtful(varies, len(found) > 1):
            fit.named = False
    return found


def _fit(variant: str, calls: list[Call], weight: Callable[[int, str], float]) -> Fit:
    fit, agreed, refuted = Fit(cause_of(variant)), [], 0
    lucky: Counter[str] = Counter()
    for index, call in enumerate(calls):
        if (signs := call.case.evidence.mistakes.get(variant, {})) == {}:
            continue
        raised = call.first_wrong and call.outcome.failure and call.outcome.failure.classes
        if raised and signs and not any(isinstance(each, Raises) for each in signs.values()):
            continue  # A crash is another fault, and hides whatever this one would do.
        if signs is None and not raised:  # It ran for too long here, so any failure may be its own.
            fit.untried.add(call.case.retry)
            fit.spoiled.update((call.case.retry, aspect) for aspect in call.wrong_aspects)
        elif signs:
            right = signs.keys() - call.wrong_aspects
            if right:
                choices = {aspect for aspect in right if not call.case.expected[aspect].is_numeric}
                lucky.update(choices)
                sure = len(right) == len(signs) or choices != right
                fit.against[call.case.retry] = 1 if sure else LUCK
                refuted += not call.first_wrong
                if refuted > MOST_REFUTED:
                    return Fit(fit.cause)
            agreed += [(index, aspect, signs[aspect]) for aspect in signs.keys() - right]
    spoiled = Counter(aspect for _, aspect, _ in agreed)
    if any(count >= 5 and count > 4 * spoiled[aspect] for aspect, count in lucky.items()):
        return Fit(fit.cause)  # That much luck isn't luck.
    for index, aspect, sign in agreed:
        call = calls[index]
        fit.spoiled.add(result := (call.case.retry, aspect))
        if not isinstance(sign, Anything) and call.fits(aspect, sign):
            fit.matched[result] = weight(index, aspect)
    return fit


def weight_of(call: Call, aspect: str) -> float:
    if call.outcome.failure or call.misshapen:
        return LITTLE
    value = call.part(aspect)[1]
    block = numbers_in(list(value.values()) if isinstance(value, dict) else value)
    if block is None or not block.any() or not (abs(block) < float("inf")).all():
        return LITTLE
    if call.case.expected[aspect].is_numeric:
        return NUMBERS
    return SEVERAL_CHOICES if block.size > 2 and block.min() < block.max() else LITTLE
