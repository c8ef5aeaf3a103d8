"""One round of the search: the edits that fix some of a function's failures and break nothing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, islice

from autograder.fixes.baseline import LONG, SHORT, Baseline
from autograder.fixes.code import Code, Edit, Odds, edited
from autograder.fixes.edits import LIMIT
from autograder.fixes.trials import Case, Result, Trial

# The cases that an edit must fix if it leaves others failing. A few can come right by chance.
ENOUGH = {Odds.LIKELY: 2, Odds.POSSIBLE: 4, Odds.LONG_SHOT: 6}
BATCH = 24
FEW = 4  # Failing cases.
FOR_RIVALS = 2_500_000  # The steps to look for an edit that is as good as one already found.
OVERDRAFT = 1_000_000  # To finish checking an edit that looks good.
MOST_EDITS, MOST_PAIRS = 1500, 400


@dataclass(eq=False)
class Attempt:
    """One edit, or two at once, and how that has done so far."""

    edits: tuple[Edit, ...]
    code: Code
    results: dict[Case, Result] = field(default_factory=dict)
    fixed: set[Case] = field(default_factory=set)  # The cases that it is right about in a new way.
    gain: int = 0  # The aspects of those cases.
    broke: bool = False
    complete: bool = False  # Whether it fixes every failure.

    @property
    def odds(self) -> Odds:
        return max(edit.odds for edit in self.edits)

    @property
    def beyond_chance(self) -> bool:
        return self.complete or len(self.fixed) >= ENOUGH[self.odds]

    @property
    def deserves_steps(self) -> bool:
        ran_out = sum(not result.finished for result in self.results.values())
        return bool(self.fixed) or (self.odds is Odds.LIKELY and ran_out < 2)


class Round:
    def __init__(self, baseline: Baseline, editable: set[int], until: int) -> None:
        self.baseline, self.until = baseline, until
        self.failing, self.passing = baseline.failing, baseline.passing
        edits = baseline.edits(editable)[:MOST_EDITS]
        baseline.trials.spent += 400 * len(edits)  # Making an edit takes time too.
        self.singles = [Attempt((edit,), ()) for edit in edits]
        self.found: list[Attempt] = []

    @property
    def has_steps(self) -> bool:
        return self.baseline.trials.spent < self.until

    @property
    def has_lead(self) -> bool:
        return any(each.beyond_chance for each in self.found)

    def search(self) -> list[Attempt]:
        """Likely edits meet several failures before unlikely ones meet any but the cheapest."""
        first, *others = self.baseline.probes()
        likely = [each for each in self.singles if each.odds is Odds.LIKELY]
        self.sift(likely, first)
        for probe in others:
            if not self.has_lead:
                self.sift(likely, probe)
        if not self.has_lead and len(self.failing) <= FEW:
            self.wait_for_limits(likely, first)
        if self.has_lead:
            # Only an edit that fixes the same fault can be a rival.
            best = max(self.found, key=lambda each: each.gain)
            first, others = next(case for case in self.failing if case in best.fixed), []
            self.until = min(self.until, self.baseline.trials.spent + FOR_RIVALS)
        self.sift(self.singles, first)
        for probe in others:
            if not self.has_lead:
                self.sift(self.singles, probe)
        if not self.has_lead:
            self.sift(list(islice(self.pairs(likely, first), MOST_PAIRS)), first)
        return self.found

    def wait_for_limits(self, likely: list[Attempt], probe: Case) -> None:
        """A cap makes a long case look short, so the edit that lifts it needs many more steps."""
        stalled = [a for a in likely if probe in a.results and not a.results[probe].finished]
        lifts = (each for each in stalled if each.edits[0].name == LIMIT and not each.broke)
        limits = self.baseline.limits
        usual, limits[probe] = limits[probe], LONG
        self.sift([Attempt(each.edits, each.code) for each in islice(lifts, 1)], probe)
        limits[probe] = usual

    def pairs(self, likely: list[Attempt], probe: Case) -> Iterator[Attempt]:
        """Two faults can hide each other, so that neither fix helps alone."""
        harmless = [a.edits[0] for a in likely if not a.broke and probe in a.results]
        for one, other in combinations(harmless, 2):
            if not one.overlaps(other):
                yield Attempt((one, other), ())

    def sift(self, attempts: list[Attempt], probe: Case) -> None:
        waiting = [each for each in attempts if not each.broke and probe not in each.results]
        # Before a costly case, a few cheap ones weed out the edits that break something.
        costly = self.baseline.results[probe].steps > SHORT // 4
        cheap = [c for c in self.passing if self.baseline.results[c].steps < SHORT // 8]
        screen = cheap[len(cheap) // 2 :: len(cheap) // 4 + 1] if costly else []
        size = 1 if self.baseline.limits[probe] > 2 * SHORT else BATCH
        for start in range(0, len(waiting), size):
            if not self.has_steps:
                return
            batch = [each for each in waiting[start : start + size] if not self.is_settled(each)]
            for case in [*screen, probe]:
                self.run([(each, case) for each in batch if not each.broke])
            for each in batch:
                if probe in each.fixed and not self.is_settled(each) and self.verify(each):
                    self.found.append(each)
                    if each.complete:
                        self.until = min(self.until, self.baseline.trials.spent + FOR_RIVALS)

    def is_settled(self, attempt: Attempt) -> bool:
        """Whether its line is known to hold a whole fix, so that another would add nothing."""
        places = [(edit.piece, edit.line) for edit in attempt.edits]
        whole = (each.edits for each in self.found if each.complete)
        return any([(edit.piece, edit.line) for edit in edits] == places for edits in whole)

    def verify(self, attempt: Attempt) -> bool:
        """Runs the other cases, a few at a time, until the attempt is seen to be no good."""
        spread = self.failing[:: len(self.failing) // 3 + 1]
        due = dict.fromkeys([*self.passing[:2], *spread, *self.passing, *self.failing])
        cases, size = [case for case in due if case not in attempt.results], 3
        while cases and not attempt.broke:
            tried = [case for case in self.failing if case in attempt.results]
            missed = sum(len(attempt.results[case].wrong) for case in tried)
            possible = sum(len(self.baseline.results[c].wrong) for c in self.failing) - missed
            overdrawn = self.baseline.trials.spent > self.until + OVERDRAFT
            if overdrawn or possible < max((a.gain for a in self.found), default=0):
                return False
            self.run([(attempt, case) for case in cases[:size]])
            cases, size = cases[size:], min(2 * size, 12)
        results = attempt.results.values()
        attempt.complete = not any(result.wrong for result in results)
        return not attempt.broke and 2 * sum(result.finished for result in results) > len(results)

    def run(self, pairs: list[tuple[Attempt, Case]]) -> None:
        pairs = [(attempt, case) for attempt, case in pairs if case not in attempt.results]
        for attempt, _ in pairs:
            attempt.code = attempt.code or edited(self.baseline.code, attempt.edits)
        trials = [
            Trial(each.code, case, self.baseline.limit(case, each.deserves_steps))
            for each, case in pairs
        ]
        for (attempt, case), result in zip(pairs, self.baseline.run(trials), strict=True):
            before = self.baseline.results[case]
            if (
                not result.finished
                and attempt.fixed
                and (before.wrong or before.steps > SHORT // 25)
            ):
                # A right answer may take longer than a wrong one did, so this says nothing.
                attempt.results[case] = Result(frozenset(), result.steps, finished=False)
                continue
            attempt.results[case] = result
            if result.wrong - before.wrong:
                attempt.broke = True
                if case in self.passing:  # What caught one edit is likely to catch the next.
                    self.passing.insert(0, self.passing.pop(self.passing.index(case)))
            elif before.wrong - result.wrong:
                attempt.fixed.add(case)
                attempt.gain += len(before.wrong - result.wrong)
