"""What the last run into an output folder knew, so that the next can't lose or misapply it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from datetime import datetime
from pathlib import Path

from autograder.classroom.folder import OutputFolder
from autograder.classroom.outputs import GRADES, RESULTS
from autograder.classroom.results import Student
from autograder.classroom.roster import Entry


@dataclass(slots=True)
class Record:
    work: str = ""  # The submission's hash.
    time: str | None = None  # The LMS's, for that work.
    scored: bool = False
    adjustment: str = ""  # Their row of the adjustments.
    adjusted_work: str = ""  # The work that they had sent when that row was first applied.


class EarlierRun:
    def __init__(self, folder: OutputFolder) -> None:
        self._folder, self._path = folder, folder.state / "students.json"
        self._records: dict[str, Record] = {}
        with suppress(FileNotFoundError):
            saved = json.loads(self._path.read_bytes())
            self._records = {id: Record(*fields) for id, fields in saved.items()}

    def _of(self, entry: Entry) -> Record:
        return self._records.get(entry.id) or Record()

    def restore_time(self, entry: Entry, work: str) -> None:
        """Moodle's times are only in its worksheet, which a second run may be given without."""
        record = self._of(entry)
        if record.time and record.work == work and not entry.attempt.time:
            entry.attempt.time = datetime.fromisoformat(record.time)

    def adjusted_other_work(self, entry: Entry, work: str) -> bool:
        """Whether the student has sent new work since their row was last edited."""
        record = self._of(entry)
        return record.adjustment == _row(entry) and record.adjusted_work != work

    def absent(self, roster: Sequence[Entry]) -> list[str]:
        present = {entry.id for entry in roster}
        return [id for id, record in self._records.items() if record.scored and id not in present]

    def no_longer_adjusted(self, roster: Sequence[Entry]) -> list[str]:
        return [entry.id for entry in roster if self._of(entry).adjustment and not _row(entry)]

    def keep_grades(self) -> Path:
        """Copies the last run's grades to where no run will replace them."""
        copy = self._folder.path / "earlier" / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"
        copy.mkdir(parents=True)
        for name in (GRADES, RESULTS):
            with suppress(FileNotFoundError):
                self._folder.replace(copy / name, (self._folder.path / name).read_bytes())
        return copy

    def succeed(self, roster: Sequence[Entry], students: Sequence[Student]) -> None:
        records = {id: replace(record, scored=False) for id, record in self._records.items()}
        for entry, student in zip(roster, students, strict=True):
            before, row, work = self._of(entry), _row(entry), student.submission_hash
            time = entry.attempt.time.isoformat() if entry.attempt.time else None
            adjusted_work = before.adjusted_work if before.adjustment == row else work
            records[entry.id] = Record(work, time, student.score is not None, row, adjusted_work)
        saved = {id: astuple(record) for id, record in records.items()}
        self._folder.replace(self._path, json.dumps(saved).encode())


def _row(entry: Entry) -> str:
    """The row's values, which stay the same when a spreadsheet saves it in another dialect."""
    if not entry.adjustment.where:
        return ""
    return "\t".join(map(str, astuple(replace(entry.adjustment, id="", where=""))))
