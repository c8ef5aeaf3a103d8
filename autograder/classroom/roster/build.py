"""Joins the download, the adjustments and the gradebook into one entry for each person."""

import difflib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from autograder.classroom.intake.download import Download
from autograder.classroom.intake.gradebook import Gradebook
from autograder.classroom.model.adjustment import Adjustment
from autograder.classroom.model.gradebook_export import Match, Person, id_key
from autograder.classroom.model.submission import Submission
from autograder.classroom.roster.entry import Entry
from autograder.classroom.roster.match_to_gradebook import match_all
from autograder.errors import InputError

_SHARED_WITH_MEMBERS = ("extension", "submitted", "score", "add", "file", "attempt")


def build_roster(
    download: Download, adjustments: Sequence[Adjustment], book: Gradebook | None
) -> list[Entry]:
    roster = _Roster(download, book)
    # A `same_as` row may bring in a member whom other files then adjust.
    for row in sorted(adjustments, key=lambda each: each.same_as is None):
        roster.add_row(row)
    for entry in sorted(roster.entries.values(), key=lambda each: bool(each.adjustment.same_as)):
        roster.apply(entry)
    for entry in roster.entries.values():
        if entry.submission.attempts:
            entry.attempt = entry.submission.attempts[(entry.adjustment.attempt or 0) - 1]
    if book:
        roster.match(book)
    return [entry for _, entry in sorted(roster.entries.items())]


class _Roster:
    def __init__(self, download: Download, book: Gradebook | None) -> None:
        self.lms, self.export = download.lms, book.export if book else None
        self.entries = {each.id: Entry(each, each.id) for each in download.submissions}
        self.pins: dict[str, Person] = {}  # The rows of the gradebook that the TA has chosen.
        self.by_key: defaultdict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries.values():
            for key in set(map(id_key, (entry.id, *entry.submission.aliases))):
                self.by_key[key].append(entry)

    def add_row(self, row: Adjustment) -> None:
        entry = self._find(row.id) or self._add(row)
        if any(other.origin.sheet == row.origin.sheet for other in entry.rows):
            raise row.error(f"{row.id!r} has another row too. Merge the two rows.")
        entry.rows.append(row)
        entry.adjustment.merge(row)

    def apply(self, entry: Entry) -> None:
        adjustment, sent_nothing = entry.adjustment, not entry.submission.attempts
        if adjustment.same_as:
            self._share(entry, adjustment.same_as)
        count = len(entry.submission.attempts)
        if adjustment.attempt and adjustment.attempt > count:
            raise adjustment.error(f"the download holds only {count} of their attempts.")
        if (adjustment.gradebook_id or sent_nothing) and not entry.has_no_row:
            self._pin(entry, adjustment.gradebook_id or entry.id, adjustment)

    def match(self, book: Gradebook) -> None:
        sent = [
            entry.submission
            for entry in self.entries.values()
            if entry.submission.attempts and not entry.has_no_row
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
        for id in enrolled[0].ids if enrolled and len(enrolled) == 1 else []:
            # Another file may name them by another of their ids.
            self.by_key.setdefault(id_key(id), [entry])
        return entry

    def _share(self, member: Entry, group_id: str) -> None:
        group = self._find(group_id)
        if not group:
            raise self._unknown(member.adjustment, group_id)
        if group is member and group.submission.attempts:
            return  # They work alone, though the download's name for them isn't their own.
        if not group.submission.attempts or group.adjustment.same_as not in (None, group.id):
            raise member.adjustment.error("`same_as` must be the id of the one who sent the work.")
        member.sender_id = group.id
        # The LMS would hand a second page in the sender's place to the sender.
        attempts = [replace(each, feedback_path="") for each in group.submission.attempts]
        note = f"Graded on the work submitted under {group.submission.name or group.id}."
        reason = group.submission.review_reason
        member.submission = replace(
            member.submission, attempts=attempts, notes=(note,), review_reason=reason
        )
        _inherit(member.adjustment, group.adjustment)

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


def _inherit(own: Adjustment, group: Adjustment) -> None:
    """A member takes what was decided for the group, unless they have a value of their own."""
    has_own_total = own.score is not None or own.add is not None
    for column, origin in own.origins.items():
        own.origins[column] = replace(origin, note=origin.note or group.origin.note)
    for column in _SHARED_WITH_MEMBERS:
        replaced = column in own.origins or (has_own_total and column in ("score", "add"))
        if (shared := group.origins.get(column)) and not replaced:
            origin = replace(shared, note=own.origin.note or shared.note)
            own.set(column, getattr(group, column), origin)
    marked = {mark.question for mark in own.marks if mark.score is not None}
    own.marks += [mark for mark in group.marks if mark.question not in marked]
