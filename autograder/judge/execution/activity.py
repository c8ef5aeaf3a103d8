"""What Linux says that a child is doing. Other systems say nothing."""

import os
import signal
import sys
import time
from contextlib import suppress
from typing import NamedTuple

STATE, USER_TICKS, SYSTEM_TICKS, EXIT_CODE = 0, 11, 12, 49


class Activity(NamedTuple):
    cpu: float  # Seconds so far, of all its threads.
    asleep: bool  # By its own choice: no thread is running, or waits for a core or a disk.


def _status(path: str) -> list[bytes]:
    if sys.platform != "linux":  # Any /proc there is another kind, or another system's.
        raise FileNotFoundError(path)
    with open(f"{path}/stat", "rb") as file:
        return file.read().rpartition(b")")[2].split()


def activity_of(pid: int) -> Activity | None:
    try:
        status = _status(f"/proc/{pid}")
    except OSError:
        return None
    asleep = False
    with suppress(OSError):  # A thread has just ended.
        threads = (f"/proc/{pid}/task/{each}" for each in os.listdir(f"/proc/{pid}/task"))
        asleep = status[STATE] != b"R" and all(_status(each)[STATE] in b"SZ" for each in threads)
    ticks = int(status[USER_TICKS]) + int(status[SYSTEM_TICKS])
    return Activity(ticks / os.sysconf("SC_CLK_TCK"), asleep)


def was_killed(pid: int) -> bool:
    """For a child that has closed its pipe. Only another process can have sent it SIGKILL."""
    with suppress(OSError, IndexError):
        for _ in range(10):  # The pipe closes a moment before the process ends.
            if code := int((status := _status(f"/proc/{pid}"))[EXIT_CODE]):
                return code == signal.SIGKILL
            if status[STATE] == b"Z":
                break
            time.sleep(0.002)
    return False
