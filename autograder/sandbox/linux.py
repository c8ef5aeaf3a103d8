"""The sandboxes on Linux. Each is prepared once, and every forked child then enters it."""

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from autograder.sandbox.readable_paths import DEVICES, library_roots, off_limits, without
from autograder.sandbox.seccomp import PR_SET_DUMPABLE, drop_capabilities, prctl

Enter = Callable[[str], None]  # Takes the child's scratch folder.
NOBODY = 65534
SHARED_FOLDERS = ["/tmp", "/var/tmp", "/dev/shm"]


def landlock(scratch_root: str, private: list[str]) -> Enter:
    """Two layers, since rules only add up within one and the exact list is long.

    This process takes the exact list of what may be read. A child narrows that to its own scratch.
    """
    from py_landlock import AccessFs, Landlock

    read = AccessFs.READ_FILE | AccessFs.READ_DIR
    write = read | AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.REFER
    write |= AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
    roots, holes = library_roots(), off_limits([*private, scratch_root])

    def layer(readable: list[Path]) -> Landlock:
        rules = Landlock(strict=False)
        for path in filter(Path.exists, [*readable, *map(Path, DEVICES)]):
            rules.add_path_rule(path, access=read if path.is_dir() else AccessFs.READ_FILE)
        return rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)

    exact = layer([path for root in roots for path in without(root, holes)])
    exact.add_path_rule(*filter(Path.is_dir, roots), access=AccessFs.READ_DIR)  # Imports list them.
    exact.add_path_rule("/proc", access=AccessFs.READ_FILE)  # For a child's own size, at its start.
    narrow = layer(roots)
    exact.add_path_rule(scratch_root, access=write).apply()
    drop_capabilities()
    return lambda scratch: narrow.add_path_rule(scratch, access=write).apply()


def unprivileged_user(scratch_root: str, private: list[str]) -> Enter:
    """For root in a throwaway container, because it changes the modes of the machine's files."""
    for path in filter(os.path.exists, private):
        os.chown(path, 0, 0)
        os.chmod(path, 0o700)
    # Nothing caps what is written in these, and an image's build may leave the zip in one.
    for folder in filter(Path.is_dir, map(Path, SHARED_FOLDERS)):
        for entry in (folder, *folder.iterdir()):
            with suppress(OSError):
                if not entry.is_symlink():
                    entry.chmod(entry.stat().st_mode & ~stat.S_IRWXO)
    # A Python under /root otherwise half works: only what was imported already can be used.
    for root in (*library_roots(), Path(scratch_root, "child")):
        for parent in root.parents:
            if not (mode := parent.stat().st_mode) & stat.S_IXOTH:
                parent.chmod(mode | stat.S_IXOTH)

    def become_nobody(scratch: str) -> None:
        os.chown(scratch, NOBODY, NOBODY)
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
        prctl(PR_SET_DUMPABLE, 0)  # The staff's child has the same uid, and holds the reference.

    return become_nobody
