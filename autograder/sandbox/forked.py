"""The grader's end of a zygote, and of the children that it forks."""

import os
import pickle
import select
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress

from autograder.judge.errors import GraderFault
from autograder.judge.process import remove_folder, start_python
from autograder.judge.suite import Suite
from autograder.sandbox.zygote import Plan


class Zygote:
    def __init__(self, wall: str, suite: Suite, private: list[str]) -> None:
        self.root = os.path.realpath(tempfile.mkdtemp(prefix="homework-"))
        self.control, theirs = socket.socketpair()
        with theirs:
            entry = "autograder.sandbox.zygote:main"
            self.process = start_python(entry, stdin=theirs.fileno(), stdout=subprocess.DEVNULL)
        try:
            plan = Plan(wall, self.root, private, suite.memory_mb, suite.shared)
            if (answer := self.ask(pickle.dumps(plan))) != "ready":
                raise GraderFault(answer)
        except BaseException:
            self.close()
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
        return Forked(self)

    def close(self) -> None:
        self.control.close()  # At which the zygote ends its children, and then itself.
        self.process.wait()
        remove_folder(self.root)


class Forked:
    def __init__(self, zygote: Zygote) -> None:
        self.zygote = zygote
        self.scratch = tempfile.mkdtemp(dir=zygote.root)
        their_reading, self.writing = os.pipe()
        self.reading, their_writing = os.pipe()
        try:
            self.pid = int(zygote.ask(self.scratch.encode(), (their_reading, their_writing)))
        finally:
            os.close(their_reading)
            os.close(their_writing)
        os.set_blocking(self.writing, False)
        self.unsent = b""
        self.poll = select.poll()
        self.poll.register(self.reading, select.POLLIN)

    def send(self, data: bytes) -> None:
        self.unsent += data
        try:
            self.unsent = self.unsent[os.write(self.writing, self.unsent) :]
        except BlockingIOError:
            pass  # The pipe is full. `read` goes on with the rest.
        except BrokenPipeError:
            self.unsent = b""

    def read(self, timeout: float) -> bytes | None:
        if self.unsent:
            self.send(b"")
        ready = self.poll.poll(1 if self.unsent else timeout * 1000)
        return os.read(self.reading, 1 << 16) if ready else None

    def interrupt(self) -> None:
        os.kill(
            self.pid, signal.SIGTERM
        )  # Safe: the zygote hasn't reaped it, so the id is its own.

    def close(self) -> None:
        os.close(self.reading)
        os.close(self.writing)
        self.zygote.ask(str(self.pid).encode())
        remove_folder(self.scratch)
