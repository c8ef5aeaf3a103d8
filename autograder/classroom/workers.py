"""Grading many submissions at once."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from autograder.classroom.marking import mark
from autograder.classroom.results import Graded
from autograder.judge.execution.process import Spawn
from autograder.judge.suite.model import Suite
from autograder.sandbox.confinement import confined, unconfined
from autograder.sandbox.pool import in_parallel

LOST = "The process that was grading this submission was killed. Grade it again."


@dataclass
class Job:
    key: str
    files: dict[str, bytes]
    choice: str | None = None


def grade_all(
    suite: Suite,
    jobs: Iterable[Job],
    *,
    processes: int | None = None,
    sandbox: bool = True,
    private: Sequence[Path] = (),
) -> Generator[tuple[str, Graded], None, None]:
    """Yields each job's key and result, in any order. Closing it leaves no process behind."""
    walls = partial(confined if sandbox else unconfined, suite, private)
    with closing(in_parallel(partial(_grade, suite), jobs, walls, processes)) as results:
        for job, graded in results:
            yield job.key, graded or Graded("error", reason=LOST)


def _grade(suite: Suite, job: Job, spawn: Spawn) -> Graded:
    return mark(suite, job.files, job.choice, spawn)
