"""A known cause costs its price once, however many tests it fails."""

import math

from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.suite.faults import Fault
from autograder.judge.suite.model import Task, total


class Bill:
    """What each cause has cost one function so far.

    The public tests are final before the hidden ones run, so they take their share of a price,
    and the hidden ones take the rest.
    """

    def __init__(self, task: Task) -> None:
        self.task = task
        self.paid: dict[str, float] = {}

    def settle(
        self,
        explained: list[tuple[Verdict, list[str]]],
        share: float,
        slips: set[str],
        withdrawn: set[str],
    ) -> None:
        """Gives back what these failed tests cost beyond the prices of their causes.

        `slips` cost no more than a slip. What was paid for the `withdrawn` counts for the others.
        """
        prices, charged = dict(self.task.prices), []
        prices |= {each: min(prices[each], Fault.SLIP.usual * self.task.points) for each in slips}
        for verdict, causes in explained:
            if all(prices.get(cause) == 0 for cause in causes):
                verdict.allow()
            elif all(cause in prices for cause in causes):
                charged.append((verdict, causes))
        causes_due = {cause for _, causes in charged for cause in causes}
        due = {cause: prices[cause] * share - self.paid.get(cause, 0) for cause in causes_due}
        at_stake = total(verdict.max_score for verdict, _ in charged)
        credit = total(self.paid[cause] for cause in withdrawn)
        cost = min(at_stake, max(0.0, total([*due.values(), -credit])))
        for cause in due if cost else []:
            self.paid[cause] = self.paid.get(cause, 0) + due[cause] * cost / sum(due.values())
        taken = reached = 0.0
        for verdict, _ in charged if cost < at_stake else []:
            # In hundredths. Rounding the running sum keeps the whole, and a failed test loses one.
            reached += cost * verdict.max_score / at_stake
            loss = max(0.01, math.floor(100 * (reached - taken) + 0.5) / 100)
            verdict.score, taken = max(0.0, total([verdict.max_score, -loss])), taken + loss
