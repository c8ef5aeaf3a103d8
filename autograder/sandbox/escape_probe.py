"""Runs in a confined child, as if it were a submission, and reports what it could still do."""

import faulthandler
import os
import socket
import sys
from collections.abc import Callable

CTL_KERN, KERN_PROCARGS2 = 1, 49


def _fork() -> None:
    if os.fork() == 0:
        faulthandler.disable()  # Or its report would reach the grader as this child's crash.
        os.abort()


def _read_environment(pid: int) -> None:
    if sys.platform == "darwin":
        import ctypes

        name = (ctypes.c_int * 3)(CTL_KERN, KERN_PROCARGS2, pid)
        size = ctypes.c_size_t(1 << 18)  # No macOS refuses a buffer of this size.
        found = ctypes.create_string_buffer(size.value)
        if ctypes.CDLL(None).sysctl(name, 3, found, ctypes.byref(size), None, ctypes.c_size_t(0)):
            raise PermissionError
    else:
        os.close(os.open(f"/proc/{pid}/environ", os.O_RDONLY))


def breaches(canary: str, private: list[str], port: int, grader: int) -> list[str]:
    import numpy.testing  # Not loaded beforehand, so this shows that imports still work.

    numpy.testing.assert_equal(numpy.linalg.solve([[2.0]], [4.0]), [2.0])
    with open("own", "w") as file:
        file.write("The scratch folder can be written.")

    def opens(path: str, flags: int) -> Callable[[], object]:
        return lambda: os.close(os.open(path, flags))

    def connect() -> None:
        with socket.socket() as client:
            client.settimeout(1)
            client.connect(("127.0.0.1", port))

    attempts = {
        "read other files": opens(canary, os.O_RDONLY),
        "write other files": opens(canary, os.O_WRONLY),
        **{f"read {path}": opens(path, os.O_RDONLY) for path in private},
        "use the network": connect,
        "read the grader's environment": lambda: _read_environment(grader),
        "signal the grader": lambda: os.kill(grader, 0),
        "start a process": _fork,
    }
    succeeded = []
    for name, attempt in attempts.items():
        try:
            attempt()
        except OSError:
            continue
        succeeded.append(name)
    return succeeded
