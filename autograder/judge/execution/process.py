"""A child process, and a way to start one that works on every system."""

import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from autograder.judge.execution.activity import Activity, activity_of, was_killed
from autograder.judge.execution.outcome import Kind
from autograder.judge.execution.scratch import overflows, remove_folder

SERVE = "autograder.judge.execution.child.server:serve_standard_streams"


class Child(Protocol):
    scratch: str

    def send(self, data: bytes) -> None:
        """Never blocks for long, and says nothing if the child is gone: `read` tells."""

    def read(self, timeout: float) -> bytes | None:
        """Some of what the child has sent; empty once it is gone; None after `timeout`."""

    def activity(self) -> Activity | None:
        """None if the system doesn't say."""

    def was_killed(self) -> bool:
        """Whether it is gone because the machine killed it, as when memory runs out."""

    def excess(self) -> Kind | None:
        """The kind of failure, if it has taken too much of what no system limit bounds."""

    def interrupt(self) -> None:
        """Asks the child to say where it is, and die."""

    def close(self) -> None:
        """Ends the child and removes its folder."""


Spawn = Callable[[], Child]


def start_python(entry: str, *arguments: str, stdin: int, stdout: int) -> subprocess.Popen[bytes]:
    """Calls "module:function" in a new interpreter that inherits no secrets."""
    needed: tuple[str, ...] = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_", "OPENBLAS_", "PYTHONHOME")
    needed += ("PATH",) if sys.platform == "win32" else ()  # Where conda keeps NumPy's DLLs.
    environment = {name: value for name, value in os.environ.items() if name.startswith(needed)}
    for library in ("OPENBLAS", "OMP", "MKL"):
        environment[f"{library}_NUM_THREADS"] = "1"
    environment |= {"VECLIB_MAXIMUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
    # Only the engine comes from its own folder, where a student may also keep a `random.py`.
    home = str(Path(__file__).absolute().parents[3])
    path = [folder for folder in map(os.path.abspath, sys.path) if folder != home]
    module, function = entry.split(":")
    program = (
        f"import sys; sys.path[:] = [{home!a}]; import autograder; "
        f"sys.path[:] = {[*path, home]!a}; "
        f"from {module} import {function}; {function}(*sys.argv[1:])"
    )
    return subprocess.Popen(
        [sys.executable, "-S", "-P", "-c", program, *arguments],
        stdin=stdin,
        stdout=stdout,
        env=environment,
        cwd=tempfile.gettempdir(),
        start_new_session=sys.platform != "win32",  # Ctrl-C is for the parent, which tidies up.
    )


class Spawned:
    """A new interpreter, reached through threads because Windows can't poll a pipe."""

    def __init__(self, entry: str = SERVE, *arguments: str) -> None:
        self.scratch = os.path.realpath(tempfile.mkdtemp(prefix="homework-"))
        arguments = (self.scratch, *arguments) if arguments else ()
        self.process = start_python(
            entry, *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.inbox: queue.Queue[bytes] = queue.Queue(maxsize=64)
        self.closed = False
        for pump in (self._write, self._read):
            threading.Thread(target=pump, daemon=True).start()

    def _write(self) -> None:
        assert self.process.stdin
        with suppress(OSError), self.process.stdin as pipe:
            while data := self.outbox.get():
                pipe.write(data)
                pipe.flush()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while not self.closed and (data := os.read(pipe.fileno(), 1 << 16)):
                self.inbox.put(data)
        self.inbox.put(b"")

    def send(self, data: bytes) -> None:
        self.outbox.put(data)

    def read(self, timeout: float) -> bytes | None:
        try:
            return self.inbox.get(timeout=timeout)
        except queue.Empty:
            return None

    def activity(self) -> Activity | None:
        return activity_of(self.process.pid)

    def was_killed(self) -> bool:
        return was_killed(self.process.pid)

    def excess(self) -> Kind | None:
        return Kind.DISK if overflows(self.scratch) else None

    def interrupt(self) -> None:
        self.process.terminate()

    def close(self) -> None:
        self.closed = True
        if hasattr(os, "killpg"):
            with suppress(OSError):  # With anything that it started in spite of the restrictions.
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        self.outbox.put(b"")
        while not self.inbox.empty():  # Frees the reader if it is waiting for room.
            self.inbox.get()
        remove_folder(self.scratch)
