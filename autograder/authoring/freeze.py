"""Freezing a course: the reference runs once, and only inputs and matchers are kept."""

import hashlib
import importlib
import inspect
import os
import random
import traceback
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from autograder import __version__
from autograder.atomic_write import write_atomically
from autograder.authoring.case_arguments import Arguments, Unusable, fresh_copies
from autograder.authoring.config import suggestion
from autograder.authoring.course import Course
from autograder.authoring.deductions import faults_of, prices_of, require_known_functions
from autograder.authoring.expectations import (
    as_aspects,
    expects_only_none,
    require_storable,
    same_as,
)
from autograder.authoring.mistake_evidence import LONG, fingerprint, run_counted
from autograder.authoring.mistakes import Mistake
from autograder.authoring.points import points_by_row
from autograder.authoring.question import Case, Expect, Fragile, Question, RowSpec
from autograder.authoring.requirements import require_packages
from autograder.authoring.stubs import stubs_of
from autograder.authoring.written import written_points
from autograder.errors import CourseFault, InputError
from autograder.judge.execution.outcome import Failure, Kind, Outcome
from autograder.judge.scoring.calls import Call
from autograder.judge.submission.program import module_name
from autograder.judge.suite.arguments import SHARED, apply
from autograder.judge.suite.faults import HINTS, SIDE_EFFECTS, Fault
from autograder.judge.suite.matchers import (
    AnyOf,
    Anything,
    Raises,
    Satisfies,
)
from autograder.judge.suite.model import (
    Aspects,
    Evidence,
    FrozenCase,
    Row,
    Suite,
    Task,
    checks_of,
    packages_in,
    total,
)

REDRAWS = 300


def frozen(course: Course) -> Suite:
    """The course's suite, from the cache unless that is damaged or the course or engine changed."""
    require_packages(course.config)
    cached = course.root / "solutions" / ".cache" / f"{course.hash}.json"
    with suppress(OSError):
        checksum, _, text = cached.read_bytes().partition(b"\n")
        if checksum == _checksum(course.hash, text):
            return Suite.loads(text)
    suite = freeze(course)
    with suppress(OSError):  # A read-only course works too, only more slowly.
        save_to_cache(suite, cached.parent)
    return suite


def save_to_cache(suite: Suite, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for old in sorted(folder.glob("*.json"), key=os.path.getmtime)[:-3]:
        old.unlink()
    text = suite.dumps().encode()
    write_atomically(folder / f"{suite.hash}.json", _checksum(suite.hash, text) + b"\n" + text)


def _checksum(course_hash: str, text: bytes) -> bytes:
    return hashlib.sha256(course_hash.encode() + text).hexdigest().encode()


def freeze(course: Course) -> Suite:
    config, tasks = course.config, []
    places: dict[str, str] = {}
    with course.importable():
        for name in config.questions:
            parts = course.load_question(name)
            points = points_by_row(config, name, parts)
            for part in parts:
                if part.function in places:
                    raise InputError(
                        f"{part.place}: {places[part.function]} already grades that function."
                    )
                places[part.function] = part.place
                tasks.append(Freezer(course, name, part).task(points))
    try:
        TopologicalSorter({task.function: task.helpers for task in tasks}).prepare()
    except CycleError as error:
        cycle = error.args[1]
        problem = f"helpers form a cycle ({' → '.join(cycle)}), so a student could skip the work"
        raise InputError(f"{places[cycle[0]]}: {problem}. Take one out.") from None
    if not (tasks := [task for task in tasks if task.rows]):
        raise config.error(("questions",), "gives no test any points")
    require_known_functions(config, tasks)
    staff = {course.reference: course.sources[course.reference]} | course.under("solutions/checks")
    limits, shared = config.limits, course.under(SHARED)
    stamp = hashlib.sha256(course.hash.encode()).hexdigest()[:6]
    suite = Suite(
        config.title,
        config.module,
        course.hash,
        limits.seconds,
        limits.memory_mb,
        tasks,
        shared,
        staff,
        written=written_points(course),
        reference=course.reference,
        given=course.given,
        data=course.data,
        packages=config.packages,
        release=f"{__version__}-{stamp}",
        point_at_lines=config.point_at_lines,
    )
    with suppress(InputError):  # Grading works without stubs. The audit says what is wrong.
        suite.starter = stubs_of(suite).script
    return suite


class Freezer:
    def __init__(self, course: Course, name: str, question: Question) -> None:
        self.course, self.question = course, question
        self.shared = course.under(SHARED)
        self.module = importlib.import_module(module_name(course.reference))
        functions = [name for name, each in vars(self.module).items() if callable(each)]
        for function in (question.function, *question.helpers):
            if function not in functions:
                problem = f"{course.reference} has no {function}. {suggestion(function, functions)}"
                raise InputError(f"{question.place}: {problem}")
        self.reference = getattr(self.module, question.function)
        self.mistakes = course.load_mistakes(question.function)
        causes = [*question.symptoms, *self.mistakes]
        hints = {each.cause: each.hint for each in causes if each.hint}
        for each in causes:
            if each.cause not in hints | HINTS:
                problem = f"{each.cause} needs a docstring, which is its hint"
                raise InputError(f"{_place_of(each.function)}: {problem}.")
        parameters = list(inspect.signature(self.reference).parameters)
        helpers = [h for h in question.helpers if can_be_substituted(getattr(self.module, h))]
        self.blank = Task(name, question.function, parameters, question.returns, helpers, [], hints)
        self.blank.may_change = question.may_change
        self.blank.symptoms = [each.name for each in question.symptoms]
        self.blank.conclusive = question.conclusive
        self.finished: dict[str, FrozenCase] = {}  # Tests may share a case.

    def task(self, points: dict[str, float]) -> Task:
        specs = [spec for spec in self.question.rows if points[spec.name]]
        self.blank.points = total(points[spec.name] for spec in specs)
        causes = [*self.question.symptoms, *self.mistakes]
        self.blank.prices = prices_of(self.course.config, self.blank, causes)
        self.blank.other_algorithms = [
            cause for cause, fault in faults_of(causes).items() if fault is Fault.OTHER_ALGORITHM
        ]
        rows = [self.row(spec, points[spec.name]) for spec in specs]
        expected = [case.expected for row in rows for case in row.cases]
        if expected and all(map(expects_only_none, expected)):
            raise InputError(
                f"{self.question.place}: every result is None, so code that does nothing would "
                "pass. Yield a Script whose last line is what the call has changed."
            )
        sent = (name for row in rows for case in row.cases for name in case.names)
        known = dict.fromkeys([*self.blank.parameters, *sent])
        for name in self.question.may_change:
            if name not in known and len(specs) == len(self.question.rows):
                problem = (
                    f"may_change names {name}, which is no argument. {suggestion(name, known)}"
                )
                raise InputError(f"{self.question.place}: {problem}")
        return replace(self.blank, rows=rows)

    def row(self, spec: RowSpec, points: float) -> Row:
        place = f"{_place_of(spec.draw)}: the test {spec.name}"
        try:
            return self.usable_row(spec, points, place)
        except Unusable as problem:
            raise InputError(f"{place} yields an unusable case: {problem}.") from None
        except CourseFault as fault:
            raise InputError(f"{place} can't be judged, since {fault}. Fix that.") from None

    def usable_row(self, spec: RowSpec, points: float, place: str) -> Row:
        drawn = self.draw(spec, place)
        if not (cases := [case for _, case in drawn]):
            raise InputError(f"{place} has no cases. Yield at least one Case.")
        _require_judged(spec, cases, place)
        hidden = not self.ships(set(checks_of(cases)), place) or spec.hidden
        short = ""
        for index, (arguments, case) in enumerate(drawn):
            if case.retry not in self.finished:
                require_storable(case.expected)
                self.finished[case.retry] = self.with_evidence(arguments, case, short)
            finished = self.finished[case.retry]
            cases[index] = replace(finished, patience=case.patience, yardstick=case.yardstick)
            short = finished.evidence.like or case.retry
        return Row(spec.name, spec.title, points, hidden, spec.judges, spec.side_effects, cases)

    def ships(self, checks: set[str], place: str) -> bool:
        """Whether students may have these modules. If not, their test has no local check."""
        if strays := checks - self.course.under("solutions/checks").keys():
            raise InputError(f"{place} uses {min(strays)}, which isn't in solutions/checks.")
        modules = [importlib.import_module(module_name(path)) for path in checks]
        return all(getattr(module, "SAFE_TO_SHIP", False) is True for module in modules)

    def draw(self, spec: RowSpec, place: str) -> list[tuple[Arguments, FrozenCase]]:
        """The test's cases, drawn again while any could be decided by rounding."""
        secret = self.course.seed if spec.hidden else "public"
        for attempt in range(REDRAWS):
            rng = random.Random(f"{secret}/{self.question.function}/{spec.draw.__name__}/{attempt}")
            untouched = rng.getstate()
            try:
                return [self.case(case, spec) for case in spec.draw(rng)]
            except Fragile as fragile:
                problem = fragile
                if rng.getstate() == untouched:
                    break
        raise InputError(f"{place} could be decided by rounding: {problem}. Change the case.")

    def case(self, case: Case, spec: RowSpec) -> tuple[Arguments, FrozenCase]:
        if not isinstance(case, Case):
            raise Unusable(f"{case!r} is not a Case or a Script")
        arguments = Arguments(case, self.question.function, self.reference, self.shared)
        if spec.expect:  # Tests share a call only if its line to try is the same.
            arguments.retry += f"  # {spec.name}"
        try:
            expected = as_aspects(self.expected(arguments, spec.expect or self.question.expect))
        except Fragile as fragile:
            raise Fragile(f"on {arguments.label}, {fragile}") from None
        options = case.patience, case.yardstick, arguments.names
        call = arguments.label, arguments.retry, arguments.sent
        return arguments, FrozenCase(*call, expected, *options)

    def expected(self, arguments: Arguments, expect: Expect | None) -> Any:
        try:
            if expect:
                return apply(expect, arguments.inputs())
            result = apply(self.reference, arguments.fresh())
        except Fragile:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            if expect and any(frame.filename in self.course.sources for frame in frames):
                raise  # It is reported with its own line.
            lines = [f for f in frames if f.filename in self.course.sources]
            where = "".join(f" at {f.filename}, line {f.lineno}" for f in lines[-1:])
            who = "`expect`" if expect else "the reference"
            advice = ". If it should, give the test an `expect` that returns Raises(…)"
            advice = self.course.advice_on(error).rstrip(".") or advice * bool(lines)
            raise Unusable(f"on {arguments.label}, {who} raised {error!r}{where}{advice}") from None
        return same_as(result)

    def with_evidence(self, arguments: Arguments, case: FrozenCase, short: str) -> FrozenCase:
        """`short` is an earlier case of the test, which stands in for this one if that is long."""
        allowed = [each for each in self.mistakes if self.blank.prices.get(each.cause) == 0]
        evidence = Evidence({}, {})
        for symptom in self.question.symptoms:
            if signs := apply(symptom.function, arguments.inputs()):
                evidence.symptoms[symptom.name] = as_aspects(signs)
        right, lines = run_counted(self.reference, arguments.fresh(), LONG)
        evidence.like = "" if right and not case.yardstick else short
        # Any longer, and the mistake is taken to loop for ever.
        most = min(2_000 + 30 * lines, 5 * LONG) if right else 500 * LONG
        for each in allowed:
            case = _accepting(case, self.signs_of(each, arguments, case, most) or {})
        # The engine sees side effects for itself.
        tried = [each for each in self.mistakes if each.cause not in SIDE_EFFECTS]
        for each in tried if not evidence.like else []:
            if (found := self.signs_of(each, arguments, case, most) if right else None) != {}:
                evidence.mistakes[each.name] = found
        case.keep(evidence)
        return case

    def signs_of(
        self, mistake: Mistake, arguments: Arguments, case: FrozenCase, most: int
    ) -> Aspects | None:
        outcome, _ = run_counted(mistake.function, arguments.fresh(sent=True), most)
        return fingerprint(self.call(case, outcome)) if outcome else None

    def call(self, case: FrozenCase, outcome: Outcome) -> Call:
        return Call(self.blank, case, outcome).checked_by(self.ask_checker)

    def ask_checker(self, target: str, given: list[Any]) -> Outcome:
        module, name = target.split(":")
        if not (check := getattr(importlib.import_module(module), name, None)):
            raise CourseFault(f"{module} has no {name}")
        arguments = fresh_copies(given, packages_in(self.shared))
        answer, _ = run_counted(check, arguments, 100 * LONG)
        return answer or Outcome(failure=Failure(Kind.TIMEOUT))


def can_be_substituted(helper: Any) -> bool:
    """The staff's version runs in another process, and gets plain arguments by position."""
    kinds = (each.kind for each in inspect.signature(helper).parameters.values())
    return not inspect.isclass(helper) and all(k < inspect.Parameter.VAR_POSITIONAL for k in kinds)


def _accepting(case: FrozenCase, results: Aspects) -> FrozenCase:
    """The case, with an allowed mistake's results as further right answers."""
    widened = {
        aspect: AnyOf([case.expected[aspect], matcher])
        for aspect, matcher in results.items()
        if not any(
            type(m) in (Raises, Satisfies, Anything) for m in (matcher, case.expected[aspect])
        )
    }
    return replace(case, expected=case.expected | widened)


def _place_of(function: Any) -> str:
    if inspect.isclass(function := getattr(function, "func", function)):
        return f"{function.__module__.replace('.', '/')}.py"
    code = function.__code__
    return f"{code.co_filename}, line {code.co_firstlineno}"


def _require_judged(spec: RowSpec, cases: list[FrozenCase], place: str) -> None:
    """A misspelt aspect, or a case with none of the test's aspects, would pass everything."""
    returning = [c for c in cases if not any(isinstance(m, Raises) for m in c.expected.values())]
    known = {aspect for case in returning for aspect in case.expected}
    for aspect in spec.judges:
        if aspect not in known:
            advice = suggestion(aspect, sorted(known))
            raise InputError(f"{place} judges {aspect}, which `expect` doesn't give. {advice}")
    for case in returning:
        if spec.judges and not case.expected.keys() & spec.judges:
            raise InputError(f"{place} judges nothing on {case.label}. Take that case out.")
