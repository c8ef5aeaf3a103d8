"""The one judge: a suite and a program in, verdicts out."""

from contextlib import ExitStack, closing
from typing import Any

from autograder.judge.execution.process import Spawn
from autograder.judge.execution.session import Outcome, Session
from autograder.judge.scoring import messages
from autograder.judge.scoring.function_run import Attempt, ask_staff
from autograder.judge.scoring.score_tests import Scoring
from autograder.judge.scoring.verdicts import Marks, Verdict
from autograder.judge.submission.parse import Program, names_used
from autograder.judge.suite.model import Row, Suite, Task

MAX_NOTES = 12


def judge(suite: Suite, program: Program, spawn: Spawn) -> Marks:
    with ExitStack() as stack:
        return Run(suite, program, spawn, stack).marks()


class Run:
    def __init__(self, suite: Suite, program: Program, spawn: Spawn, stack: ExitStack) -> None:
        self.suite, self.program, self.spawn, self.stack = suite, program, spawn, stack
        # The staff's code has a child of its own, started only if it is needed.
        self.staff = self.session(Program.of("staff.py", {"staff.py": "", **suite.staff}))
        self.own = self.session(program)
        self.attempts = {task.function: Attempt(task, self.own, self.staff) for task in suite.tasks}
        self.helped: dict[tuple[str, ...], Attempt] = {}
        self.verdicts: dict[str, dict[str, Verdict]] = {task.function: {} for task in suite.tasks}

    def session(self, program: Program, **options: Any) -> Session:
        return self.stack.enter_context(
            closing(Session(self.spawn, program, self.suite, **options))
        )

    def marks(self) -> Marks:
        self.own.load()
        # Every public verdict is final before a hidden input is sent, so none can quote one.
        for hidden in (False, True):
            for task in _helpers_first(self.suite.tasks):
                if rows := [row for row in task.rows if row.hidden == hidden]:
                    verdicts = self.mark(task, rows)
                    self.verdicts[task.function] |= {each.name: each for each in verdicts}
        skipped = self.own.skipped or []
        notes = [messages.skipped(self.program, *skip) for skip in skipped[:MAX_NOTES]]
        if len(skipped) > MAX_NOTES:
            notes.append("More top-level statements were skipped.")
        return Marks(
            self.program.file,
            [self.verdicts[t.function][row.name] for t in self.suite.tasks for row in t.rows],
            notes,
            sum(attempt.cpu for attempt in (*self.attempts.values(), *self.helped.values())),
            max((attempt.usage for attempt in self.attempts.values()), default=0),
        )

    def mark(self, task: Task, rows: list[Row]) -> list[Verdict]:
        own, helpers = self.attempts[task.function], self.wrong_helpers(task)
        if not helpers or self.suite.reference not in self.suite.staff:
            return _verdicts(own, rows, helpers)
        # With right helpers first, since a wrong one often makes its caller loop for ever.
        self.own.close()  # Two children, each with its own memory limit, might not fit.
        attempt = self.with_staff_helpers(task, helpers)
        helped = _verdicts(attempt, rows, [])
        attempt.session.close()
        lent = f"Graded with the staff's {' and '.join(helpers)} in place of yours."
        for verdict in helped:
            verdict.message = f"{verdict.message}\n{lent}".strip()
        if all(verdict.passed for verdict in helped):
            return helped
        pairs = zip(_verdicts(own, rows, helpers), helped, strict=True)
        return [alone if alone.passed else other for alone, other in pairs]

    def wrong_helpers(self, task: Task) -> list[str]:
        wrong = [
            helper
            for helper in task.helpers
            if not all(verdict.passed for verdict in self.verdicts.get(helper, {}).values())
        ]
        used = names_used(self.program, task.function) if wrong else set()
        return [helper for helper in wrong if helper in used]

    def with_staff_helpers(self, task: Task, helpers: list[str]) -> Attempt:
        def lend(name: str, arguments: list[Any]) -> Outcome:
            return ask_staff(self.staff, f"solutions.{self.suite.module}:{name}", arguments)

        if (key := (task.function, *helpers)) not in self.helped:
            borrowed = {name: self.attempts[name].task.parameters for name in helpers}
            session = self.session(self.program, borrowed=borrowed, lender=lend)
            session.fatal = dict(self.own.fatal)
            self.helped[key] = Attempt(task, session, self.staff)
        return self.helped[key]


def _verdicts(attempt: Attempt, rows: list[Row], mend_first: list[str]) -> list[Verdict]:
    attempt.run(rows)
    return Scoring(attempt, rows, mend_first).verdicts()


def _helpers_first(tasks: list[Task]) -> list[Task]:
    by_name = {task.function: task for task in tasks}

    def depth(task: Task) -> int:
        return max(
            (1 + depth(by_name[name]) for name in task.helpers if name in by_name), default=0
        )

    return sorted(tasks, key=depth)
