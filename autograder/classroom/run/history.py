"""What earlier runs into an output folder knew, so that the next can't lose or misapply it."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from autograder.atomic_write import write_atomically
from autograder.classroom.intake.adjustments import Adjustment
from autograder.classroom.lms.base import Lms
from autograder.classroom.model.result import Graded, Student
from autograder.classroom.roster.entry import Entry
from autograder.errors import InputError
from autograder.judge.suite.model import Suite

NOTHING, UNREADABLE = "nothing", "unreadable"
RENEW = "Change or empty that cell. If it is still right, write anything new in that row's `note`."
Saved = TypeVar("Saved")


@dataclass(slots=True)
class Record:
    work: str = NOTHING  # Or the submission's hash.
    time: datetime | None = None  # These two are the LMS's, for that work.
    marked_late: bool | None = None
    scored: bool = False
    adjusted: bool = False
    # Each score or time ever given for them, with the work and the maximum that it was for.
    rulings: dict[str, tuple[str, float]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class History:
    """No method changes it: `after` gives the history that includes this run."""

    title: str = ""
    records: dict[str, Record] = field(default_factory=dict)

    @staticmethod
    def load(state: Path) -> "History":
        return _load(state / "students.json", History) or History()

    def save(self, state: Path, roster: Sequence[Entry], students: Sequence[Student]) -> None:
        scored = {student.id for student in students if student.score is not None}
        adjusted = {entry.id for entry in roster if entry.adjustment.where}
        records = {
            id: replace(record, scored=id in scored, adjusted=id in adjusted)
            for id, record in self.records.items()
        }
        _save(state / "students.json", asdict(History(self.title, records)))

    def with_known_time(self, entry: Entry, graded: Graded) -> Entry:
        """A time may have come from an export, which a second run may be given without."""
        record, attempt = self.records.get(entry.id, Record()), entry.attempt
        if record.work != graded.submission_hash or attempt.time or attempt.marked_late is not None:
            return entry
        attempt = replace(attempt, time=record.time, marked_late=record.marked_late)
        return replace(entry, attempt=attempt)

    def after(
        self, suite: Suite, lms: Lms, roster: Sequence[Entry], results: Mapping[str, Graded]
    ) -> "History":
        records = defaultdict(Record, deepcopy(self.records))
        for entry in roster:
            unread = UNREADABLE if entry.submission.attempts else NOTHING
            work, record = results[entry.id].submission_hash or unread, records[entry.id]
            record.work = work
            record.time, record.marked_late = entry.attempt.time, entry.attempt.marked_late
            rulings = records[entry.sender_id].rulings
            if ruling := _ruling(entry.adjustment):
                # A new ruling is about what the last run showed. But nobody times what wasn't sent.
                shown = self.records.get(entry.sender_id, Record()).work
                seen = self.title and (entry.adjustment.score is not None or shown != NOTHING)
                rulings.setdefault(ruling, (shown if seen else work, suite.max_score))
            if lms.times_in_export and record.time:
                rulings.setdefault(_exported_time(record), (work, 0))
        return History(suite.title, dict(records))

    def outdated_adjustment(self, entry: Entry, maximum: float) -> str | None:
        """Why their score or time in the adjustments can't be trusted any more, if it can't."""
        if not (ruling := _ruling(entry.adjustment)):
            return None
        work, out_of = self.records[entry.sender_id].rulings[ruling]
        if work != self.records[entry.id].work:
            problem = "the `score` or `submitted` there was given for other work than this"
        elif entry.adjustment.score and out_of != maximum:
            problem = f"the `score` there was given out of {out_of:g}, not {maximum:g}"
        else:
            return None
        return f"{entry.adjustment.where}: {problem}. {RENEW}"

    def outdated_time(self, entry: Entry) -> bool:
        """Whether the export gives this work the time that it gave to other work."""
        sender = self.records[entry.sender_id]
        given_for = sender.rulings.get(_exported_time(sender))
        return given_for is not None and given_for[0] != self.records[entry.id].work

    def absent(self, roster: Sequence[Entry]) -> list[str]:
        """Those whose work the last run scored, and who have none in this one."""
        sent = {entry.id for entry in roster if entry.submission.attempts}
        scored = (id for id, r in self.records.items() if r.scored and r.work != NOTHING)
        return [id for id in scored if id not in sent]

    def no_longer_adjusted(self, roster: Sequence[Entry]) -> list[str]:
        adjusted = {entry.id for entry in roster if entry.adjustment.where}
        return [id for id, r in self.records.items() if r.adjusted and id not in adjusted]


def _ruling(adjustment: Adjustment) -> str | None:
    if adjustment.score is None and not adjustment.submitted:
        return None
    # To the minute, since a spreadsheet may drop the seconds.
    time = adjustment.submitted and adjustment.submitted.replace(second=0)
    return f"{adjustment.score} {time} {adjustment.note}"


def _exported_time(record: Record) -> str:
    return f"worksheet {record.time}"  # Saved folders hold this key.


@dataclass(slots=True)
class _AdjustmentsOrigin:
    path: Path
    title: str


def remember_adjustments(state: Path, path: Path, title: str) -> None:
    if path != state / "adjustments.csv":
        write_atomically(state / "adjustments.csv", path.read_bytes())
        _save(state / "adjustments.json", {"path": path.resolve(), "title": title})


def remembered_adjustments(state: Path, title: str) -> Path | None:
    """The file that was last passed, as it is now; or our copy, if it is gone."""
    if not (origin := _load(state / "adjustments.json", _AdjustmentsOrigin)):
        return None
    if origin.title != title:
        raise InputError(
            f"{state.parent} holds the adjustments of {origin.title!r}. Choose another --out, "
            "or pass --adjustments if they apply to this homework too."
        )
    return origin.path if origin.path.is_file() else state / "adjustments.csv"


def _save(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, default=str).encode())


def _load(path: Path, kind: type[Saved]) -> Saved | None:
    try:
        return TypeAdapter(kind).validate_python(json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValueError:
        raise InputError(
            f"{path} is damaged. Delete it, and run again with --adjustments if you have any. "
            "Check that each `score` there is for the student's latest work."
        ) from None
