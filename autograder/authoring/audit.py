"""Testing the rubric itself, with the real judge: right work scores in full, wrong work doesn't."""

import importlib
import math
import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from autograder.authoring.course import Course
from autograder.authoring.course_files import no_room_for
from autograder.authoring.deductions import deductions_of, faults_of
from autograder.authoring.freeze import can_be_substituted
from autograder.authoring.question import Question
from autograder.authoring.stubs import stubs_of
from autograder.errors import GraderFault, InputError
from autograder.judge.execution.process import Spawn, Spawned
from autograder.judge.run_suite import judge
from autograder.judge.scoring.verdicts import Marks, Verdict
from autograder.judge.submission.dependencies import Outline, Scope
from autograder.judge.submission.program import Cell, Program, module_name, modules_used
from autograder.judge.suite.faults import Fault
from autograder.judge.suite.model import Suite, Task, cause_of, checks_of, total
from autograder.sandbox.confinement import confined
from autograder.sandbox.pool import in_parallel

IMPATIENCE = 8  # Mistakes that loop for ever get this much less time, to keep the audit short.
# With a def of its own, since a timeout ends sooner when the judge finds a line to blame.
MISTAKEN_SUBMISSION = """from autograder.authoring import mistakes_in
import {module} as _module
_wrong = mistakes_in(_module)[{index}].function
def {function}(*arguments, **named): return _wrong(*arguments, **named)
if isinstance(_wrong, type): {function} = _wrong
"""
ADVICE = {
    "changed_argument": "If students may change it, list it in Question(may_change=[…]).",
    "forbidden_import": "If students may use a package, list it under `packages` in homework.yaml.",
}
ROUNDING = 0.05  # Points.


@dataclass
class Trial:
    kind: Literal["right", "stubs", "unwritten", "mistake"]
    name: str
    program: Program
    tasks: list[Task]  # Those to grade.
    function: str = ""  # The one that is unwritten, or has the mistake.
    marks: Marks = field(default_factory=lambda: Marks("", []))
    fault: Fault | None = None  # The mistake's kind, if it has one.
    deduction: float | None = None  # Its price in homework.yaml, which comes before its kind's.

    @property
    def band(self) -> tuple[float, float] | None:
        """The least and the most that the mistake should cost."""
        if self.deduction is not None:
            return self.deduction, self.deduction
        points = self.tasks[0].points
        return self.fault and (
            total([self.fault.least * points]),
            total([self.fault.most * points]),
        )

    @property
    def lost(self) -> list[Verdict]:
        return [row for row in self.marks.rows if not row.passed]

    def cost(self, hidden: bool | None = None) -> float:
        return total(row.max_score - row.score for row in self.lost if hidden in (None, row.hidden))


@dataclass
class Audit:
    trials: list[Trial]
    problems: list[str]
    warnings: list[str]  # They don't stop publishing.

    @property
    def headroom(self) -> float:
        """How many times slower the slowest right call could be, and still be in time."""
        usage = max(trial.marks.usage for trial in self.trials if trial.kind == "right")
        return 1 / usage if usage else math.inf


def audit(course: Course, suite: Suite) -> Audit:
    others, mistakes = list(_other_trials(course, suite)), list(_mistake_trials(course, suite))
    _run_all(suite, others)
    _run_all(_sharing_mistakes(course, suite, mistakes), mistakes)
    trials, warnings = [*others, *mistakes], _too_cheap(mistakes)
    warnings += [no_room_for(course.data_left_out)] * bool(course.data_left_out)
    problems: list[str] = []
    with course.importable():
        reference = importlib.import_module(module_name(suite.reference))
        fixed = [f for f in suite.functions if not can_be_substituted(getattr(reference, f))]
        trimmed = {task.function: _left_out(course, task) for task in suite.tasks}
    for trial in trials:
        found = list(_problems(trial))
        if trial.kind == "mistake" and trimmed[trial.function]:
            warnings += [f"{trimmed[trial.function]}: {problem}" for problem in found]
        elif trial.kind == "unwritten" and trial.function in fixed:
            why = "A class, or a function with * in its def, can't be substituted."
            warnings += [f"{problem.partition('. ')[0]}. {why}" for problem in found]
        else:
            problems += found
    return Audit(
        trials, [*problems, *_falsely_hidden(suite)], [*warnings, *_unproved_tests(suite, mistakes)]
    )


def _question_of(course: Course, task: Task) -> Question:
    (question,) = (q for q in course.load_question(task.question) if q.function == task.function)
    return question


def _left_out(course: Course, task: Task) -> str:
    """An instructor may drop any test, and with it the only case that shows some mistake."""
    kept = {row.name for row in task.rows}
    names = [spec.name for spec in _question_of(course, task).rows if spec.name not in kept]
    return f"With 0 points for {', '.join(names)}" * bool(names)


def require_right_reference(suite: Suite) -> None:
    """If the reference loses points on this machine, so would a student who is right."""
    with _quickest_sandbox(suite) as spawn:
        trial = _reference_trial(suite)
        trial.marks = judge(suite, trial.program, spawn)
    if trial.lost:
        raise InputError(
            f"This course can't grade, since the reference scores {trial.marks.score:g} of "
            f"{suite.max_score:g}. {next(_problems(trial))}\n"
            "Fix the course. `homework audit` lists every problem."
        )


def _reference_trial(suite: Suite) -> Trial:
    main = f"{suite.module}.py"
    program = Program.of(main, {main: suite.staff[suite.reference]})
    return Trial("right", suite.reference, program, suite.tasks)


def _run_all(suite: Suite, trials: list[Trial]) -> None:
    # Outside Linux, a worker gets these by pickle, which takes no inner function.
    run, sandbox = partial(_run_one, suite, trials), partial(_quickest_sandbox, suite)
    with closing(in_parallel(run, range(len(trials)), sandbox)) as results:
        for index, marks in results:
            if marks is None:
                raise GraderFault(f"the process that was auditing {trials[index].name} was lost")
            trials[index].marks = marks


def _run_one(suite: Suite, trials: list[Trial], index: int, spawn: Spawn) -> Marks:
    trial = trials[index]
    try:
        return judge(replace(suite, tasks=trial.tasks), trial.program, spawn, Scope.WHOLE)
    except GraderFault as fault:
        raise InputError(f"The audit of {trial.name} stopped, since {fault}.") from None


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
        if any(re.search(rf"\b(def|class) {function}\b", text) for function in suite.functions):
            cells = [Cell(suite.reference, reference), Cell(path, text)]
            yield Trial("right", path, Program(main, main, {main: cells}), suite.tasks)
    yield (right := _reference_trial(suite))
    yield Trial("stubs", "the stubs", Program.of(main, {main: stubs_of(suite).script}), suite.tasks)
    outline = Outline(right.program, suite.functions)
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
            mistakes = course.load_mistakes(function)
            faults = faults_of(_question_of(course, task).symptoms + mistakes)
            deductions = deductions_of(course.config, function)
            for index, each in enumerate(mistakes):
                source = MISTAKEN_SUBMISSION.format(
                    function=function, index=index, module=course.mistakes_module(function)
                )
                trial = Trial(
                    "mistake", each.name, Program.of(main, {main: source}), [task], function
                )
                trial.fault = faults.get(each.cause)
                trial.deduction = deductions.get(each.cause.lower())
                yield trial


def _sharing_mistakes(course: Course, suite: Suite, trials: list[Trial]) -> Suite:
    """A sandbox imports the shared packages once, so no trial has to compile the mistakes."""
    # Data is only in a child's folder, and the reference may read it as it is imported.
    functions = {each.function for each in trials if not suite.data}
    modules = {"autograder.authoring", *filter(None, map(course.mistakes_module, functions))}
    shared = course.sources | {"autograder/__init__.py": ""}  # Listed, so that it may be imported.
    shared |= modules_used(suite.given, list(course.sources.values()))
    shared["known_mistakes/__init__.py"] = f"import {', '.join(sorted(modules))}"
    return replace(suite, shared=shared, seconds=suite.seconds / IMPATIENCE)


def _problems(trial: Trial) -> Iterator[str]:
    if trial.kind == "right":
        for row in trial.lost:
            advice = "".join(f"\n{ADVICE[cause]}" for cause in row.causes if cause in ADVICE)
            message = (row.detail or row.message) + advice
            yield f"{trial.name} is right, but fails {row.name}: {message}"
        yield from (f"{trial.name}: {note}" for note in trial.marks.notes)
    elif trial.kind == "stubs":
        if trial.marks.score:
            earning = ", ".join(row.name for row in trial.marks.rows if row.score)
            yield f"The stubs score {trial.marks.score:g}, not 0. Add harder cases to {earning}."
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
    public = [case for row in task.rows if not row.hidden for case in row.cases]
    every = [case for row in task.rows for case in row.cases]
    # A checking function that stays with staff may catch what no public test can.
    has_local_check = bool(public) and checks_of(public).keys() == checks_of(every).keys()
    seen = [row for row in trial.lost if not (row.hidden and has_local_check)]
    least, most = trial.band or (0, math.inf)
    if trial.cost() > most + ROUNDING:
        advice = "Add cases, so that it is named on each test that it fails"
        yield f"{who} costs {trial.cost():g} points, which is over {most:g}. {advice}."
    elif trial.deduction and trial.cost() < least - ROUNDING:
        yield f"{who} costs only {trial.cost():g} points, not {least:g}. Its tests need more."
    if trial.deduction == 0:
        return
    if not seen:
        yield f"{who} passes every {'public ' * has_local_check}test. Add a case that catches it."
    elif not any(cause in row.causes for row in seen):
        yield f"{who} is caught but not named. Add a case where it differs from the rest."
    # A mistake that makes a loop run on is rightly called that too.
    if others := {each for row in trial.lost for each in row.causes} - {cause, "endless_loop"}:
        yield f"{who} looks like {', '.join(sorted(others))}. Add a case where they differ."


def _too_cheap(mistakes: list[Trial]) -> list[str]:
    """An instructor may share the points as they like, so this is only a warning."""
    return [
        f"{trial.function}'s mistake {trial.name} costs only {trial.cost():g} points, and its kind "
        f"should cost {trial.band[0]:g} or more. Its tests have too few points."
        for trial in mistakes
        if trial.band and trial.deduction is None and trial.cost() < trial.band[0] - ROUNDING
    ]


def _unproved_tests(suite: Suite, mistakes: list[Trial]) -> Iterator[str]:
    failed = {(row.question, row.name) for trial in mistakes for row in trial.lost}
    for task in suite.tasks:
        names = [row.name for row in task.rows if (task.question, row.name) not in failed]
        if names and 0 not in task.prices.values():
            yield (
                f"No mistake fails {task.question}'s test{'s' * (len(names) > 1)} "
                f"{', '.join(names)}. Add one to solutions/mistakes/{task.function}.py."
            )


def _falsely_hidden(suite: Suite) -> Iterator[str]:
    for task in suite.tasks:
        public = {case.retry for row in task.rows if not row.hidden for case in row.cases}
        for row in task.rows:
            if row.hidden and all(case.retry in public for case in row.cases):
                yield f"{task.question}'s hidden test {row.name} has only public cases. Add more."
