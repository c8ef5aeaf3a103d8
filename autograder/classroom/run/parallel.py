"""Grades many submissions at once. Equal ones are graded only once."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from autograder.classroom.model.result import Graded
from autograder.classroom.roster.entry import Entry
from autograder.classroom.run.code_summary import with_code_summary
from autograder.classroom.run.grade_one import grade_one
from autograder.classroom.run.result_cache import Key, ResultCache
from autograder.errors import NeedsHuman
from autograder.judge.execution.process import Spawn
from autograder.judge.submission.unpack import digest, read_nodes
from autograder.judge.suite.model import Suite
from autograder.sandbox.confinement import confined, unconfined
from autograder.sandbox.pool import in_parallel

Progress = Callable[[int, int], None]
Results = Generator[tuple[Any, Graded], None, None]
LOST = "The process that was grading this submission was killed. Grade it again."


@dataclass
class Job:
    key: Any
    files: dict[str, bytes]
    choice: str | None = None


def grade_all(
    suite: Suite,
    jobs: Iterable[Job],
    *,
    processes: int | None = None,
    sandbox: bool = True,
    private: Sequence[Path] = (),
) -> Results:
    """Yields each job's key and result, in any order. Closing it leaves no process behind."""
    open_sandbox = partial(confined if sandbox else unconfined, suite, private)
    with closing(in_parallel(partial(_grade, suite), jobs, open_sandbox, processes)) as results:
        for job, graded in results:
            yield job.key, graded or Graded("error", reason=LOST)


def _grade(suite: Suite, job: Job, spawn: Spawn) -> Graded:
    return with_code_summary(grade_one(suite, job.files, job.choice, spawn), job.files, suite)


def grade_roster(
    roster: Sequence[Entry],
    grade: Callable[[Iterable[Job]], Results],
    cache: ResultCache,
    progress: Progress,
) -> dict[str, Graded]:
    """Everyone's result, by id. A submission is read only when a worker is ready for it."""
    results: dict[str, Graded] = {}
    waiting: defaultdict[Key, list[str]] = defaultdict(list)

    def finish(ids: list[str], graded: Graded) -> None:
        results.update(dict.fromkeys(ids, graded))
        progress(len(results), len(roster))

    def jobs() -> Iterator[Job]:
        for entry in roster:
            try:
                files = _read(entry)
            except NeedsHuman as reason:
                sent = [node.name for node in entry.attempt.nodes]
                finish([entry.id], Graded("needs_human", reason=str(reason), sent=sent))
                continue
            key = Key(digest(files), entry.adjustment.file)
            if key in cache.results:
                finish([entry.id], cache.results[key])
            else:
                waiting[key].append(entry.id)
                if len(waiting[key]) == 1:
                    yield Job(key, files, key.choice)

    progress(0, len(roster))
    with closing(grade(jobs())) as done:
        for key, graded in done:
            graded = cache.add(key, replace(graded, submission_hash=key.submission_hash))
            finish(waiting.pop(key), graded)
    return results


def _read(entry: Entry) -> dict[str, bytes]:
    undecided = "" if entry.adjustment.attempt else entry.submission.review_reason
    if reason := undecided or entry.attempt.review_reason:
        raise NeedsHuman(reason)
    if files := read_nodes(entry.attempt.nodes):
        return files
    raise NeedsHuman(
        "The submission is empty." if entry.submission.attempts else "They sent nothing."
    )
