"""Joins the download, the adjustments and the gradebook into one entry for each person."""

import difflib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from autograder.classroom.intake.adjustments import Adjustment
from autograder.classroom.intake.download import Download
from autograder.classroom.intake.gradebook import Gradebook
from autograder.classroom.model.gradebook_export import Match, Person, id_key
from autograder.classroom.model.submission import Submission
from autograder.classroom.roster.entry import Entry
from autograder.classroom.roster.match_to_gradebook import match_all
from autograder.errors import InputError

_NO_ROW = "none"


def build_roster(
    download: Download, adjustments: Sequence[Adjustment], book: Gradebook | None
) -> list[Entry]:
    roster = _Roster(download, book)
    # A member takes over the group's adjustments, so those come first.
    for adjustment in sorted(adjustments, key=lambda each: each.same_as is not None):
        roster.adjust(adjustment)
    for entry in roster.entries.values():
        if entry.submission.attempts:
            entry.attempt = entry.submission.attempts[(entry.adjustment.attempt or 0) - 1]
    if book:
        roster.match(book)
    # Someone who has an extension but has sent nothing yet has no grade.
    return [
        entry
        for _, entry in sorted(roster.entries.items())
        if entry.submission.attempts or entry.adjustment.score is not None
    ]


class _Roster:
    def __init__(self, download: Download, book: Gradebook | None) -> None:
        self.lms, self.export = download.lms, book.export if book else None
        self.entries = {each.id: Entry(each, each.id) for each in download.submissions}
        self.pins: dict[str, Person] = {}  # The rows of the gradebook that the TA has chosen.
        self.by_key: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries.values():
            for key in set(map(id_key, (entry.id, *entry.submission.aliases))):
                self.by_key[key].append(entry)

    def adjust(self, adjustment: Adjustment) -> None:
        entry = self._find(adjustment.id) or self._add(adjustment)
        if entry.adjustment.where:
            raise adjustment.error(f"{adjustment.id!r} has another row too. Merge the two rows.")
        entry.adjustment = adjustment
        if adjustment.same_as:
            self._share(entry, adjustment.same_as)
        count = len(entry.submission.attempts)
        if adjustment.attempt and adjustment.attempt > count:
            raise adjustment.error(f"the download holds only {count} of their attempts.")
        if (row_id := adjustment.gradebook_id) and row_id.lower() != _NO_ROW:
            self._pin(entry, row_id, adjustment)

    def match(self, book: Gradebook) -> None:
        sent = [
            entry.submission
            for entry in self.entries.values()
            if entry.submission.attempts
            and (entry.adjustment.gradebook_id or "").lower() != _NO_ROW
        ]
        matches = match_all(sent, self.lms, book, self.pins)
        for id, match in matches.items():
            entry = self.entries[id]
            entry.match = match
            if self.lms is book.lms:
                sender = matches.get(entry.sender_id, Match())
                entry.attempt = self.lms.complete(entry.attempt, match, sender, book.table)
        owners = {person: id for id, match in matches.items() for person in match.certain}
        for entry in self.entries.values():
            if not entry.submission.attempts and (person := self.pins.get(entry.id)):
                if (owner := owners.setdefault(person, entry.id)) != entry.id:
                    raise entry.adjustment.error(f"{person} has the id {owner} here. Use that.")
                entry.match = Match([person], "adjustment")

    def _find(self, id: str) -> Entry | None:
        similar = self.by_key.get(id_key(id), [])
        return self.entries.get(id) or (similar[0] if len(similar) == 1 else None)

    def _add(self, adjustment: Adjustment) -> Entry:
        """Someone who isn't in the download: a group's member, or a student who sent nothing."""
        enrolled = self.export and self.export.find(adjustment.id)
        if not enrolled and not adjustment.same_as:
            raise self._unknown(adjustment, adjustment.id)
        entry = Entry(Submission(adjustment.id, "", []), adjustment.id)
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
            raise member.adjustment.error("`same_as` must be the id of the one who sent the work.")
        member.sender_id = group.id
        # The LMS would hand a second page in the sender's place to the sender.
        attempts = [replace(each, feedback_path="") for each in group.submission.attempts]
        note = f"Graded on the work submitted under {group.submission.name or group.id}."
        reason = group.submission.review_reason
        member.submission = replace(
            member.submission, attempts=attempts, notes=(note,), review_reason=reason
        )
        for name in ("extension", "submitted", "score", "file", "attempt", "note"):
            if getattr(member.adjustment, name) is None:
                setattr(member.adjustment, name, getattr(group.adjustment, name))

    def _pin(self, entry: Entry, row_id: str, adjustment: Adjustment) -> None:
        if self.export:
            people = self.export.find(row_id)
            if len(people) != 1:
                raise adjustment.error(
                    f"{len(people)} rows of the gradebook have the id {row_id!r}. "
                    "Give an id that just one has, such as the user name.",
                )
            self.pins[entry.id] = people[0]

    def _unknown(self, adjustment: Adjustment, id: str) -> InputError:
        close = difflib.get_close_matches(id, self.entries, n=1)
        return adjustment.error(
            f"nobody has the id {id!r}. "
            + (f"Did you mean {close[0]!r}? " if close else "")
            + "Use an id as grades.csv has it, with any leading zeros. For a student who has "
            "sent nothing, use their id in the gradebook, and pass --gradebook.",
        )
