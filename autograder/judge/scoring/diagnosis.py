"""Naming the causes of a function's failures, and saying which failures each one explains.

A wrong hint is worse than none. The evidence is every call so far, the right ones too.
"""

from collections import defaultdict

from autograder.judge.execution.outcome import Kind
from autograder.judge.execution.wire import TOO_LARGE
from autograder.judge.scoring.calls import Call
from autograder.judge.scoring.known_mistakes import NUMBERS, Fit, known_mistakes, weight_of
from autograder.judge.scoring.symptoms import Symptoms
from autograder.judge.suite.matchers import Raises
from autograder.judge.suite.model import Task, cause_of
from autograder.judge.suite.plain_data import Odd, numbers_in, show

BY_FAILURE = {
    Kind.MISSING: "missing_function",
    Kind.SYNTAX: "syntax_error",
    Kind.WAITING: "waits",
    Kind.PROMPT: "asks_for_input",
    Kind.EXIT: "exits",
    Kind.MEMORY: "runaway_memory",
    "RecursionError": "runaway_recursion",
    "ModuleNotFoundError": "forbidden_import",
    "NameError": "undefined_name",
}
MISSING_RESULT = "wrong_result_count"
PARTIAL = 0.55  # Of the cases that a mistake alone should spoil, the share that it matches.
REAL_WORK = 3  # Different results that a constant or a memorised answer couldn't have given.


class Diagnosis:
    def __init__(
        self, task: Task, calls: list[Call], absent: list[str], begun: bool, untouched: bool
    ) -> None:
        """`absent` names the results that it never returns. `begun` is false for a stub."""
        self.task, self.calls, self.begun = task, calls, begun
        self.unstarted = untouched or all(map(_is_stub, calls))
        self.failed = [call for call in calls if call.first_wrong]
        # By case and cause: the wrong aspects that the cause would spoil.
        self.spoiled: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self.matched: set[tuple[str, str]] = set()
        self.unnamed: set[str] = set()  # Causes that give a fair price, but might be a wrong hint.
        self.slips: set[str] = set()  # Some of those, whose own price would be too high.
        self.symptoms = Symptoms(calls, self.spoiled_parts)
        self.constant = _is_constant(calls)
        if self.failed and not self.unstarted and not self.constant:
            self.diagnose(known_mistakes(calls), absent)

    def diagnose(self, fits: list[Fit], absent: list[str]) -> None:
        # A fault that we don't know can match one that we do on some cases. A symptom is safer.
        if fits and all(
            fit.share < PARTIAL or (fit is not fits[0] and fit.matches < 8) for fit in fits
        ):
            self.take([], absent)
            if len(self.symptoms.covering(self.unexplained())) == 1:
                fits = []
        self.take(fits, absent)
        if not self.unexplained():
            return
        if not self.shows_real_work(self.calls):  # A constant, say, matches some mistake somewhere.
            fits = []
        # With something still unexplained, a few matching choices may well be chance.
        proofs = ((fit, fit.proof([])) for fit in fits)
        sure = [
            fit for fit, proof in proofs if proof.enough or (proof.flawless and fit.matches > 1)
        ]
        self.take(sure, absent)
        self.describe(self.unexplained(), self.proved())

    def describe(self, unexplained: list[Call], known: set[str]) -> None:
        """Finds symptoms for the failures that the `known` causes leave."""
        few = len(self.failed) / 5
        hangs = [call for call in unexplained if call.outcome.out_of_time]
        if known and len(hangs) < few:  # Many faults make a loop run on, in some worlds.
            self.add(dict.fromkeys(sorted(known), hangs))
            unexplained = [call for call in unexplained if not call.outcome.out_of_time]
        # A crash and a wrong result seldom have one cause, so each may have its own symptom.
        crashes = [call for call in unexplained if call.outcome.failure]
        others = [call for call in unexplained if not call.outcome.failure]
        covering = self.symptoms.covering
        for cause, calls in (covering(unexplained) or covering(crashes) | covering(others)).items():
            # Beside a known mistake, a symptom has to show on its own, where that one can't.
            alone = [c for c in calls if not (self.spoiled_parts(c) or c.case.evidence.like)]
            if not known or self.symptoms.is_beyond_chance(cause, alone):
                self.add({cause: calls})
            elif len(calls) < few:
                self.add(dict.fromkeys(sorted(known), calls))  # Most likely it is their effect too.
            else:
                self.add({cause: calls})
                self.unnamed |= {cause} - known

    def take(self, fits: list[Fit], absent: list[str]) -> None:
        """Starts again from these mistakes, and adds the symptoms that need no further proof."""
        self.spoiled.clear()
        present = set(self.task.returns) - set(absent)
        lacking = {
            (call.case.retry, aspect)
            for call in (self.failed if absent else [])
            for aspect in call.wrong_aspects
            if aspect.partition(".")[0] not in present and not call.outcome.failure
        }
        fits = [fit for fit in fits if fit.matched.keys() - lacking]
        self.matched = {result for fit in fits for result in fit.matched}
        self.unnamed = {fit.cause for fit in fits} - {fit.cause for fit in fits if fit.named}
        self.slips = {fit.cause for fit in fits if self.only_resembles(fit, fits)}
        self.unnamed |= self.slips
        results = [(MISSING_RESULT, lacking), *((fit.cause, fit.spoiled - lacking) for fit in fits)]
        for cause, spoiled in results:
            for case, aspect in spoiled:
                self.spoiled[case][cause].add(aspect)
        for cause, calls in self.symptoms.conclusive().items():
            for call in calls:
                self.spoiled[call.case.retry][cause].update(call.wrong_aspects)
        # A cause that is proved may also show in ways that only its symptom describes.
        proved = self.proved()
        for name in (name for name in self.task.symptoms if cause_of(name) in proved):
            shown = [call for call in self.unexplained() if self.symptoms.shows(call, name)]
            self.add({cause_of(name): shown})

    def only_resembles(self, fit: Fit, fits: list[Fit]) -> bool:
        """Two slips can look much like another algorithm. The other slip shows that it isn't."""
        is_another = fit.cause in self.task.other_algorithms
        return is_another and fit.share < 1 and any(each.cause != fit.cause for each in fits)

    def proved(self) -> set[str]:
        return {cause for causes in self.spoiled.values() for cause in causes if causes[cause]}

    def add(self, shown: dict[str, list[Call]]) -> None:
        for cause, calls in shown.items():
            for call in calls:
                causes = self.spoiled[call.case.retry]
                causes[cause] |= set(call.wrong_aspects).difference(*causes.values())

    def spoiled_parts(self, call: Call) -> set[str]:
        aspects = set().union(*self.spoiled[call.case.retry].values())
        return {aspect.partition(".")[0] for aspect in aspects}

    def unexplained(self) -> list[Call]:
        return [
            call
            for call in self.failed
            if not self.plain_cause(call) and not self.explaining(call, call.wrong_aspects)
        ]

    def explaining(self, call: Call, aspects: list[str]) -> list[str]:
        """The causes that account for these wrong aspects of a call. None, if any is left over."""
        causes = {c: each for c, each in self.spoiled[call.case.retry].items() if each}
        if not causes and call.case.evidence.like:  # No mistake was tried on it, but on its twin.
            return [cause for cause, each in self.spoiled[call.case.evidence.like].items() if each]
        spoiled, expected = set().union(*causes.values()), call.case.expected
        direct = [cause for cause in causes if causes[cause].intersection(aspects)]
        left_over = set(aspects) - spoiled
        # Two faults together spoil more than each alone, and wrong numbers lead to wrong choices.
        together = len(causes.keys() - {MISSING_RESULT}) > 1
        follows = any(expected[aspect].is_numeric for aspect in spoiled - self.missing(call))
        follows = follows and not any(expected[aspect].is_numeric for aspect in left_over)
        return (direct or list(causes)) if not left_over or together or follows else []

    def missing(self, call: Call) -> set[str]:
        return self.spoiled[call.case.retry].get(MISSING_RESULT, set())

    def plain_cause(self, call: Call) -> str | None:
        """A cause that one failed call shows by itself."""
        if self.unstarted:
            return "stub_left_in" if self.begun else "not_started"
        if call.case.yardstick and call.outcome.out_of_time:  # No other fault excuses the speed.
            return "endless_loop"
        if failure := call.outcome.failure:
            keys = (failure.kind, *failure.classes)
            return next((BY_FAILURE[key] for key in keys if key in BY_FAILURE), None)
        value = call.outcome.value
        if self.constant and value is not None:
            return "constant_result"
        if isinstance(call.case.expected[call.first_wrong or ""], Raises):
            return None
        if value is None:
            return "returns_nothing"
        # One that was too large to send may well have been the right tuple.
        too_large = isinstance(value, Odd) and value == TOO_LARGE
        return MISSING_RESULT if call.misshapen and not too_large else None

    def causes(self, call: Call, aspects: list[str]) -> tuple[list[str], bool]:
        """The causes of these wrong aspects, and whether they are known to be all of them."""
        if plain := self.plain_cause(call):
            return [plain], False
        if causes := self.explaining(call, aspects):
            return causes, True
        partly = [c for c, each in self.spoiled[call.case.retry].items() if each & set(aspects)]
        matched = any((call.case.retry, aspect) in self.matched for aspect in aspects)
        return (["endless_loop"] if call.outcome.out_of_time else partly * matched), False

    def shows_real_work(self, calls: list[Call]) -> bool:
        """Whether these calls have results that are right, or wrong just as a known mistake is."""
        numeric = any(m.is_numeric for call in calls for m in call.case.expected.values())
        # A question of yes or no has only two answers to give.
        answers = calls if numeric else {repr(call.case.expected) for call in calls}
        results: set[str] = set()
        for call in (call for call in calls if not (call.outcome.failure or call.misshapen)):
            if any(
                not numeric or weight_of(call, aspect) == NUMBERS
                for aspect in call.case.expected
                if aspect not in call.wrong_aspects or (call.case.retry, aspect) in self.matched
            ):
                results.add(show(call.outcome.value))
                if len(results) >= min(REAL_WORK, len(answers), len(calls) // 2):
                    return True
        return False


def _is_constant(calls: list[Call]) -> bool:
    """Whether its first result is one and the same number throughout, in whatever shape."""
    numbers: set[float] = set()
    returned = [call for call in calls if not (call.outcome.failure or call.misshapen)]
    for call in returned:
        block = numbers_in(call.part(call.task.returns[0])[1])
        if block is None or len(numbers := numbers | set(block.ravel()[:9].tolist())) > 1:
            return False
    numeric = any(each.is_numeric for call in returned for each in call.case.expected.values())
    return numeric and sum(bool(call.first_wrong) for call in returned) > REAL_WORK


def _is_stub(call: Call) -> bool:
    failure = call.outcome.failure
    return (
        failure is not None
        and "NotImplementedError" in failure.classes
        and failure.function == call.task.function
    )
