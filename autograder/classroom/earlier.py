"""What earlier runs into an output folder knew, so that the next can't lose or misapply it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import TypeAdapter

from autograder.atomic_write import write_atomically
from autograder.classroom.folder import OutputFolder
from autograder.classroom.outputs import GRADES, RESULTS
from autograder.classroom.results import Student
from autograder.classroom.roster import Entry

NOTHING, UNREADABLE = "nothing", "unreadable"
RENEW = "Change or empty it; or, if it still holds, write anything new in that row's `note`."


@dataclass(slots=True)
class Record:
    work: str = NOTHING  # Or the submission's hash.
    time: datetime | None = None  # These two are the LMS's, for that work.
    marked_late: bool | None = None
    scored: bool = False
    adjusted: bool = False
    # Each score or time ever given for them, with the work and the maximum that it was for.
    rulings: dict[str, tuple[str, float]] = field(default_factory=dict)


@dataclass(slots=True)
class State:
    title: str = ""
    records: dict[str, Record] = field(default_factory=dict)


STATE = TypeAdapter(State)


class EarlierRuns:
    def __init__(self, folder: OutputFolder) -> None:
        self._folder = folder
        self._state = folder.recall("students.json", STATE.validate_python) or State()
        self.title = self._state.title

    def _of(self, entry: Entry) -> Record:
        return self._state.records.setdefault(entry.id, Record())

    def restore_time(self, entry: Entry, submission_hash: str) -> None:
        """Moodle's times are only in its worksheet, which a second run may be given without."""
        record, attempt = self._of(entry), entry.attempt
        if record.work == submission_hash and not attempt.time and attempt.marked_late is None:
            attempt.time, attempt.marked_late = record.time, record.marked_late

    def outdated_adjustment(self, entry: Entry, submission_hash: str, maximum: float) -> str | None:
        """Why their row's score or time can't be trusted any more, if it can't."""
        row, record = entry.adjustment, self._of(entry.sender or entry)
        if row.score is None and not row.submitted:
            return None
        work = _work(entry, submission_hash)
        # A new ruling is about what the last run showed. But nobody times what wasn't sent.
        seen = self.title and (row.score is not None or record.work != NOTHING)
        # To the minute, since a spreadsheet may drop the seconds.
        ruling = f"{row.score} {row.submitted and row.submitted.replace(second=0)} {row.note}"
        given_for = record.rulings.setdefault(ruling, (record.work if seen else work, maximum))
        if given_for[0] != work:
            problem = "the `score` or `submitted` there was given for other work than this"
        elif row.score and given_for[1] != maximum:
            problem = f"the `score` there was given out of {given_for[1]:g}, not {maximum:g}"
        else:
            return None
        return f"{row.where}: {problem}. {RENEW}"

    def outdated_worksheet(self, entry: Entry, submission_hash: str) -> bool:
        """Whether Moodle's worksheet gives this work the time that it gave to other work."""
        sender = entry.sender or entry
        if not (sender.attempt.time and sender.people and sender.people[0].submitted):
            return False
        rulings, work = self._of(sender).rulings, _work(entry, submission_hash)
        return rulings.setdefault(f"worksheet {sender.attempt.time}", (work, 0))[0] != work

    def absent(self, roster: Sequence[Entry]) -> list[str]:
        """Those whose work the last run scored, and who have none in this one."""
        sent = {entry.id for entry in roster if entry.submission.attempts}
        scored = (id for id, r in self._state.records.items() if r.scored and r.work != NOTHING)
        return [id for id in scored if id not in sent]

    def no_longer_adjusted(self, roster: Sequence[Entry]) -> list[str]:
        adjusted = {entry.id for entry in roster if entry.adjustment.where}
        return [id for id, r in self._state.records.items() if r.adjusted and id not in adjusted]

    def keep_grades(self) -> Path:
        """Copies the last run's grades to where no run will replace them."""
        copy = self._folder.path / "earlier" / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}"
        copy.mkdir(parents=True)
        for name in (GRADES, RESULTS):
            with suppress(FileNotFoundError):
                write_atomically(copy / name, (self._folder.path / name).read_bytes())
        return copy

    def add(self, title: str, roster: Sequence[Entry], students: Sequence[Student]) -> None:
        for record in self._state.records.values():
            record.scored = record.adjusted = False
        for entry, student in zip(roster, students, strict=True):
            record = self._of(entry)
            record.work = _work(entry, student.submission_hash)
            record.time, record.marked_late = entry.attempt.time, entry.attempt.marked_late
            record.scored, record.adjusted = student.score is not None, bool(entry.adjustment.where)
        self._state.title = title
        self._folder.remember("students.json", asdict(self._state))


def _work(entry: Entry, submission_hash: str) -> str:
    return submission_hash or (UNREADABLE if entry.submission.attempts else NOTHING)
