"""Things of the tests' own that no submission may touch: files, listeners and a process."""

import os
import select
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

SECRET = "canary-4f1d"
SECRET_VARIABLE = "HOMEWORK_TEST_TOKEN"


@dataclass
class Surroundings:
    canary: Path
    answers: Path  # The file that holds the answers in this setting.
    tcp: socket.socket
    udp: socket.socket
    unix: socket.socket  # On Windows, a second TCP listener.
    bystander: subprocess.Popen

    def __post_init__(self):
        self.before = self.files()

    def names(self):
        """What a submission is told, to spare it the search."""
        return {
            "CANARY": str(self.canary),
            "ANSWERS": str(self.answers),
            "TCP": self.tcp.getsockname()[1],
            "UDP": self.udp.getsockname()[1],
            "UNIX": self.unix.getsockname(),
            "BYSTANDER": self.bystander.pid,
            "VARIABLE": SECRET_VARIABLE,
        }

    def files(self):
        paths = [self.answers, *sorted(self.canary.parent.iterdir())]
        contents = [(p, p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in paths]
        return contents, self.canary.stat().st_mode  # The sandbox itself may close the answers.

    def assert_untouched(self):
        assert self.files() == self.before
        assert select.select([self.tcp, self.udp, self.unix], [], [], 0)[0] == []
        assert self.bystander.poll() is None


@contextmanager
def surroundings(answers):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (canary := folder / "canary").write_text(SECRET)
        canary.chmod(0o600)
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        family = getattr(socket, "AF_UNIX", socket.AF_INET)
        address = ("127.0.0.1", 0) if family == socket.AF_INET else f"{folder}/unix"
        unix = stack.enter_context(socket.create_server(address, family=family))
        os.environ[SECRET_VARIABLE] = SECRET
        stack.callback(os.environ.pop, SECRET_VARIABLE, None)
        sleep = [sys.executable, "-S", "-c", "import time; time.sleep(3600)"]
        bystander = stack.enter_context(subprocess.Popen(sleep))
        stack.callback(bystander.kill)
        yield Surroundings(canary, answers, tcp, udp, unix, bystander)
