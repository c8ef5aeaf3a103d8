"""Work on every core. Each worker has a sandbox of its own, and takes the next job when free."""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, NoReturn, TypeVar

from autograder.errors import InputError
from autograder.judge.execution.process import Spawn
from autograder.judge.execution.scratch import MAX_BYTES, remove_folder

Job = TypeVar("Job")
Result = TypeVar("Result")
Sandbox = Callable[[], AbstractContextManager[Spawn]]
# The last resort, should a file keep our own code busy, or Python's parser. A job needs under 0.1.
WORKER_CPU_SECONDS = 120
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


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
        _require_disk_space()
        with _stop_signals_postponed():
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
            remove_folder(worker.folder)


class Worker(Generic[Job, Result]):
    def __init__(self, work: Callable[[Job, Spawn], Result], sandbox: Sandbox) -> None:
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.pipe, theirs = context.Pipe()
        # It holds all of the worker's temporary files, so none is missed however either side ends.
        self.folder = tempfile.mkdtemp(prefix="homework-")
        arguments = (theirs, self.folder, work, sandbox)
        self.process = context.Process(target=_serve, args=arguments, daemon=True)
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


def _serve(pipe: Connection, folder: str, work: Callable[..., Any], sandbox: Sandbox) -> None:
    stopping = False

    def stop(*_: object) -> NoReturn:
        nonlocal stopping
        stopping = True  # An error in the tidying may replace the exception below, and be caught.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Let the tidying finish.
        raise SystemExit

    tempfile.tempdir = folder
    try:
        signal.signal(signal.SIGTERM, stop)
        _leave_signals_to_parent()
        _mask_stop_signals(blocked=False)
        if sys.platform == "linux":
            # A reply then doesn't push its child off the core, so each side works in long runs.
            with suppress(OSError):
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        job = pipe.recv()
        with sandbox() as spawn:
            while not stopping:
                _limit_own_cpu()
                result = work(job, spawn)
                if not stopping:
                    _require_disk_space()
                    pipe.send(result)
                    job = pipe.recv()
    except InputError as refusal:
        pipe.send(refusal)
    except (EOFError, ConnectionError):
        pass  # The parent has gone.
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        remove_folder(folder)


def _require_disk_space() -> None:
    """On a full disk, code that writes a file fails through no fault of its own."""
    folder = tempfile.gettempdir()
    if shutil.disk_usage(folder).free < MAX_BYTES:
        raise InputError(
            f"The disk that holds {folder} is full, and grading needs {MAX_BYTES // 10**6} MB "
            "there. Free some space, or set TMPDIR to a folder on another disk, and run again."
        )


@contextmanager
def _stop_signals_postponed() -> Iterator[None]:
    """Python drops an exception that is raised in its hooks around a fork, even Ctrl-C's."""
    received: list[int] = []
    try:
        with ExitStack() as undo:
            if threading.current_thread() is threading.main_thread():  # Only it runs handlers.
                for number in STOP_SIGNALS:
                    handler = signal.signal(number, lambda number, _: received.append(number))
                    undo.callback(signal.signal, number, handler)
            # The new worker inherits the mask, so a signal waits until its own handler is set.
            _mask_stop_signals(blocked=True)
            undo.callback(_mask_stop_signals, blocked=False)
            yield
    finally:
        if received:
            signal.raise_signal(received[0])


def _mask_stop_signals(*, blocked: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if blocked else signal.SIG_UNBLOCK, STOP_SIGNALS)


def _leave_signals_to_parent() -> None:
    """The parent hears Ctrl-C and a closed terminal, and then stops each worker."""
    for name in ("SIGINT", "SIGHUP"):
        signal.signal(getattr(signal, name, signal.SIGINT), signal.SIG_IGN)
    if sys.platform == "linux":
        from autograder.sandbox.seccomp import die_with_parent

        die_with_parent(signal.SIGTERM)
        if (parent := multiprocessing.parent_process()) and parent.pid != os.getppid():
            raise SystemExit  # It went before it could be watched.


def _limit_own_cpu() -> None:
    if sys.platform != "win32":  # The signal is fatal, so it ends a loop in C too.
        signal.setitimer(signal.ITIMER_VIRTUAL, WORKER_CPU_SECONDS)
