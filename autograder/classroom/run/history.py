"""What earlier runs into an output folder knew, so that the next can't lose or misapply it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograder.classroom.lms.base import Lms
from autograder.classroom.model.result import Graded, Student
from autograder.classroom.model.written import Answer
from autograder.classroom.roster.entry import Entry
from autograder.classroom.run.rulings import Ruling, rulings_of
from autograder.classroom.run.saved_state import load, save
from autograder.judge.submission.unpack import digest
from autograder.judge.suite.model import Suite

NOTHING, UNREADABLE = "nothing", "unreadable"
RENEW = "Change or empty that cell. If it is still right, write anything new in that row's `note`."


@dataclass(slots=True)
class Record:
    work: str = NOTHING  # Or the submission's hash.
    answers: dict[str, str] = field(default_factory=dict)  # Their fingerprints, by question.
    time: datetime | None = None  # These two are the LMS's, for that work.
    marked_late: bool | None = None
    scored: bool = False
    adjusted: bool = False
    columns: list[str] = field(default_factory=list)  # Those that were adjusted.
    # Each mark or time ever given for them, with the work and the maximum that it was for.
    rulings: dict[str, tuple[str, float]] = field(default_factory=dict)
    replaced: dict[str, float] = field(default_factory=dict)  # What the tests gave, by ruling.

    def subject(self, question: str | None) -> str:
        """What a ruling on this question, or on the whole, is about."""
        if question in self.answers or not self.answers:
            return self.answers.get(question or "", self.work)
        return self.work if question else " ".join([self.work, *sorted(self.answers.values())])

    @property
    def version(self) -> str:
        """A short name for all of their work. A spreadsheet would change a number."""
        return "w" + digest({"": self.subject(None).encode()})[:10]


@dataclass(frozen=True, slots=True)
class History:
    """No method changes it: `after` gives the history that includes this run."""

    title: str = ""
    records: dict[str, Record] = field(default_factory=dict)

    @staticmethod
    def load(state: Path) -> "History":
        return load(state / "students.json", History) or History()

    def save(self, state: Path, roster: Sequence[Entry], students: Sequence[Student]) -> None:
        scored = {student.id for student in students if not student.needs_human}
        adjusted = {entry.id: entry.adjustment.columns for entry in roster if entry.rows}
        records = {id: Record() for id in adjusted} | self.records
        records = {
            id: replace(
                r, scored=id in scored, adjusted=id in adjusted, columns=adjusted.get(id, [])
            )
            for id, r in records.items()
        }
        save(state / "students.json", asdict(History(self.title, records)))

    def with_known_time(self, entry: Entry, graded: Graded) -> Entry:
        """A time may have come from an export, which a second run may be given without."""
        record, attempt = self.records.get(entry.id, Record()), entry.attempt
        if record.work != graded.submission_hash or attempt.time or attempt.marked_late is not None:
            return entry
        attempt = replace(attempt, time=record.time, marked_late=record.marked_late)
        return replace(entry, attempt=attempt)

    def after(
        self,
        suite: Suite,
        lms: Lms,
        roster: Sequence[Entry],
        results: Mapping[str, Graded],
        answers: Mapping[str, Mapping[str, Answer]],
        shown_scores: Callable[[], Mapping[str, Mapping[str, float]]],
    ) -> "History":
        """`shown_scores` gives what the tests gave in the last run, by student and question."""
        records = defaultdict(Record, deepcopy(self.records))
        for entry in roster:
            graded, record, sender = results[entry.id], records[entry.id], records[entry.sender_id]
            unread = UNREADABLE if entry.submission.attempts else NOTHING
            record.work = graded.submission_hash or unread
            record.answers = {name: each.fingerprint for name, each in answers[entry.id].items()}
            record.time, record.marked_late = entry.attempt.time, entry.attempt.marked_late
            # A new ruling is about what the last run showed. If that was nothing, only a score is.
            shown = self.records.get(entry.sender_id, Record())
            if shown.work == record.work and shown.answers.keys() != record.answers.keys():
                shown = record  # Written questions were set since, so it showed no answers.
            for ruling in rulings_of(entry.adjustment, suite):
                seen = self.title and (shown.work != NOTHING or "score" in ruling.columns)
                about = (shown if seen else record).subject(ruling.question)
                sender.rulings.setdefault(ruling.key, (about, ruling.out_of))
                if ruling.points is not None and ruling.key not in sender.replaced:
                    scores = shown_scores().get(entry.sender_id, graded.test_scores())
                    sender.replaced[ruling.key] = ruling.share_of(scores)
            if lms.times_in_export and record.time:
                sender.rulings.setdefault(_exported_time(record), (record.work, 0))
        return History(suite.title, dict(records))

    def is_for_other_work(self, entry: Entry, ruling: Ruling) -> bool:
        record = self.records[entry.id]
        if ruling.given_for:
            return ruling.given_for not in (record.version, record.subject(ruling.question))
        about, _ = self.records[entry.sender_id].rulings[ruling.key]
        return about != record.subject(ruling.question)

    def why_outdated(self, entry: Entry, ruling: Ruling, graded: Graded, rest: float) -> str | None:
        """Why a ruling can't be trusted any more. It replaces the tests' points and `rest`."""
        sender, cells = self.records[entry.sender_id], " or ".join(f"`{c}`" for c in ruling.names)
        (_, out_of), fix = sender.rulings[ruling.key], RENEW
        then, now = sender.replaced.get(ruling.key, 0), ruling.share_of(graded.test_scores())
        if self.is_for_other_work(entry, ruling):
            problem = f"the {cells} there was given for other work than this"
            if ruling.given_for:
                fix = "Settle it again in the report, or empty that row's `work` if it is right."
        elif ruling.points and out_of != ruling.out_of:
            problem = (
                f"the `{ruling.names[0]}` there was given out of {out_of:g}, not {ruling.out_of:g}"
            )
        elif ruling.points is not None and now > then and now + rest > ruling.points:
            problem = (
                f"the `{ruling.names[0]}` of {ruling.points:g} was set when the tests gave "
                f"{then:g}, and they now give {now:g}"
            )
        else:
            return None
        return f"{ruling.where}: {problem}. {fix}"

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
        """Those who have lost all of their adjustments, or the ones that are named."""
        now = {entry.id: entry.adjustment.columns for entry in roster if entry.rows}
        lost = []
        for id, record in self.records.items():
            if record.adjusted and id not in now:
                lost.append(id)
            elif columns := [each for each in record.columns if each not in now[id]]:
                lost.append(f"{id}: {', '.join(columns)}")
        return lost


def _exported_time(record: Record) -> str:
    return f"worksheet {record.time}"  # Saved folders hold this key.
