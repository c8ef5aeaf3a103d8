"""The restrictions on graded code, the same in a student's own check as in grading.

They give clear messages, and keep code from passing at home and failing later. Determined code
can step around them, and the sandbox is what stops it.
"""

import builtins
import io
import os
import random
import site
import sys
import sysconfig
import warnings
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from autograder.judge.execution.child.failures import Prompted
from autograder.judge.execution.outcome import MAX_PRINTED
from autograder.judge.execution.packages import installed
from autograder.judge.execution.scratch import MAX_BYTES

OPEN_FILES = 32
REFUSED = {
    **dict.fromkeys(("os.fork", "os.forkpty", "os.exec", "os.system"), "start a program"),
    **dict.fromkeys(("os.posix_spawn", "os.spawn", "subprocess.Popen"), "start a program"),
    **dict.fromkeys(("socket.__new__", "socket.getaddrinfo"), "use the network"),
    **dict.fromkeys(("os.kill", "os.killpg"), "signal a process"),
    **dict.fromkeys(("os.link", "os.symlink"), "make a link"),
    **dict.fromkeys(("os.chmod", "os.chown", "os.utime"), "change a file's mode, owner or times"),
}
CHANGES = {"os.remove": 1, "os.rmdir": 1, "os.mkdir": 1, "os.truncate": 1, "os.rename": 2}


def library_folders() -> list[str]:
    """Where the standard library and NumPy are."""
    numpy = os.path.dirname(np.__file__)
    folders = [os.path.dirname(os.__file__), sysconfig.get_config_var("DESTSHARED") or numpy]
    folders += [path for path in sys.path if os.path.basename(path) in ("lib-dynload", "DLLs")]
    folders += [numpy, numpy + ".libs"]
    return [os.path.realpath(folder) for folder in folders if os.path.isdir(folder)]


LIBRARIES = library_folders()
PACKAGES: set[str] = set()  # The folders and files of those that the course allows.


def allow_packages(requirements: tuple[str, ...]) -> None:
    PACKAGES.update(installed(requirements).values())


class Printed(io.RawIOBase):
    """Keeps the start of what a call prints."""

    name = "<stdout>"

    def __init__(self) -> None:
        self.kept = bytearray()
        self.stream = io.TextIOWrapper(self, "utf-8", "replace", "\n", write_through=True)
        self.real_print = print

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open for the next call."""

    def write(self, data: Any) -> int:
        self.kept += data[: MAX_PRINTED - len(self.kept)]
        return len(data)

    def print(self, *values: Any, file: Any = None, **options: Any) -> None:
        # Formatting an array takes longer than most steps of a solution, so once enough is kept,
        # a print costs nothing and can't use up the time limit.
        if len(self.kept) < MAX_PRINTED or (file or sys.stdout) is not self.stream:
            self.real_print(*values, file=file, **options)

    def take(self) -> str:
        text = self.kept.decode(errors="replace")
        self.kept.clear()
        return text


def _prompt(*arguments: Any, **options: Any) -> NoReturn:
    raise Prompted


def _exit(status: Any = None) -> NoReturn:
    raise SystemExit(status)


def furnish(scratch: str, data: dict[str, bytes]) -> Printed:
    """Gives the code its own folder, a place to print, and nothing to wait for."""
    os.chdir(scratch)
    for name, content in data.items():
        with suppress(OSError, ValueError):  # A name that this system can't hold.
            if (path := Path(name).resolve()).is_relative_to(scratch):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
    if sys.platform != "win32":  # There, what little it was given is needed to load libraries.
        threads = {name: "1" for name in os.environ if name.endswith("_THREADS")}
        os.environ.clear()
        os.environ.update(threads)  # For a package that is loaded later.
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), scratch))
    warnings.simplefilter("ignore")
    printed = Printed()
    sys.stdout = sys.stderr = printed.stream
    sys.argv[1:] = []
    sys.breakpointhook = _prompt
    os._exit = _exit
    site.setquit()
    vars(builtins).update(print=printed.print, display=printed.print, input=_prompt)
    return printed


def limit_resources(megabytes: int) -> None:
    """For good, inside the sandbox: it keeps even root from raising a limit again."""
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_FSIZE: MAX_BYTES,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    if sys.platform == "linux":
        limits[resource.RLIMIT_AS] = address_space(megabytes)
    for kind, limit in limits.items():
        _, most = resource.getrlimit(kind)
        if most == resource.RLIM_INFINITY or limit <= most:
            resource.setrlimit(kind, (limit, limit))


def address_space(megabytes: int) -> int:
    """A limit that leaves `megabytes` beyond what Python and NumPy have mapped."""
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE") + (megabytes << 20)


def seed_generators() -> None:
    """Makes random choices the same in every run, from generators without a seed too."""
    random.seed(0)
    np.random.seed(0)
    seeds = count()
    real = getattr(np.random.default_rng, "real", np.random.default_rng)

    def default_rng(seed: Any = None) -> Any:
        return real(next(seeds) if seed is None else seed)

    default_rng.real = real  # type: ignore[attr-defined]
    np.random.default_rng = default_rng


def enforce(scratch: str) -> None:
    """Refuses programs, the network and other people's files, for the rest of the process."""
    writable = (os.path.realpath(scratch) + os.sep, os.path.realpath(os.devnull) + os.sep)
    readable = (
        *writable,
        *(folder + os.sep for folder in (*LIBRARIES, *PACKAGES)),
        "/dev/urandom/",
    )

    def require(path: Any, folders: tuple[str, ...]) -> None:
        if isinstance(path, int):
            return
        name = os.fsdecode(path)
        # An import reads what the sandbox allows, wherever this Python keeps its library.
        importing = folders is readable and "importlib" in sys._getframe(2).f_code.co_filename
        if not importing and not (os.path.realpath(name) + os.sep).startswith(folders):
            raise PermissionError(f"graded code can use only its own folder, not {name}")

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            writes = arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_TRUNC | os.O_CREAT)
            require(arguments[0], writable if writes else readable)
        elif event in ("os.listdir", "os.scandir"):
            require(arguments[0] or ".", readable)
        elif event == "mmap.__new__" and arguments[0] == -1:
            raise PermissionError("graded code can't map shared memory")
        elif event in REFUSED:
            raise PermissionError(f"graded code can't {REFUSED[event]}")
        elif event in CHANGES:
            for path in arguments[: CHANGES[event]]:
                require(path, writable)

    sys.addaudithook(audit)
