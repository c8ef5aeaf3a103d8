"""Running one function on its cases, within the time that it may have."""

from dataclasses import replace
from functools import cached_property

from autograder.errors import GraderFault
from autograder.judge.execution.deadline import awake
from autograder.judge.execution.session import TIMEOUTS, Accident, Outcome, Session
from autograder.judge.execution.wire import TOO_LARGE
from autograder.judge.scoring.calls import Call
from autograder.judge.submission.parse import numbers_written
from autograder.judge.suite.matchers import Satisfies
from autograder.judge.suite.model import FrozenCase, Row, Task

# A function that has run out of time twice, or on its first and smallest case, is wrong anyway, and
# gets less from then on. One that has never returned isn't called after its third overrun, of
# time, memory or disk.
STRIKES = 3
SHORTER = 0.25
BUDGET = 30  # All of a function's calls, in wall-clock time, as a multiple of one call's limit.
STAFF_PATIENCE = 10
# Every result is kept for the diagnosis, so a function has only so much room for large wrong ones.
LARGE, ROOM = 200_000, 10_000_000


def ask_staff(staff: Session, target: str, arguments: list[object]) -> Outcome:
    outcome = staff.call(target, arguments, STAFF_PATIENCE * staff.suite.seconds)
    if outcome.accident and outcome.accident.kind in ("missing", "unloadable"):
        raise GraderFault(f"the course's {target} could not be loaded")
    return outcome


class Attempt:
    def __init__(self, task: Task, session: Session, staff: Session) -> None:
        self.task, self.session, self.staff = task, session, staff
        self.calls: dict[str, Call] = {}
        self.strikes = self.blowouts = self.clutter = 0
        self.returned = False
        self.spent = self.cpu = self.usage = 0.0
        self.last_overrun = Accident("timeout")

    def run(self, rows: list[Row]) -> None:
        """Makes every call that these rows need."""
        earlier = dict(self.calls)
        failure = self.run_in_order(rows)
        if not failure or not self.depends_on_state(*failure):
            return
        # Some of the fault may be what another function left behind, so start again without it.
        self.session.close()
        self.calls = earlier
        self.run_in_order(rows)
        for row in rows:
            for call in self.calls_of(row):
                if call.wrong_about(row.judges) and not call.stale and not _timed_out(call):
                    alone = self.call_alone(call.case)
                    alone.stale = not alone.wrong_about(row.judges)
                    self.calls[call.case.retry] = alone

    def run_in_order(self, rows: list[Row]) -> tuple[Call, Row] | None:
        """Returns the first failure that a clean process might not have had."""
        first = None
        self.send_ahead(rows)
        for row in rows:
            for case in filter(self.applies, row.cases):
                if case.retry not in self.calls:
                    self.calls[case.retry] = self.call(case)
                call = self.calls[case.retry]
                if _timed_out(call):
                    break  # The row is lost, and its other cases would only cost time.
                if not first and call.wrong_about(row.judges) and not _unwritten(call):
                    first = call, row
        return first

    def send_ahead(self, rows: list[Row]) -> None:
        due: dict[str, FrozenCase] = {}
        for case in (case for row in rows for case in row.cases):
            if case.retry not in self.calls and self.applies(case):
                due.setdefault(case.retry, case)
        # After a timeout, or with a yardstick, a call's limit isn't known until its turn.
        if not self.strikes and not any(case.yardstick for case in due.values()):
            function = self.task.function
            began = awake()
            self.session.queue([(function, c.arguments, self.limit(c)) for c in due.values()])
            self.spent += awake() - began

    def applies(self, case: FrozenCase) -> bool:
        if not case.only_for_numbers:
            return True
        low, high = case.only_for_numbers
        return any(low <= number <= high for number in self.numbers)

    @cached_property
    def numbers(self) -> list[float]:
        return list(numbers_written(self.session.program))

    def depends_on_state(self, call: Call, row: Row) -> bool:
        return not self.call_alone(call.case).wrong_about(row.judges)

    def call_alone(self, case: FrozenCase) -> Call:
        self.session.close()
        return self.call(case)

    def calls_of(self, row: Row) -> list[Call]:
        return [self.calls[case.retry] for case in row.cases if case.retry in self.calls]

    def call(self, case: FrozenCase) -> Call:
        seconds = self.session.suite.seconds
        if self.strikes + self.blowouts >= STRIKES and not self.returned:
            last = self.last_overrun
            accident = replace(last, kind="abandoned", classes=[last.kind])
            accident.text = "time" if last.kind in TIMEOUTS else last.kind
            return Call(self.task, case, Outcome(accident=accident))
        if self.spent > BUDGET * seconds:
            return Call(self.task, case, Outcome(accident=Accident("slow")))
        hopeless = self.strikes >= (STRIKES - 1 if self.returned else 1)
        limit = self.limit(case) * (SHORTER if hopeless else 1)
        began = awake()
        call = Call(self.task, case, self.outcome(case, limit))
        self.cpu += call.outcome.seconds
        if not case.yardstick:  # A test of speed is meant to have less to spare.
            self.usage = max(self.usage, call.outcome.seconds / limit)
        if call.outcome.accident:
            self.count(call.outcome.accident, limit)
        else:
            self.returned = True
            call.checked = self.check(call)
        self.spent += awake() - began
        if call.outcome.weight > LARGE and call.first_wrong:
            self.clutter += call.outcome.weight
            if self.clutter > ROOM:
                call = replace(call, outcome=replace(call.outcome, value=TOO_LARGE))
        return call

    def outcome(self, case: FrozenCase, limit: float) -> Outcome:
        shared = self.session.served - {self.task.function}
        outcome = self.session.call(self.task.function, case.arguments, limit)
        if shared and _overran(outcome):  # Another function may have left the cause behind.
            alone = self.session.call(self.task.function, case.arguments, SHORTER * limit)
            return outcome if _overran(alone) else alone
        return outcome

    def count(self, accident: Accident, limit: float) -> None:
        if accident.kind in TIMEOUTS:
            accident.text = f"{limit:.2g}" if limit < 10 else f"{limit:.0f}"
            self.strikes += STRIKES if accident.kind == "stuck" else 1
            self.last_overrun = accident
        elif accident.kind in ("memory", "disk"):
            self.blowouts += 1
            self.last_overrun = accident

    def limit(self, case: FrozenCase) -> float:
        seconds = self.session.suite.seconds
        if not case.yardstick:
            return seconds * case.patience
        measured = ask_staff(self.staff, case.yardstick, case.arguments)
        if measured.accident:
            raise GraderFault(f"the course's {case.yardstick} failed")
        return max(seconds, measured.seconds * case.patience)

    def check(self, call: Call) -> str | None:
        for matcher in call.case.expected.values():
            if isinstance(matcher, Satisfies) and not call.misshapen:
                given = [call.outcome.value, *call.case.arguments]
                answer = ask_staff(self.staff, matcher.check, given)
                if accident := answer.accident:
                    return f"the result can't be used: {accident.text or accident.kind}"
                if answer.value is not None:
                    return str(answer.value)
        return None


def _overran(outcome: Outcome) -> bool:
    return outcome.accident is not None and outcome.accident.kind in TIMEOUTS


def _timed_out(call: Call) -> bool:
    accident = call.outcome.accident
    return accident is not None and accident.kind in (*TIMEOUTS, "abandoned", "slow")


def _unwritten(call: Call) -> bool:
    accident = call.outcome.accident
    return accident is not None and (
        accident.kind in ("missing", "syntax", "unloadable")
        or "NotImplementedError" in accident.classes
    )
