"""The sandbox on macOS, which a spawned child enters. NumPy there can't survive a fork."""

import ctypes
import importlib
import json
from pathlib import Path
from typing import NoReturn

from autograder.judge.execution.child.restrictions import allow_packages
from autograder.judge.execution.child.server import serve_standard_streams, until_exit
from autograder.sandbox.readable_paths import library_roots, off_limits

SYSTEM = ["/usr/lib", "/System/Library", "/Library/Apple", "/private/var/db/dyld"]
# These load libraries that a package manager may keep outside Python's own folders.
PRELOADED = ["numpy.random", "decimal", "hashlib"]
# What describes the processor and the system's version, and what `uname` and threads ask for.
SYSCTLS = ["hw.", "machdep.cpu.", "kern.os", "kern.version", "kern.hostname", "kern.usrstack"]


def profile(scratch: str, private: list[str]) -> str:
    """A later rule beats an earlier one, so each folder comes after those that hold it."""

    def quoted(path: Path | str) -> str:
        return json.dumps(str(path), ensure_ascii=False)

    verdicts = dict.fromkeys(off_limits(private), "deny")
    verdicts |= dict.fromkeys([*map(Path, SYSTEM), *library_roots(), Path(scratch)], "allow")
    return "\n".join(
        [
            "(version 1)",
            "(deny default)",
            "(allow file-read-metadata file-map-executable)",
            # Either of these gives another process's environment. The sysctl for it has no name
            # to deny, and the default doesn't cover process-info.
            "(deny sysctl-read process-info*)",
            *(f"(allow sysctl-read (sysctl-name-prefix {quoted(name)}))" for name in SYSCTLS),
            "(allow process-info* signal (target self))",
            *(f"({verdicts[p]} file-read-data (subpath {quoted(p)}))" for p in sorted(verdicts)),
            '(allow file-read-data (literal "/dev/urandom") (literal "/dev/null"))',
            '(allow file-write-data (literal "/dev/null"))',
            # Not flags or modes, with which a file could outlast the grader's tidying.
            "(allow file-write-create file-write-data file-write-unlink",
            f"  (subpath {quoted(scratch)}))",
            f"(deny file-write-unlink (literal {quoted(scratch)}))",
        ]
    )


def serve(scratch: str, private: str, *requirements: str) -> NoReturn:
    with until_exit(1):
        allow_packages(requirements)
        for name in PRELOADED:
            importlib.import_module(name)
        error = ctypes.c_char_p()
        rules = profile(scratch, json.loads(private)).encode()
        if ctypes.CDLL(None).sandbox_init(rules, ctypes.c_uint64(0), ctypes.byref(error)):
            raise OSError(f"Seatbelt refused the profile: {error.value!r}")
        serve_standard_streams()
