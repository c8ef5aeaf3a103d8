"""Trying candidates on public cases. They run in a child, and their results are judged here."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from autograder.fixes.code import Code
from autograder.judge.execution.outcome import Failure, Kind, Outcome
from autograder.judge.execution.process import Spawn
from autograder.judge.execution.session import Session, load_of
from autograder.judge.scoring.calls import Call
from autograder.judge.submission.program import Cell, Program, module_name
from autograder.judge.suite.arguments import Lines
from autograder.judge.suite.model import FrozenCase, Suite, Task, checks_of

CHILD = "_trying_fixes"
# What else is charged, in steps: a call, a character that is compiled, a checking function.
CALL, CHARACTER, CHECK = 1500, 2, 5000
# Steps can't count the time inside a library. A candidate that hangs there loses its child.
SECONDS, LOST_CHILD, MOST_LOST = 0.25, 2_500_000, 3
UNCHANGED = "unchanged arguments"
Line = tuple[int, int]  # A piece, and a line in it.


@dataclass(eq=False)
class Case:
    """A public case, with every aspect that some test judges on it."""

    frozen: FrozenCase
    aspects: dict[str, set[str]] = field(default_factory=dict)  # The tests that judge each one.

    @property
    def tests(self) -> set[str]:
        """Those that judge its result."""
        return {t for aspect, tests in self.aspects.items() if aspect != UNCHANGED for t in tests}


def public_cases(task: Task) -> list[Case]:
    """Tests of speed are left out."""
    cases: dict[str, Case] = {}
    rows = [row for row in task.rows if not row.hidden]
    for row, frozen in ((test, c) for test in rows for c in test.cases if not c.yardstick):
        case = cases.setdefault(frozen.retry, Case(frozen))
        for aspect in [] if row.side_effects else case.frozen.judged(*row.judges):
            case.aspects.setdefault(aspect, set()).add(row.name)
    apart = {row.name for row in rows if row.side_effects}
    for case in cases.values():
        case.aspects[UNCHANGED] = apart or case.tests
    return list(cases.values())


class Trial(NamedTuple):
    code: Code
    case: Case
    steps: int


@dataclass
class Result:
    wrong: frozenset[str]  # Aspects.
    steps: int
    finished: bool = True
    lines: set[Line] = field(default_factory=set)  # These three come only from a survey.
    kinds: list[tuple[int, str, str]] = field(default_factory=list)  # A piece, a name, its kind.
    raised_at: Line | None = None


class Trials:
    def __init__(self, suite: Suite, program: Program, spawn: Spawn) -> None:
        self.main = module_name(program.main)
        # The modules start empty, since each call brings the code that it tries.
        modules: dict[str, list[Cell]] = {path: [] for path in program.modules}
        text = Path(__file__).with_name("child.py").read_text("utf-8")
        modules[f"{CHILD}.py"] = [Cell(CHILD, text)]
        emptied = replace(program, modules=modules)
        self.session = Session(spawn, replace(load_of(program, suite), program=emptied))
        self.checker = Session(
            spawn, load_of(_public_checks(suite).with_course_files(suite), suite)
        )
        self.spent = 0  # Steps.
        self.lost = 0  # Children.
        self.compiled: set[str] = set()

    def close(self) -> None:
        self.session.close()
        self.checker.close()

    def run(
        self, task: Task, trials: Sequence[Trial], *, survey: bool = False, twice: bool = False
    ) -> list[Result]:
        requests = []
        for code, case, steps in trials:
            pieces = [(piece.module, piece.text) for piece in code]
            new = {text for _, text in pieces} - self.compiled
            self.compiled |= new
            self.spent += CALL + CHARACTER * sum(map(len, new))
            scripted = any(isinstance(each, Lines) for each in case.frozen.arguments)
            plan = [pieces, self.main, task.function, steps, survey, twice, scripted]
            # Copies, or the calls of one batch would share their arguments.
            arguments = [plan, *copy.deepcopy(case.frozen.arguments)]
            requests.append((f"{CHILD}:attempt", arguments, SECONDS + steps / 1e6))
        results = []
        for index, trial in enumerate(trials):
            outcome = Outcome()
            if self.lost < MOST_LOST:
                if not self.session.queued:  # At first, and for a new child.
                    self.session.queue(requests[index:])
                outcome = self.session.call(*requests[index])
            self.lost += bool(outcome.failure)
            results.append(self.judged(task, trial, outcome))
            self.spent += results[-1].steps + LOST_CHILD * (outcome.value is None)
        return results

    def judged(self, task: Task, trial: Trial, outcome: Outcome) -> Result:
        case = trial.case
        match outcome.value:  # The child isn't trusted.
            case [value, list(classes), int(steps), list(lines), list(kinds), raised_at]:
                finished = 0 <= steps <= trial.steps
            case _:
                return Result(frozenset(case.aspects) - {UNCHANGED}, trial.steps, finished=False)
        failure = Failure(Kind.EXCEPTION, classes=classes) if classes or not finished else None
        call = Call(task, case.frozen, Outcome(value, failure)).checked_by(self.check)
        expected = case.frozen.expected
        wrong = {a for a in case.aspects if a != UNCHANGED and not call.fits(a, expected[a])}
        names = dict(enumerate(case.frozen.names, 1))  # The plan comes first.
        changed = any(names.get(index) not in task.may_change for index in outcome.changed)
        return Result(
            frozenset(wrong | ({UNCHANGED} if changed else set())),
            steps if finished else trial.steps,
            finished,
            set(_shaped(lines, int, int)),
            _shaped(kinds, int, str, str),
            next(iter(_shaped([raised_at], int, int)), None),
        )

    def check(self, target: str, arguments: list[Any]) -> Outcome:
        outcome = self.checker.call(target, arguments, 4 * SECONDS)
        self.spent += LOST_CHILD if outcome.out_of_time else CHECK
        return outcome


def _shaped(items: list[Any], *types: type) -> list[Any]:
    return [tuple(x) for x in items if isinstance(x, list) and tuple(map(type, x)) == types]


def _public_checks(suite: Suite) -> Program:
    """The checking functions that students have too, and nothing else of the staff's."""
    cases = (c for task in suite.tasks for row in task.rows if not row.hidden for c in row.cases)
    paths = checks_of(cases)
    return Program.of("staff.py", {"staff.py": "", **{path: suite.staff[path] for path in paths}})
