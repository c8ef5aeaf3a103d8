"""Results kept as they arrive, so that a second run grades only what is new or changed."""

import hashlib
import json
from collections.abc import Collection, Iterator
from dataclasses import fields
from operator import attrgetter

from autograder.atomic_write import write_atomically
from autograder.classroom.folder import OutputFolder
from autograder.classroom.results import Graded
from autograder.judge.execution.scratch import remove_folder
from autograder.judge.scoring.verdicts import Verdict

verdict_fields = attrgetter(*(field.name for field in fields(Verdict)))


class Journal:
    """One line a result: its key, JSON and a checksum of both, with tabs between."""

    def __init__(self, folder: OutputFolder, suite_hash: str) -> None:
        self._path = folder.state / "journal.txt"
        self._suite_hash = suite_hash
        self._lines = {key: line for key, line in self._read() if key.startswith(suite_hash)}

    def key(self, submission_hash: str, choice: str | None) -> str:
        return f"{self._suite_hash} {submission_hash} {json.dumps(choice)}"

    def take(self, key: str) -> Graded | None:
        """An earlier run's result."""
        if key not in self._lines:
            return None
        record = json.loads(self._lines.pop(key).partition(b"\t")[2])
        return Graded(**record | {"rows": [Verdict(*row) for row in record["rows"]]})

    def add(self, key: str, graded: Graded) -> None:
        if graded.status != "error":  # The grader's own fault may not happen again.
            record = {field.name: getattr(graded, field.name) for field in fields(graded)}
            record["rows"] = list(map(verdict_fields, graded.rows))
            with self._path.open("ab") as file:
                # Each line begins with its line end, so that it never continues a cut one.
                file.write(_line(f"{key}\t{json.dumps(record)}".encode()))

    def keep_only(self, keys: Collection[str]) -> None:
        """Forgets the work that has been replaced, and the results of other rubrics."""
        self._lines.clear()
        kept = b"".join(_line(line) for key, line in self._read() if key in keys)
        write_atomically(self._path, kept)

    def _read(self) -> Iterator[tuple[str, bytes]]:
        """The lines that are just as they were written. The rest is graded again."""
        try:
            with self._path.open("rb") as lines:
                for line in lines:
                    content, _, checksum = line.rstrip().rpartition(b"\t")
                    if checksum == _checksum(content):
                        yield content.partition(b"\t")[0].decode(), content
        except OSError:
            remove_folder(str(self._path))  # Whatever is there can't be added to either.


def _line(content: bytes) -> bytes:
    return b"\n%s\t%s" % (content, _checksum(content))


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
