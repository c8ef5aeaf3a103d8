"""What Linux says of a running child: what no resource limit bounds."""

import os
from contextlib import suppress

from autograder.judge.execution.scratch import MAX_BYTES

DELETED = b" (deleted)"


def threads(pid: int) -> int:
    with suppress(OSError):
        return os.stat(f"/proc/{pid}/task").st_nlink - 2
    return 0


def unlisted_bytes(pid: int, scratch: str) -> int:
    """The size of the files that it has deleted but still holds, open or mapped."""
    sizes: dict[int, int] = {}  # By inode.
    with suppress(OSError), open(f"/proc/{pid}/maps", "rb") as maps:
        own = os.fsencode(scratch)
        for line in maps:
            if line.rstrip().endswith(DELETED) and own in line:
                sizes[int(line.split()[4])] = MAX_BYTES  # Its size can't be seen from here.
    with suppress(OSError):
        for number in os.listdir(f"/proc/{pid}/fd"):
            with suppress(OSError):
                if not (status := os.stat(f"/proc/{pid}/fd/{number}")).st_nlink:
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
