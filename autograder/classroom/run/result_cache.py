"""Results saved as they arrive, so that a second run grades only what is new or changed."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import fields, replace
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from autograder.atomic_write import write_atomically
from autograder.classroom.model.result import Graded
from autograder.judge.execution.scratch import remove_folder
from autograder.judge.scoring.verdicts import Verdict

_values = attrgetter(*(field.name for field in fields(Verdict)))


class Key(NamedTuple):
    submission_hash: str
    choice: str | None  # The file that the TA chose.


class ResultCache:
    """A line is a checksum and JSON. One that is damaged, or from another suite, is skipped."""

    def __init__(self, path: Path, suite_hash: str) -> None:
        self._path, self._suite_hash = path, suite_hash
        self._verdicts: dict[Any, Verdict] = {}
        self.results: dict[Key, Graded] = {}
        try:
            with path.open("rb") as lines:
                for line in lines:
                    checksum, _, content = line.rstrip().partition(b" ")
                    if checksum == self._checksum(content):
                        key, record, rows = json.loads(content)
                        self.results[Key(*key)] = Graded(**record, rows=self._shared(rows))
        except OSError:
            remove_folder(str(path))  # Whatever is there can't be added to either.
        self.from_earlier_runs = frozenset(self.results)

    def add(self, key: Key, graded: Graded) -> Graded:
        if graded.status != "error":  # The grader's own fault may not happen again.
            graded = replace(graded, rows=self._shared(map(_values, graded.rows)))
            self.results[key] = graded
            with self._path.open("ab") as file:
                file.write(self._line(key))
        return graded

    def keep_only(self, keys: Iterable[Key]) -> None:
        """Forgets the work that has been replaced, and the results of other suites."""
        write_atomically(self._path, b"".join(map(self._line, self.results.keys() & keys)))

    def _shared(self, rows: Iterable[Any]) -> list[Verdict]:
        """Most verdicts recur across a class, and one copy of each saves most of the memory."""
        verdicts = (Verdict(*row) for row in rows)
        return [self._verdicts.setdefault(_values(verdict), verdict) for verdict in verdicts]

    def _line(self, key: Key) -> bytes:
        record = dict(vars(self.results[key]))
        rows = list(map(_values, record.pop("rows")))
        content = json.dumps([key, record, rows]).encode()
        # The line end comes first, so that this never continues a line that was cut short.
        return b"\n%s %s" % (self._checksum(content), content)

    def _checksum(self, content: bytes) -> bytes:
        return hashlib.sha256(self._suite_hash.encode() + content).hexdigest().encode()
