"""The one folder that a child may write in."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress

from autograder.errors import GraderFault

MAX_BYTES = 20_000_000
MAX_ENTRIES = 2500  # Above what a submission may bring with it.


def remove_folder(folder: str) -> None:
    try:
        os.rmdir(folder)
    except FileNotFoundError:
        pass
    except OSError:
        if sys.platform == "win32":
            shutil.rmtree(folder, ignore_errors=True)
        else:  # These cope with any depth, and with folders made unreadable.
            for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
                subprocess.run([*command, folder], stderr=subprocess.DEVNULL)


def overflows(scratch: str, unlisted_bytes: int = 0) -> bool:
    """Whether a child has written more than it may."""
    size, entries = unlisted_bytes, 0
    folders = [scratch]
    while folders:
        try:
            with os.scandir(folders.pop()) as listing:
                for entry in listing:
                    entries += 1
                    with suppress(FileNotFoundError):  # The child has just removed it.
                        size += entry.stat(follow_symlinks=False).st_size
                    if size > MAX_BYTES or entries > MAX_ENTRIES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True  # What can't be measured could be any size.
    return size > MAX_BYTES


def require_room() -> None:
    """On a full disk, code that writes a file fails through no fault of its own."""
    if shutil.disk_usage(folder := tempfile.gettempdir()).free < MAX_BYTES:
        raise GraderFault(f"the disk that holds {folder} is full")
