"""A frozen rubric: inputs and matchers as plain data, with no code that could solve it."""

import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.judge.suite.arguments import SHARED, Code, Keyword, Lines
from autograder.judge.suite.codec import Codec
from autograder.judge.suite.matchers import Matcher, Raises, Satisfies
from autograder.judge.suite.plain_data import Odd

# An aspect is one thing to be right about. Its name is a part of the result ("V"), a part and a
# facet of it ("residuals.count"), or anything else for the whole result.
Aspects = dict[str, Matcher]


@dataclass
class Evidence:
    """How known causes show on one case."""

    # How each mistake gets each aspect wrong here. A mistake that is right here is left out, and
    # one that ran for too long maps to None.
    mistakes: dict[str, Aspects | None]
    symptoms: dict[str, Aspects]
    like: str = ""  # For a case too long to try the mistakes on: a short one of the same test.


@dataclass
class FrozenCase:
    label: str
    retry: str  # A line that makes the same call.
    arguments: list[Any]
    expected: Aspects
    patience: float = 1.0  # Its time limit, as a multiple of the usual one.
    yardstick: str | None = None  # If set, `patience` multiplies this function's time instead.
    names: list[str] = field(default_factory=list)  # Of the arguments.
    packed_evidence: str = ""  # Most of a suite's bulk, and read only after a failure.

    @cached_property
    def evidence(self) -> Evidence:
        evidence: Evidence = CODEC.unpack(zlib.decompress(b64decode(self.packed_evidence)))
        return evidence

    def judged(self, *aspects: str) -> list[str]:
        """Those of its aspects that count in a test of these (of all, if none is given)."""
        if aspects not in self._judged:
            self._judged[aspects] = [
                name
                for name, matcher in self.expected.items()
                if not aspects or name in aspects or isinstance(matcher, Raises)
            ]
        return self._judged[aspects]

    @cached_property
    def _judged(self) -> dict[tuple[str, ...], list[str]]:
        return {}

    def keep(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.packed_evidence = b64encode(zlib.compress(CODEC.pack(evidence).encode(), 3)).decode()


@dataclass
class Row:
    """One test: a row of the rubric."""

    name: str
    title: str
    points: float
    hidden: bool
    judges: list[str]  # The aspects that count; all of them if empty.
    side_effects: bool  # Judges changed arguments and remembered state, in every call.
    cases: list[FrozenCase]


@dataclass
class Task:
    """The tests of one function."""

    question: str
    function: str
    parameters: list[str]
    returns: list[str]
    helpers: list[str]
    rows: list[Row]
    hints: dict[str, str]
    points: float = 0.0  # Of all its tests, the hidden ones too.
    prices: dict[str, float] = field(default_factory=dict)  # The most that each cause costs.
    symptoms: list[str] = field(default_factory=list)  # The most exact first.
    conclusive: list[str] = field(default_factory=list)  # Symptoms that nothing else has.
    may_change: list[str] = field(default_factory=list)  # Arguments, by name.
    other_algorithms: list[str] = field(default_factory=list)  # The causes of that kind.


@dataclass
class Suite:
    title: str
    module: str
    hash: str
    seconds: float
    memory_mb: int
    tasks: list[Task]
    shared: dict[str, str]  # Source by path, of what students may import.
    staff: dict[str, str]  # Source by path, for children that substitute helpers and run checks.
    withheld: dict[str, float] = field(default_factory=dict)  # Points left out, by question.
    written: dict[str, float] = field(default_factory=dict)  # Points that staff give by hand.
    reference: str = ""  # Its path, which is a key of `staff`.
    starter: str = ""  # The stubs, to tell a student's work from what was handed out.
    given: dict[str, str] = field(default_factory=dict)  # Modules beside the student's, by path.
    data: dict[str, bytes] = field(default_factory=dict)  # Files for a child's folder, by path.
    packages: tuple[str, ...] = ()  # Requirements, as pip reads them.
    release: str = ""  # The engine's version, and a stamp that changes when the tests do.
    point_at_lines: bool = True  # Whether students are told which line to look at.

    @cached_property
    def questions(self) -> list[str]:
        return list(dict.fromkeys(task.question for task in self.tasks))

    @cached_property
    def functions(self) -> list[str]:
        return [task.function for task in self.tasks]

    @cached_property
    def max_score(self) -> float:
        return total(row.points for task in self.tasks for row in task.rows)

    @property
    def full_marks(self) -> float:
        """The tests' points, and the written questions'."""
        return total([self.max_score, *self.written.values()])

    def imports(self, module: str | None) -> str:
        """The line that lets a student make any case's call again. A notebook has no `module`."""
        names = [*packages_in(self.shared), *filter(None, [module])]
        lines = [f"from {name} import *" for name in names]
        cases = (case for task in self.tasks for row in task.rows for case in row.cases)
        # The check always prints this line, so it can't be empty.
        if not lines or any(re.search(r"\bnp\b", case.retry) for case in cases):
            lines.insert(0, "import numpy as np")
        return "; ".join(lines)

    def dumps(self) -> str:
        return CODEC.pack(self)

    @staticmethod
    def loads(text: bytes) -> "Suite":
        suite: Suite = CODEC.unpack(text)
        return suite

    @staticmethod
    def load(path: Path) -> "Suite":
        return Suite.loads(path.read_bytes())


def cause_of(variant: str) -> str:
    """`name__variant` is another form of the cause `name`."""
    return variant.partition("__")[0]


def total(points: Iterable[float]) -> float:
    """A sum without binary dust, so that 0.1 + 0.2 points is 0.3."""
    return round(sum(points), 6)


def has_data(files: Iterable[str]) -> bool:
    """Whether any of these data files belongs to the shared package."""
    return any(path.startswith(f"{SHARED}/") for path in files)


def packages_in(sources: dict[str, str]) -> list[str]:
    return sorted({path.partition("/")[0].removesuffix(".py") for path in sources})


CODEC = Codec(
    Code, Keyword, Lines, Evidence, FrozenCase, Row, Task, Suite, Odd, *Matcher.__subclasses__()
)


def checks_of(cases: Iterable[FrozenCase]) -> dict[str, set[str]]:
    """The functions that these cases call on, by their module's path."""
    checks: dict[str, set[str]] = {}
    for case in cases:
        targets = [each.check for each in case.expected.values() if isinstance(each, Satisfies)]
        for target in filter(None, [*targets, case.yardstick]):
            module, _, function = target.partition(":")
            checks.setdefault(module.replace(".", "/") + ".py", set()).add(function)
    return checks
