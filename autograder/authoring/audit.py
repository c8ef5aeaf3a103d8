"""Testing the rubric itself, with the real judge: right work scores in full, wrong work doesn't."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from autograder.authoring.course import Course
from autograder.authoring.stubs import stubs_of
from autograder.errors import GraderFault, InputError
from autograder.judge.execution.process import Spawn, Spawned
from autograder.judge.run_suite import judge
from autograder.judge.scoring.diagnosis import cause_of
from autograder.judge.scoring.verdicts import Marks, Verdict
from autograder.judge.submission.dependencies import Outline, Scope
from autograder.judge.submission.program import Cell, Program
from autograder.judge.suite.model import Suite, Task, total
from autograder.sandbox.confinement import confined
from autograder.sandbox.pool import in_parallel

IMPATIENCE = 8  # Mistakes that loop for ever get this much less time, to keep the audit short.
# With a def of its own, since a timeout ends sooner when the judge finds a line to blame.
MISTAKEN_SUBMISSION = """from autograder.authoring import mistakes_in
from solutions.mistakes import {function} as _module
_wrong = mistakes_in(_module)[{index}].function
def {function}(*arguments): return _wrong(*arguments)
"""


@dataclass
class Trial:
    kind: Literal["right", "stubs", "unwritten", "mistake"]
    name: str
    program: Program
    tasks: list[Task]  # Those to grade.
    function: str = ""  # The one that is unwritten, or has the mistake.
    marks: Marks = field(default_factory=lambda: Marks("", []))

    @property
    def lost(self) -> list[Verdict]:
        return [row for row in self.marks.rows if not row.passed]

    def cost(self, hidden: bool) -> float:
        return total(row.max_score for row in self.lost if row.hidden == hidden)


@dataclass
class Audit:
    trials: list[Trial]
    problems: list[str]

    @property
    def headroom(self) -> float:
        """How many times slower the slowest right call could be, and still be in time."""
        usage = max(trial.marks.usage for trial in self.trials if trial.kind == "right")
        return 1 / usage if usage else math.inf


def audit(course: Course, suite: Suite) -> Audit:
    others, mistakes = list(_other_trials(course, suite)), list(_mistake_trials(course, suite))
    _run_all(suite, others)
    _run_all(_sharing_mistakes(course, suite, mistakes), mistakes)
    problems = [problem for trial in (*others, *mistakes) for problem in _problems(trial)]
    return Audit([*others, *mistakes], [*problems, *_weak_tests(suite, mistakes)])


def _run_all(suite: Suite, trials: list[Trial]) -> None:
    def run(index: int, spawn: Spawn) -> Marks:
        trial = trials[index]
        return judge(replace(suite, tasks=trial.tasks), trial.program, spawn, Scope.WHOLE)

    sandbox = partial(_quickest_sandbox, suite)
    with closing(in_parallel(run, range(len(trials)), sandbox)) as results:
        for index, marks in results:
            if marks is None:
                raise GraderFault(f"the process that was auditing {trials[index].name} was lost")
            trials[index].marks = marks


@contextmanager
def _quickest_sandbox(suite: Suite) -> Iterator[Spawn]:
    """The course's own code needs no sandbox, but children start sooner in one."""
    with ExitStack() as stack:
        try:
            spawn = stack.enter_context(confined(suite, []))
        except InputError:
            spawn = Spawned
        yield spawn


def _other_trials(course: Course, suite: Suite) -> Iterator[Trial]:
    main, reference = f"{suite.module}.py", suite.staff[suite.reference]
    for path, text in course.under("solutions/alternatives").items():
        if any(f"def {function}(" in text for function in suite.functions):
            cells = [Cell(suite.reference, reference), Cell(path, text)]
            yield Trial("right", path, Program(main, main, {main: cells}), suite.tasks)
    right, stubs = (Program.of(main, {main: text}) for text in (reference, stubs_of(suite).script))
    yield Trial("right", suite.reference, right, suite.tasks)
    yield Trial("stubs", "the stubs", stubs, suite.tasks)
    outline = Outline(right, suite.functions)
    for task in suite.tasks:
        function = task.function
        callers = [t for t in suite.tasks if t is not task and outline.uses(t.function, function)]
        if callers:
            stub = f"\ndef {function}(*arguments, **options): raise NotImplementedError\n"
            program = Program.of(main, {main: reference + stub})
            yield Trial("unwritten", function, program, [task, *callers], function)


def _mistake_trials(course: Course, suite: Suite) -> Iterator[Trial]:
    main = f"{suite.module}.py"
    with course.importable():
        for task in suite.tasks:
            function = task.function
            for index, each in enumerate(course.load_mistakes(function)):
                source = MISTAKEN_SUBMISSION.format(function=function, index=index)
                program = Program.of(main, {main: source})
                yield Trial("mistake", each.name, program, [task], function)


def _sharing_mistakes(course: Course, suite: Suite, trials: list[Trial]) -> Suite:
    """A sandbox imports the shared packages once, so no trial has to compile the mistakes."""
    modules = {"autograder.authoring", *(f"solutions.mistakes.{each.function}" for each in trials)}
    shared = course.sources | {"autograder/__init__.py": ""}  # Listed, so that it may be imported.
    shared["known_mistakes/__init__.py"] = f"import {', '.join(sorted(modules))}"
    return replace(suite, shared=shared, seconds=suite.seconds / IMPATIENCE)


def _problems(trial: Trial) -> Iterator[str]:
    if trial.kind == "right":
        for row in trial.lost:
            yield f"{trial.name} is right, but fails {row.name}: {row.detail or row.message}"
        yield from (f"{trial.name}: {note}" for note in trial.marks.notes)
    elif trial.kind == "stubs":
        if trial.marks.score:
            yield f"The stubs score {trial.marks.score:g}, not 0."
    elif trial.kind == "unwritten":
        lost = {(row.question, row.name) for row in trial.lost}
        for task in trial.tasks[1:]:
            if any((task.question, row.name) in lost for row in task.rows):
                yield (
                    f"A fault in {trial.function} also costs the tests of {task.function}. "
                    f"Add {trial.function} to its helpers."
                )
    else:
        yield from _mistake_problems(trial)


def _mistake_problems(trial: Trial) -> Iterator[str]:
    who, cause = f"{trial.function}'s mistake {trial.name}", cause_of(trial.name)
    (task,) = trial.tasks
    has_local_check = any(not row.hidden for row in task.rows)
    seen = [row for row in trial.lost if not (row.hidden and has_local_check)]
    if not seen:
        yield f"{who} passes every {'public ' * has_local_check}test. Add a case that catches it."
    elif not any(row.mistake == cause for row in seen):
        yield f"{who} is caught but not named. Add a case where it differs from the rest."
    # A mistake that makes a loop run on is rightly called that too.
    if others := {row.mistake for row in trial.lost} - {cause, None, "endless_loop"}:
        yield f"{who} looks like {', '.join(map(str, others))}. Add a case where they differ."


def _weak_tests(suite: Suite, mistakes: list[Trial]) -> Iterator[str]:
    failed = {(row.question, row.name) for trial in mistakes for row in trial.lost}
    for task in suite.tasks:
        public = {case.retry for row in task.rows if not row.hidden for case in row.cases}
        for row in task.rows:
            if (task.question, row.name) not in failed:
                where = f"solutions/mistakes/{task.function}.py"
                yield f"No mistake fails {task.question}'s test {row.name}. Add one to {where}."
            if row.hidden and all(case.retry in public for case in row.cases):
                yield f"{task.question}'s hidden test {row.name} has only public cases. Add more."
