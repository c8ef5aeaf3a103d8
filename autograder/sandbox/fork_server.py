"""A process that has loaded NumPy and no secrets, and forks a confined child on request."""

import gc
import importlib
import os
import pickle
import signal
import socket
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from autograder.judge.execution.child import importer, restrictions, server
from autograder.judge.execution.packages import import_early
from autograder.judge.suite.model import packages_in
from autograder.sandbox import linux, process_stats, seccomp

# Importing these once saves each child that uses them several milliseconds.
PRELOADED = "numpy.random numpy.linalg numpy.typing collections copy dataclasses math typing"


@dataclass
class Plan:
    sandbox: str  # A function in `linux`.
    scratch_root: str
    private: list[str]
    memory_mb: int
    shared: dict[str, str]
    requirements: tuple[str, ...]
    early: list[str]  # Modules to import once, for all children.


def main() -> None:
    control = socket.socket(fileno=os.dup(0))
    plan: Plan = pickle.load(control.makefile("rb"))
    nowhere = os.open(os.devnull, os.O_RDWR)
    with suppress(OSError):  # If memory runs out, a child should go before the grader does.
        Path("/proc/self/oom_score_adj").write_text("1000")
    try:
        importer.share(plan.shared)
        packages = packages_in(plan.shared)
        restrictions.allow_packages(plan.requirements)
        import_early([*PRELOADED.split(), *plan.early])
        for name in set(packages).intersection(plan.early):
            importlib.import_module(name)  # Unlike the others, these must work.
        filter_calls = seccomp.compile_filter()
        enter = getattr(linux, plan.sandbox)(plan.scratch_root, plan.private)
    except Exception as error:
        control.sendall(f"{type(error).__name__}: {error}".encode())
        return
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.close(nowhere)
    (gate := importer.Gate(packages, plan.requirements)).close()
    gc.freeze()  # Or a child's collections would copy every page that they look at.
    control.sendall(b"ready")

    def confine_and_serve(scratch: str, reading: int, writing: int) -> NoReturn:
        def confine() -> None:
            """After the packages' imports, and before the student's files and code."""
            if plan.requirements and process_stats.threads(os.getpid()) != 1:
                raise OSError("a package's import started a thread, which can't be confined")
            restrictions.limit_resources(plan.memory_mb)
            enter(scratch)
            seccomp.die_with_parent(signal.SIGKILL)  # Only now, since a new uid clears it.
            filter_calls()

        with server.until_exit(writing):
            control.close()
            server.serve(reading, writing, gate, confine)

    children: set[int] = set()
    try:
        with suppress(OSError):  # The grader has gone.
            while (request := socket.recv_fds(control, 4096, 2))[0]:
                text, pipes = request[0].decode(), request[1]
                if not pipes:
                    children.remove(pid := int(text))
                    _end(pid)
                elif pid := os.fork():
                    children.add(pid)
                    for pipe in pipes:
                        os.close(pipe)
                else:
                    confine_and_serve(text, *pipes)
                control.sendall(str(pid).encode())
    finally:
        for pid in children:
            _end(pid)
        os._exit(0)


def _end(pid: int) -> None:
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
