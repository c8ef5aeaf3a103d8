"""Joins the download, the adjustments and the gradebook into one entry a person."""

import difflib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime

from autograder.classroom.adjustments import Adjustment
from autograder.classroom.layouts import Layout, Person
from autograder.classroom.lms import Download, moodle
from autograder.classroom.lms.base import Attempt, Submission
from autograder.classroom.matching import Directory, Match, id_key, match_all
from autograder.classroom.values import parse_time
from autograder.errors import InputError

_NO_ROW = "none"


@dataclass(slots=True)
class Entry:
    submission: Submission
    adjustment: Adjustment = field(default_factory=Adjustment)
    match: Match = field(default_factory=Match)
    sender: "Entry | None" = None  # For a group's member: the one who sent the work.

    @property
    def id(self) -> str:
        return self.submission.id

    @property
    def name(self) -> str:
        if self.match.by != "group" and self.people and self.people[0].name:
            return self.people[0].name
        return self.submission.name

    @property
    def people(self) -> list[Person]:
        """The rows of the gradebook that get this grade."""
        return [] if self.match.doubt else self.match.people

    @property
    def attempt(self) -> Attempt:
        """The latest, unless the TA chose another."""
        attempts = self.submission.attempts
        return attempts[(self.adjustment.attempt or 0) - 1] if attempts else Attempt()

    @property
    def submitted(self) -> datetime | None:
        return self.adjustment.submitted or self.attempt.time


def build_roster(
    download: Download, adjustments: Sequence[Adjustment], layout: Layout | None
) -> list[Entry]:
    roster = _Roster(download, Directory(layout) if layout else None)
    # A member takes over the group's adjustments, so those come first.
    for adjustment in sorted(adjustments, key=lambda each: each.same_as is not None):
        roster.adjust(adjustment)
    if roster.directory:
        roster.match(roster.directory)
    # Someone who has an extension but has sent nothing yet has no grade.
    return [
        entry
        for _, entry in sorted(roster.entries.items())
        if entry.submission.attempts or entry.adjustment.score is not None
    ]


class _Roster:
    def __init__(self, download: Download, directory: Directory | None) -> None:
        self.lms = download.format
        self.directory = directory
        self.entries = {each.id: Entry(each) for each in download.submissions}
        self.pins: dict[str, Person] = {}
        self.by_key: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries.values():
            for key in set(map(id_key, (entry.id, *entry.submission.aliases))):
                self.by_key[key].append(entry)

    def adjust(self, adjustment: Adjustment) -> None:
        entry = self._find(adjustment.id) or self._add(adjustment)
        if entry.adjustment.where:
            raise _error(adjustment, f"{adjustment.id!r} has another row too. Join the two.")
        entry.adjustment = adjustment
        if adjustment.same_as:
            self._share(entry, adjustment.same_as)
        count = len(entry.submission.attempts)
        if adjustment.attempt and adjustment.attempt > count:
            raise _error(adjustment, f"the download holds only {count} of their attempts.")
        if (row_id := adjustment.gradebook_id) and row_id.lower() != _NO_ROW:
            self._pin(entry, row_id, adjustment)

    def match(self, directory: Directory) -> None:
        sent = [
            entry.submission
            for entry in self.entries.values()
            if entry.submission.attempts
            and (entry.adjustment.gradebook_id or "").lower() != _NO_ROW
        ]
        if self.lms.internal_ids and not (directory.by_name or self.pins):
            _need_names(self.lms.name, directory)
        pins = {each.id: self.pins[each.id] for each in sent if each.id in self.pins}
        owners: dict[Person, str] = {}
        matches = match_all(sent, self.lms, directory, pins)
        for id, match in matches.items():
            entry = self.entries[id]
            entry.match = match
            owners |= dict.fromkeys(entry.people, id)
        if self.lms is moodle.FORMAT and directory.lms == self.lms.name:
            for id in matches:  # Once all are matched, since a member takes its sender's time.
                _complete_from_worksheet(self.entries[id])
        for entry in self.entries.values():
            if not entry.submission.attempts and (person := self.pins.get(entry.id)):
                if (owner := owners.setdefault(person, entry.id)) != entry.id:
                    raise _error(entry.adjustment, f"{person} has the id {owner} here. Use that.")
                entry.match = Match([person], "adjustment")

    def _find(self, id: str) -> Entry | None:
        similar = self.by_key.get(id_key(id), [])
        return self.entries.get(id) or (similar[0] if len(similar) == 1 else None)

    def _add(self, adjustment: Adjustment) -> Entry:
        """Someone who isn't in the download: a group's member, or a student who sent nothing."""
        enrolled = self.directory and self.directory.find(adjustment.id)
        if not enrolled and not adjustment.same_as:
            raise self._unknown(adjustment, adjustment.id)
        entry = Entry(Submission(adjustment.id, "", []))
        self.entries[entry.id] = entry
        self.by_key[id_key(entry.id)].append(entry)
        if not adjustment.gradebook_id:
            self._pin(entry, adjustment.id, adjustment)
        return entry

    def _share(self, member: Entry, group_id: str) -> None:
        group = self._find(group_id)
        if not group:
            raise self._unknown(member.adjustment, group_id)
        if not group.submission.attempts or group.adjustment.same_as:
            raise _error(
                member.adjustment, "`same_as` must be the id of the one who sent the work."
            )
        member.sender = group
        # The LMS would hand a second page in the sender's place to the sender.
        attempts = [replace(each, feedback_path="") for each in group.submission.attempts]
        note = f"Graded on the work submitted under {group.submission.name or group.id}."
        member.submission = replace(
            member.submission, attempts=attempts, notes=(note,), doubt=group.submission.doubt
        )
        for name in ("extension", "submitted", "score", "file", "attempt", "note"):
            if getattr(member.adjustment, name) is None:
                setattr(member.adjustment, name, getattr(group.adjustment, name))

    def _pin(self, entry: Entry, row_id: str, adjustment: Adjustment) -> None:
        if self.directory:
            people = self.directory.find(row_id)
            if len(people) != 1:
                raise _error(
                    adjustment,
                    f"{len(people)} rows of the gradebook have the id {row_id!r}. "
                    "Give an id that just one has, such as the user name.",
                )
            self.pins[entry.id] = people[0]

    def _unknown(self, adjustment: Adjustment, id: str) -> InputError:
        close = difflib.get_close_matches(id, self.entries, n=1)
        return _error(
            adjustment,
            f"nobody has the id {id!r}. "
            + (f"Did you mean {close[0]!r}? " if close else "")
            + "Use an id as grades.csv has it, with any leading zeros. For a student who has "
            "sent nothing, use their id in the gradebook, and pass --gradebook.",
        )


def _error(adjustment: Adjustment, problem: str) -> InputError:
    return InputError(f"{adjustment.where}: {problem}")


def _need_names(lms: str, directory: Directory) -> None:
    if lms != directory.lms or not directory.by_own_id:
        raise InputError(
            f"The gradebook has no names, and a {lms} download has none of its ids. "
            "Export the gradebook again with first and last names."
        )


def _complete_from_worksheet(entry: Entry) -> None:
    """Only the worksheet has Moodle's times, and tells a group from a person."""
    attempt = entry.attempt
    if entry.match.by == "group" or not entry.people:
        attempt.feedback_path = ""  # Moodle would give it to the participant with that number.
    if people := (entry.sender or entry).people:
        attempt.marked_late = people[0].marked_late or None
        with suppress(ValueError):
            attempt.time = parse_time(people[0].submitted)
