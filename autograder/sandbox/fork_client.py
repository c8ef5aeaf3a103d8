"""The grader's end of a fork server, and of the children that it forks."""

import os
import pickle
import select
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress

from autograder.errors import GraderFault
from autograder.judge.execution.activity import Activity, activity_of, was_killed
from autograder.judge.execution.outcome import Kind
from autograder.judge.execution.packages import modules_named
from autograder.judge.execution.process import start_python
from autograder.judge.execution.scratch import overflows, remove_folder
from autograder.judge.suite.arguments import SHARED
from autograder.judge.suite.model import Suite, has_data, packages_in
from autograder.sandbox import process_stats
from autograder.sandbox.fork_server import Plan

MAX_THREADS = 100
INSPECTION_SECONDS = 0.1  # Longer than most children live, so they cost no look into /proc.


class ForkServer:
    def __init__(self, sandbox: str, suite: Suite, private: list[str]) -> None:
        # The course's own code shows which modules are worth importing once for all children.
        early = modules_named(
            suite.packages, [*suite.staff.values(), *suite.shared.values(), *suite.given.values()]
        )
        # A package with data is imported by each child, where its files are.
        early += [n for n in packages_in(suite.shared) if n != SHARED or not has_data(suite.data)]
        self.root = os.path.realpath(tempfile.mkdtemp(prefix="homework-"))
        self.plan = Plan(
            sandbox, self.root, private, suite.memory_mb, suite.shared, suite.packages, early
        )
        self.children: set[Forked] = set()
        try:
            self.start()
        except BaseException:
            remove_folder(self.root)
            raise

    def start(self) -> None:
        self.control, theirs = socket.socketpair()
        with theirs:
            entry = "autograder.sandbox.fork_server:main"
            self.process = start_python(entry, stdin=theirs.fileno(), stdout=subprocess.DEVNULL)
        try:
            if (answer := self.ask(pickle.dumps(self.plan))) != "ready":
                raise GraderFault(answer)
        except BaseException:
            self.stop()
            raise

    def ask(self, request: bytes, pipes: tuple[int, ...] = ()) -> str:
        with suppress(OSError):
            if pipes:
                socket.send_fds(self.control, [request], pipes)
            else:
                self.control.sendall(request)
            if answer := self.control.recv(4096):
                return answer.decode(errors="replace")
        raise GraderFault("the sandbox's process has stopped")

    def spawn(self) -> "Forked":
        # If something has killed it, only the submission that was running then goes without a mark.
        if not self.children and self.process.poll() is not None:
            self.stop()
            self.start()
        self.children.add(child := Forked(self))
        return child

    def stop(self) -> None:
        self.control.close()  # At which the fork server ends its children, and then itself.
        self.process.wait()

    def close(self) -> None:
        self.stop()
        remove_folder(self.root)


class Forked:
    def __init__(self, server: ForkServer) -> None:
        self.server = server
        self.scratch = tempfile.mkdtemp(dir=server.root)
        their_reading, self.writing = os.pipe()
        self.reading, their_writing = os.pipe()
        try:
            self.pid = int(server.ask(self.scratch.encode(), (their_reading, their_writing)))
        finally:
            os.close(their_reading)
            os.close(their_writing)
        os.set_blocking(self.writing, False)
        self.unsent = bytearray()
        self.poll = select.poll()
        self.poll.register(self.reading, select.POLLIN)
        self.inspected = time.monotonic()
        self.stopped_for: Kind | None = None

    def send(self, data: bytes) -> None:
        self.unsent += data
        try:
            del self.unsent[: os.write(self.writing, self.unsent)]
        except BlockingIOError:
            pass  # The pipe is full. `read` goes on with the rest.
        except BrokenPipeError:
            self.unsent.clear()

    def read(self, timeout: float) -> bytes | None:
        if self.unsent:
            self.send(b"")
        ready = self.poll.poll(1 if self.unsent else timeout * 1000)
        return os.read(self.reading, 1 << 16) if ready else None

    def activity(self) -> Activity | None:
        return activity_of(self.pid)

    def was_killed(self) -> bool:
        return not self.stopped_for and was_killed(self.pid)

    def excess(self) -> Kind | None:
        # A child that nobody is talking to may still be running.
        for other in self.server.children - {self}:
            if not other.stopped_for and (kind := other.measure()):
                other.stopped_for = kind
                other.signal(signal.SIGKILL)
        return self.stopped_for or self.measure()

    def measure(self) -> Kind | None:
        unlisted = 0
        if (now := time.monotonic()) - self.inspected > INSPECTION_SECONDS:
            self.inspected = now
            if process_stats.threads(self.pid) > MAX_THREADS:
                return Kind.MEMORY
            unlisted = process_stats.unlisted_bytes(self.pid, self.scratch)
        return Kind.DISK if overflows(self.scratch, unlisted) else None

    def signal(self, number: int) -> None:
        # The fork server hasn't reaped it, so the id is still its own.
        if self.server.process.poll() is None:
            os.kill(self.pid, number)

    def interrupt(self) -> None:
        self.signal(signal.SIGTERM)

    def close(self) -> None:
        self.server.children.remove(self)
        os.close(self.reading)
        os.close(self.writing)
        try:
            self.server.ask(str(self.pid).encode())
        finally:
            remove_folder(self.scratch)
