"""The walls on macOS, raised by a spawned child on itself. NumPy there can't survive a fork."""

import ctypes
import json
import os
import resource
from typing import NoReturn

from autograder.judge.child.serving import serve_standard_streams
from autograder.judge.process import MAX_SCRATCH_BYTES
from autograder.sandbox.readable import library_roots, off_limits

SYSTEM = ["/usr/lib", "/System/Library", "/Library/Apple", "/private/var/db/dyld"]


def profile(scratch: str, private: list[str]) -> str:
    """A later rule beats an earlier one, so NumPy is let back in after the installed packages."""

    def below(paths: list[str]) -> str:
        return " ".join(f"(subpath {json.dumps(path, ensure_ascii=False)})" for path in paths)

    roots = [str(root) for root in library_roots()]
    holes = [str(hole) for hole in sorted(off_limits(private))]
    within_holes = [r for r in roots if any(r.startswith(hole + os.sep) for hole in holes)]
    return f"""
        (version 1)
        (deny default)
        (allow sysctl-read file-read-metadata)
        (allow file-read* file-map-executable {below(SYSTEM + roots)})
        (deny file-read-data {below(holes)})
        (allow file-read-data (literal "/dev/urandom") {below(within_holes)})
        (allow file-read* file-read-data file-write* (literal "/dev/null") {below([scratch])})
        (deny sysctl-read (sysctl-name-prefix "kern.proc"))
    """


def serve(scratch: str, private: str) -> NoReturn:
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_SCRATCH_BYTES // 2,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    error = ctypes.c_char_p()
    rules = profile(scratch, json.loads(private)).encode()
    if ctypes.CDLL(None).sandbox_init(rules, ctypes.c_uint64(0), ctypes.byref(error)):
        raise SystemExit(f"Seatbelt refused the profile: {error.value!r}")
    serve_standard_streams()
