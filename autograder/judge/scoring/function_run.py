"""Running one function on its cases."""

import pickle
from dataclasses import replace

from autograder.errors import GraderFault
from autograder.judge.execution.outcome import Outcome
from autograder.judge.execution.session import Session
from autograder.judge.execution.wire import TOO_LARGE
from autograder.judge.scoring.calls import Ask, Call
from autograder.judge.scoring.time_budget import SHORTER, TimeBudget
from autograder.judge.suite.arguments import without_script
from autograder.judge.suite.model import FrozenCase, Row, Task

# Every result is kept for the diagnosis, so a function has only so much room for large wrong ones.
LARGE, ROOM = 200_000, 10_000_000


class FunctionRun:
    def __init__(self, task: Task, session: Session, ask_staff: Ask, seconds: float) -> None:
        self.task, self.session, self.ask_staff = task, session, ask_staff
        self.budget = TimeBudget(seconds, sum(len(row.cases) for row in task.rows))
        self.failed: dict[str, list[Call]] = {}  # By test, once its calls have been made.
        self.calls: dict[str, Call] = {}
        self.clutter = 0
        self.usage = 0.0  # The largest share of its limit that a call took.

    def run(self, rows: list[Row]) -> None:
        """Makes every call that these tests need."""
        earlier = dict(self.calls)
        self.run_in_order(rows)
        suspects = [call for call in self.suspects(rows) if call.outcome.called]
        ends = suspects[:1] + suspects[1:][-1:]  # The last has the most calls before it.
        if all(_gist(self.call_alone(c.case).outcome) == _gist(c.outcome) for c in ends):
            return
        # Some of the fault may be what another function left behind, so start again without it.
        self.session.close()
        self.calls = earlier
        self.run_in_order(rows)
        for call in self.suspects(rows):
            if not call.stale:
                alone = self.calls[call.case.retry] = self.call_alone(call.case)
                alone.stale = len(alone.wrong_aspects) < len(call.wrong_aspects)
        self.failed.clear()

    def suspects(self, rows: list[Row]) -> list[Call]:
        """The failed calls that a clean process might have got right, in the order of calling."""
        failed = {call.case.retry for call in self.failed_calls(rows)}
        calls = (call for case, call in self.calls.items() if case in failed)
        return [call for call in calls if not (call.outcome.out_of_time or call.unwritten)]

    def run_in_order(self, rows: list[Row]) -> None:
        self.failed.clear()
        self.send_ahead(rows)
        for row in rows:
            timeouts = 0
            for case in row.cases:
                if case.retry not in self.calls:
                    self.calls[case.retry] = self.call(case)
                # The test is lost, and more cases cost time. But their results may show the cause.
                timeouts += self.calls[case.retry].outcome.out_of_time
                if timeouts > self.budget.returned:
                    break

    def send_ahead(self, rows: list[Row]) -> None:
        due: dict[str, FrozenCase] = {}
        for case in (case for row in rows for case in row.cases if case.retry not in self.calls):
            due.setdefault(case.retry, case)
        # After a timeout, or with a yardstick, a call's limit isn't known until its turn.
        if not self.budget.timeouts and not any(case.yardstick for case in due.values()):
            function = self.task.function
            self.session.queue([(function, c.arguments, self.limit(c)) for c in due.values()])

    def calls_of(self, row: Row) -> list[Call]:
        return [self.calls[case.retry] for case in row.cases if case.retry in self.calls]

    def failed_calls(self, rows: list[Row]) -> list[Call]:
        for row in (row for row in rows if row.name not in self.failed):
            self.failed[row.name] = [c for c in self.calls_of(row) if c.wrong_about(row.judges)]
        return [call for row in rows for call in self.failed[row.name]]

    def would_differ(self, rows: list[Row], other: Session) -> bool:
        """Whether any failed call has another outcome in the session `other`."""
        failed = self.failed_calls(rows)
        slow = [call for call in failed if call.outcome.out_of_time]
        for call in [call for call in failed if not call.outcome.out_of_time] + slow[:1]:
            limit = self.budget.limit(self.limit(call.case))
            if call.outcome.called and _gist(call.outcome) != _gist(
                other.call(self.task.function, call.case.arguments, limit)
            ):
                return not other.loader.gave_up
        return False

    def call_alone(self, case: FrozenCase) -> Call:
        self.session.close()
        return self.call(case)

    def call(self, case: FrozenCase) -> Call:
        if refusal := self.budget.refusal():
            return Call(self.task, case, refusal)
        limit = self.budget.limit(self.limit(case))
        outcome = self.outcome(case, limit)
        outcome.changed = [i for i in outcome.changed if case.names[i] not in self.task.may_change]
        self.budget.record(outcome)
        if case.yardstick:  # A test of speed must not use up the other tests' time.
            self.budget.in_all += outcome.seconds
        else:  # And it is meant to have less to spare.
            self.usage = max(self.usage, outcome.seconds / limit)
        call = Call(self.task, case, outcome).checked_by(self.ask_checker)
        if outcome.weight > LARGE and call.first_wrong:
            self.clutter += outcome.weight
            if self.clutter > ROOM:
                call = replace(call, outcome=replace(outcome, value=TOO_LARGE))
        return call

    def ask_checker(self, target: str, arguments: list[object]) -> Outcome:
        outcome = self.ask_staff(target, arguments)
        self.budget.spent += outcome.seconds  # The student's result decides how long it takes.
        return outcome

    def outcome(self, case: FrozenCase, limit: float) -> Outcome:
        shared = self.session.served - {self.task.function}
        outcome = self.session.call(self.task.function, case.arguments, limit)
        if shared and outcome.out_of_time:  # Another function may have left the cause behind.
            alone = self.session.call(self.task.function, case.arguments, SHORTER * limit)
            if not alone.out_of_time:
                return alone
            self.budget.record(alone)
        return outcome

    def limit(self, case: FrozenCase) -> float:
        if not case.yardstick:
            return self.budget.seconds * case.patience
        measured = self.ask_staff(case.yardstick, without_script(case.arguments))
        if measured.failure:
            raise GraderFault(f"the course's {case.yardstick} failed")
        return max(self.budget.seconds, measured.seconds * case.patience)


def _gist(outcome: Outcome) -> object:
    if failure := outcome.failure:
        return failure.kind, failure.classes, failure.name
    return pickle.dumps(outcome.value)
