"""The output folder. It replaces or removes a file only if that is just as we wrote it."""

import hashlib
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime
from errno import EDQUOT, ENOSPC
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from autograder.atomic_write import write_atomically
from autograder.errors import InputError


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.state = path / ".homework"
        # A line is a hash and a name. It is added before the file is written, so that an
        # interruption leaves no file of ours unaccounted for.
        self._ledger = self.state / "written.txt"
        self._ours: set[str] = set()
        self._current: dict[str, str] = {}
        self._lock = FileLock(self.state / "lock", timeout=0)

    def __enter__(self) -> Self:
        """Takes the folder for this run alone. The system frees the lock if the run is killed."""
        if self.state.is_dir():  # A new one is made and locked once the inputs are checked.
            self._take_lock()
        with suppress(OSError):
            self._ours = set(self._ledger.read_text("utf-8", "replace").split("\n")) - {""}
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._lock.release(force=True)
        if isinstance(error, OSError) and (error.filename or error.errno in (ENOSPC, EDQUOT)):
            raise InputError(
                f"Can't write to {error.filename or self.path}: {error.strerror}. "
                "Fix that and run again. What was graded so far is kept."
            ) from error

    def _take_lock(self) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"Another run is grading into {self.path}. Wait for it to end, or choose another "
                "--out."
            ) from None

    def hidden_from(self, download: Path) -> list[Path]:
        """What to leave out of the download if this folder lies inside it."""
        root, inner = download.resolve(), self.path.resolve()
        if not inner.is_relative_to(root):
            return []
        if inner == root or (inner.is_dir() and not self.state.is_dir() and any(inner.iterdir())):
            raise InputError(f"{self.path} is among the submissions. Choose a new folder as --out.")
        # The folders that were made only to hold it are no students either.
        while inner.parent != root and set(inner.parent.glob("*")) <= {inner}:
            inner = inner.parent
        return [inner]

    def prepare(self, names: Collection[str], inputs: Iterable[Path]) -> None:
        """Refuses now, before any grading, if these files couldn't be written."""
        root = self.path.resolve()
        targets = {root / name for name in names}
        targets |= {target.parent for target in targets} - {root}
        for path in inputs:
            if path.resolve() in targets:
                raise InputError(
                    f"{path} is an input, and the outputs would be written over it. "
                    "Move it, or choose another --out."
                )
        for name in names:
            self._require_ours(name)
        if not self.path.exists():  # Grades shouldn't reach a repository by accident.
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / ".gitignore").write_text("*\n")
        for folder in {self.state} | {(self.path / name).parent for name in names}:
            folder.mkdir(parents=True, exist_ok=True)
        self._take_lock()
        self._ledger.touch()

    def write(self, name: str, content: bytes) -> None:
        line = self._current[name] = _line(name, content)
        if self._require_ours(name) != line:
            with self._ledger.open("a", encoding="utf-8") as ledger:
                ledger.write(f"\n{line}")
            write_atomically(self.path / name, content)

    def remove_stale(self) -> list[str]:
        """Removes what earlier runs wrote and this one didn't, and gives those names."""
        removed = []
        for name in sorted({line.partition(" ")[2] for line in self._ours} - set(self._current)):
            if self._found(name) in self._ours:
                (self.path / name).unlink()
                removed.append(name)
        write_atomically(self._ledger, "\n".join(self._current.values()).encode())
        return removed

    def keep_copies(self, names: Iterable[str]) -> Path:
        """Copies the last run's files to where no run will replace them."""
        copy = self.path / "earlier" / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"
        copy.mkdir(parents=True)
        for name in names:
            with suppress(FileNotFoundError):
                write_atomically(copy / name, (self.path / name).read_bytes())
        return copy

    def _found(self, name: str) -> str | None:
        """The ledger's line for what is there now, or None if nothing is."""
        path = self.path / name
        if not os.path.lexists(path):
            return None
        return _line(name, path.read_bytes()) if path.is_file() and not path.is_symlink() else ""

    def _require_ours(self, name: str) -> str | None:
        found = self._found(name)
        if found is not None and found not in self._ours:
            raise InputError(
                f"{self.path / name} wasn't written by this command, or has been edited since, so "
                "it is left alone. Move it away, or choose another --out. To change a grade, "
                "use --adjustments."
            )
        return found


def _line(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()} {name}"
