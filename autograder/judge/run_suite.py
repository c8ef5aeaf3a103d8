"""The one judge: a suite and a program in, verdicts out."""

from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Any

from autograder.errors import GraderFault
from autograder.judge.execution.outcome import Kind, Outcome
from autograder.judge.execution.process import Spawn
from autograder.judge.execution.protocol import Substitute
from autograder.judge.execution.scratch import require_room
from autograder.judge.execution.session import Session, load_of
from autograder.judge.scoring.function_run import FunctionRun
from autograder.judge.scoring.load_notes import LoadNotes
from autograder.judge.scoring.prices import Bill
from autograder.judge.scoring.score_tests import Scoring
from autograder.judge.scoring.verdicts import Marks, Verdict
from autograder.judge.submission.dependencies import Outline, Scope
from autograder.judge.submission.program import Program, module_name
from autograder.judge.suite.model import Row, Suite, Task, total

STAFF_PATIENCE = 10


def judge(suite: Suite, program: Program, spawn: Spawn, scope: Scope = Scope.NEEDED) -> Marks:
    with ExitStack() as stack:
        return SuiteRun(suite, program, spawn, stack, scope).marks()


class SuiteRun:
    def __init__(
        self, suite: Suite, program: Program, spawn: Spawn, stack: ExitStack, scope: Scope
    ) -> None:
        program = program.with_course_files(suite)
        self.suite, self.program, self.spawn, self.stack = suite, program, spawn, stack
        self.outline = Outline(program, suite.functions, suite.starter)
        self.notes = LoadNotes(self.outline)
        # The staff's code has a child of its own, started only if it is needed.
        staff = Program.of("staff.py", {"staff.py": "", **suite.staff}).with_course_files(suite)
        self.staff = stack.enter_context(closing(Session(spawn, load_of(staff, suite))))
        self.tasks = {task.function: task for task in suite.tasks}
        self.bills = {task.function: Bill(task) for task in suite.tasks}
        self.scopes = dict.fromkeys(self.tasks, scope)
        self.sessions: dict[tuple[Scope, tuple[str, ...]], Session] = {}
        self.runs: dict[tuple[str, Session], FunctionRun] = {}
        self.verdicts: dict[str, dict[str, Verdict]] = {function: {} for function in self.tasks}

    def marks(self) -> Marks:
        # Every public verdict and note is final before a hidden input is sent, so none quotes one.
        self.mark_all(hidden=False)
        notes = self.notes.in_order()
        self.mark_all(hidden=True)
        rows = [self.verdicts[t.function][row.name] for t in self.suite.tasks for row in t.rows]
        reasons = list(self.notes.review_reasons)
        if lost := [row for row in rows if not row.passed]:
            require_room()
            reasons += [f"{problem} It may hold the work." for problem in self.program.unreadable]
            later = [note for note in self.notes.in_order() if note not in notes]
            for row in [row for row in lost if row.hidden][:1]:
                row.message = "\n".join([row.message, *later]).strip()
        calls = (call for run in self.runs.values() for call in run.calls.values())
        return Marks(
            self.program.file,
            rows,
            notes,
            sum(run.budget.spent for run in self.runs.values()),
            max((run.usage for run in self.runs.values()), default=0),
            sorted(self.notes.refused_imports),
            " ".join(reasons[:3]),
            sorted({each for call in calls for each in call.check_errors}) if lost else [],
        )

    def mark_all(self, hidden: bool) -> None:
        for task in _helpers_first(self.suite.tasks):
            if rows := [row for row in task.rows if row.hidden == hidden]:
                self.verdicts[task.function] |= {each.name: each for each in self.mark(task, rows)}

    def mark(self, task: Task, rows: list[Row]) -> list[Verdict]:
        helpers = self.wrong_helpers(task)
        if not helpers or self.suite.reference not in self.suite.staff:
            return self.score(self.run(task, rows), rows, helpers)
        # With right helpers first, since a wrong one often makes its caller loop for ever.
        run = self.run(task, rows, tuple(helpers))
        helped = self.score(run, rows, [])
        if not run.session.helper_calls:  # It names a helper that it never calls.
            return helped
        note = f"Graded with the staff's {' and '.join(helpers)} in place of yours."
        for verdict in helped:
            verdict.message = f"{verdict.message}\n{note}".strip()
        if all(verdict.passed for verdict in helped) or run.budget.hangs:
            return helped
        own = Scoring(self.run(task, rows), rows, helpers, self.outline, self.bills[task.function])
        # Its own helper may suit it better, as when both agree on another form of result.
        return max(helped, own.verdicts(), key=lambda rows: total(row.score for row in rows))

    def score(self, run: FunctionRun, rows: list[Row], fix_first: list[str]) -> list[Verdict]:
        if (failed := run.failed_calls(rows)) and not fix_first:
            failures = {repr(c.outcome.failure): c.outcome.failure for c in failed}.values()
            skipped = run.session.loader.skipped or {}
            self.notes.explain(run.task.function, list(filter(None, failures))[:20], skipped)
        return Scoring(run, rows, fix_first, self.outline, self.bills[run.task.function]).verdicts()

    def run(self, task: Task, rows: list[Row], substituted: tuple[str, ...] = ()) -> FunctionRun:
        """If the function fails, and running more of the file changes that, more is run."""
        run = self.run_in(self.session(self.scopes[task.function], substituted), task, rows)
        tried = self.scopes[task.function]
        for wider in Scope:
            if wider.value > tried.value and run.failed_calls(rows):
                if self.outline.left_out(wider) != self.outline.left_out(tried):
                    session = self.session(wider, substituted)
                    if run.would_differ(rows, session):
                        self.scopes[task.function] = wider
                        run = self.run_in(session, task, rows)
                tried = wider
        return run

    def run_in(self, session: Session, task: Task, rows: list[Row]) -> FunctionRun:
        new = FunctionRun(task, session, self.ask_staff, self.suite.seconds)
        run = self.runs.setdefault((task.function, session), new)
        run.run(rows)
        return run

    def session(self, scope: Scope, substituted: tuple[str, ...]) -> Session:
        """Closes the others, since two children, each with its own memory limit, might not fit."""
        if (key := (scope, substituted)) not in self.sessions:
            helpers = {name: self.substitute(name) for name in substituted}
            load = replace(load_of(self.program, self.suite, scope), substituted=helpers)
            session = Session(self.spawn, load, self.ask_reference)
            for other in self.sessions.values():
                session.loader.fatal |= other.loader.fatal
            self.sessions[key] = self.stack.enter_context(closing(session))
        for other in self.sessions.values():
            if other is not self.sessions[key]:
                other.close()
        return self.sessions[key]

    def substitute(self, helper: str) -> Substitute:
        runs = (run for (function, _), run in self.runs.items() if function == helper)
        failed = (call for run in runs for call in run.calls.values() if call.outcome.failure)
        return Substitute(self.tasks[helper].parameters, not any(c.first_wrong for c in failed))

    def wrong_helpers(self, task: Task) -> list[str]:
        return [
            helper
            for helper in task.helpers
            if self.is_wrong(helper) and self.outline.uses(task.function, helper)
        ]

    def is_wrong(self, function: str) -> bool:
        """One that passed only with the staff's helpers is still wrong for its callers."""
        if function not in self.tasks:
            return False
        passed = all(verdict.passed for verdict in self.verdicts[function].values())
        return not passed or bool(self.wrong_helpers(self.tasks[function]))

    def ask_reference(self, name: str, arguments: list[Any]) -> Outcome:
        return self.ask_staff(f"{module_name(self.suite.reference)}:{name}", arguments)

    def ask_staff(self, target: str, arguments: list[Any]) -> Outcome:
        outcome = self.staff.call(target, arguments, STAFF_PATIENCE * self.suite.seconds)
        if outcome.failure and outcome.failure.kind in (Kind.MISSING, Kind.UNLOADABLE):
            raise GraderFault(f"the course's {target} could not be loaded")
        return outcome


def _helpers_first(tasks: list[Task]) -> list[Task]:
    by_name = {task.function: task for task in tasks}

    def depth(task: Task) -> int:
        return max(
            (1 + depth(by_name[name]) for name in task.helpers if name in by_name), default=0
        )

    return sorted(tasks, key=depth)
