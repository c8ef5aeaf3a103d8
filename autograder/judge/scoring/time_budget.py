"""How much time a function's next call may have, given how its earlier calls went."""

from autograder.judge.execution.outcome import Failure, Kind, Outcome

# A function that runs out of time on its first and smallest case is wrong anyway, and gets less
# from then on. So does any other, after every second timeout. One that has never returned isn't
# called after it passes a limit (of time, memory or disk) for the third time.
STRIKES = 3
SHORTER = 0.25
# All of a function's calls together, as a multiple of one call's limit.
ALL_CALLS, MORE_FOR_EACH_CASE = 30, 0.25


class TimeBudget:
    def __init__(self, seconds: float, cases: int = 0) -> None:
        self.seconds, self.in_all = seconds, seconds * (ALL_CALLS + MORE_FOR_EACH_CASE * cases)
        self.spent = 0.0
        self.returned = False
        self.timeouts = 0
        self.overruns: list[Failure] = []

    @property
    def hangs(self) -> bool:
        return self.timeouts > 0 and not self.returned

    def refusal(self) -> Outcome | None:
        """The outcome of a call that isn't worth making."""
        if len(self.overruns) >= STRIKES and not self.returned:
            return Outcome(failure=self.overruns[-1], called=False)
        if self.spent > self.in_all:
            failure = Failure(Kind.TIMEOUT, limit=self.in_all)
            return Outcome(failure=failure, called=False)
        return None

    def limit(self, usual: float) -> float:
        if not self.returned:
            return usual * SHORTER if self.timeouts else usual
        return usual * SHORTER ** min(2, self.timeouts // 2)

    def record(self, outcome: Outcome) -> None:
        self.spent += outcome.seconds
        self.timeouts += outcome.out_of_time
        self.returned |= not outcome.failure
        if outcome.failure and outcome.failure.kind.past_a_limit:
            self.overruns.append(outcome.failure)
