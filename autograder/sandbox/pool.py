"""Work on every core. Each worker has a sandbox of its own, and takes the next job when free."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, NoReturn, TypeVar

from autograder.judge.errors import InputError
from autograder.judge.process import Spawn

Job = TypeVar("Job")
Result = TypeVar("Result")
Sandbox = Callable[[], AbstractContextManager[Spawn]]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def in_parallel(
    work: Callable[[Job, Spawn], Result],
    jobs: Iterable[Job],
    sandbox: Sandbox,
    processes: int | None = None,
) -> Generator[tuple[Job, Result | None], None, None]:
    """Yields each job with its result, in any order; None if its worker was lost.

    Closing the generator leaves no process behind.
    """
    waiting = iter(jobs)
    workers: list[Worker[Job, Result]] = []
    busy: dict[Any, Worker[Job, Result]] = {}

    def hire() -> Worker[Job, Result]:
        workers.append(Worker(work, sandbox))
        return workers[-1]

    try:
        job = next(waiting, None)
        while job is not None and len(workers) < (processes or cores()):
            busy |= hire().take(job)
            job = next(waiting, None)
        while busy:
            for pipe in wait(busy):
                worker = busy.pop(pipe)
                done = worker.job, worker.result()
                if job is not None:
                    busy |= (hire() if done[1] is None else worker).take(job)
                    job = next(waiting, None)
                yield done
    finally:
        for worker in workers:
            worker.process.terminate()
        for worker in workers:
            worker.process.join()
            worker.pipe.close()


class Worker(Generic[Job, Result]):
    def __init__(self, work: Callable[[Job, Spawn], Result], sandbox: Sandbox) -> None:
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, work, sandbox))
        self.process.start()
        theirs.close()

    def take(self, job: Job) -> dict[Any, "Worker[Job, Result]"]:
        self.job = job
        with suppress(OSError):  # `result` says what became of it.
            self.pipe.send(job)
        return {self.pipe: self}

    def result(self) -> Result | None:
        try:
            answer: Result | InputError = self.pipe.recv()
        except (EOFError, OSError):
            return None
        if isinstance(answer, InputError):
            raise answer
        return answer


def _leave(*_: object) -> NoReturn:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Let the tidying finish.
    raise SystemExit


def _serve(pipe: Connection, work: Callable[[Any, Spawn], Any], sandbox: Sandbox) -> None:
    # The parent hears Ctrl-C and a closed terminal, and then stops each worker.
    for name in ("SIGINT", "SIGHUP"):
        signal.signal(getattr(signal, name, signal.SIGINT), signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _leave)
    if sys.platform == "linux":
        from autograder.sandbox.seccomp import die_with_parent

        die_with_parent(signal.SIGTERM)
        # A reply then doesn't push its child off the core, so each side works in long runs.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    with suppress(EOFError, ConnectionError):
        job = pipe.recv()
        try:
            with sandbox() as spawn:
                while True:
                    pipe.send(work(job, spawn))
                    job = pipe.recv()
        except InputError as refusal:
            pipe.send(refusal)
