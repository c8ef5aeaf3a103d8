"""The baseline: a plain Otter autograder, which runs the same cases in the student's own kernel."""

import shutil
from dataclasses import replace
from pathlib import Path

from autograder.authoring.origin import ENGINE
from autograder.judge.suite.model import Suite
from benchmarks.timing import run

SUPPORT = """
from functools import cache
from pathlib import Path

from autograder.judge.execution import wire
from autograder.judge.scoring.calls import Call
from autograder.judge.execution.outcome import Failure, Kind, Outcome
from autograder.judge.suite.model import Suite

SUITE = Suite.load(Path(__file__).with_name("suite.json"))


@cache
def call(function, task_number, retry):
    task = SUITE.tasks[task_number]
    case = next(case for row in task.rows for case in row.cases if case.retry == retry)
    try:
        return Call(task, case, Outcome(wire.plain(function(*case.arguments))))
    except ValueError:
        return Call(task, case, Outcome(failure=Failure(Kind.EXCEPTION, "", ["ValueError"])))


def check(function, task_number, row_number):
    row = SUITE.tasks[task_number].rows[row_number]
    for case in row.cases:
        assert not call(function, task_number, case.retry).wrong_about(row.judges)
"""
TEST = """
from otter.test_files import test_case

OK_FORMAT = False
name = "{function}_{row}"


@test_case(points={points})
def test({function}):
    from support import check

    check({function}, {task_number}, {row_number})
"""


def write_stock_autograder(suite: Suite, folder: Path) -> None:
    """Leaves `tests/` for `otter check`, and `autograder.zip` for `otter run`."""
    # It gives no hints, so it needs no evidence for them.
    lean = [
        replace(
            task,
            rows=[
                replace(
                    row,
                    cases=[replace(c, packed_evidence="") for c in row.cases],
                )
                for row in task.rows
            ],
        )
        for task in suite.tasks
    ]
    for name in ("support", "tests"):
        (folder / name).mkdir(parents=True)
    (folder / "support/__init__.py").write_text(SUPPORT)
    (folder / "support/suite.json").write_text(replace(suite, tasks=lean, staff={}).dumps())
    shutil.copytree(ENGINE / "judge", folder / "autograder/judge")
    for name in ("__init__.py", "errors.py"):
        shutil.copy(ENGINE / name, folder / "autograder")
    for t, task in enumerate(suite.tasks):
        for r, row in enumerate(task.rows):
            (folder / f"tests/q{t}_{r:02}.py").write_text(
                TEST.format(
                    function=task.function,
                    row=row.name,
                    points=row.points,
                    task_number=t,
                    row_number=r,
                )
            )
    run("otter", "generate", "support", "autograder", cwd=folder)
