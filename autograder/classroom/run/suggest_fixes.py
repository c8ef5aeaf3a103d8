"""For --suggest-fixes. It runs when every mark is saved, so that no mark depends on it."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from autograder.classroom.model.result import Graded
from autograder.classroom.roster.entry import Entry
from autograder.classroom.run.parallel import Progress
from autograder.classroom.run.result_cache import Key, ResultCache
from autograder.fixes.for_staff import Suggestion, suggestions
from autograder.judge.execution.process import Spawn
from autograder.judge.submission.read import read_program
from autograder.judge.submission.unpack import read_nodes
from autograder.judge.suite.model import Suite
from autograder.sandbox.confinement import confined, unconfined
from autograder.sandbox.pool import in_parallel


@dataclass
class Job:
    key: Key
    files: dict[str, bytes]
    graded: Graded


def with_fixes(
    suite: Suite,
    roster: Sequence[Entry],
    results: dict[str, Graded],
    cache: ResultCache,
    progress: Progress,
    *,
    processes: int | None,
    sandbox: bool,
    private: Sequence[Path],
) -> dict[str, Graded]:
    """Each piece of work that lost public points is searched once, and the answer is saved."""
    keys = {e.id: Key(results[e.id].submission_hash, e.adjustment.file) for e in roster}
    due = {keys[entry.id]: entry for entry in roster if _is_due(results[entry.id])}

    def jobs() -> Iterator[Job]:
        for key, entry in due.items():
            yield Job(key, read_nodes(entry.attempt.nodes), results[entry.id])

    searched: dict[Key, Graded] = {}
    open_sandbox = partial(confined if sandbox else unconfined, suite, private)
    with closing(in_parallel(partial(_search, suite), jobs(), open_sandbox, processes)) as done:
        for count, (job, found) in enumerate(done, 1):
            if found is not None:
                searched[job.key] = cache.add(job.key, replace(job.graded, fixes=found))
            progress(count, len(due))
    return {id: searched.get(keys[id], graded) for id, graded in results.items()}


def _is_due(graded: Graded) -> bool:
    lost = any(not (each.hidden or each.passed) for each in graded.rows)
    return lost and graded.fixes is None


def _search(suite: Suite, job: Job, spawn: Spawn) -> list[Suggestion] | None:
    try:
        program = read_program(job.files, suite, job.key.choice)
        return suggestions(suite, program, job.graded.rows, spawn)
    except Exception as fault:  # It must not stop the run that writes the grades.
        print(f"A search for fixes failed ({fault!a}). The next run tries again.", file=sys.stderr)
        return None
