"""Who sent nothing, and whether that is certain enough to give them a zero."""

from collections.abc import Iterable, Sequence

from autograder.classroom.intake.download import Download
from autograder.classroom.intake.gradebook import Gradebook
from autograder.classroom.model.gradebook_export import Person
from autograder.classroom.roster.entry import Entry
from autograder.errors import InputError


def sent_nothing(book: Gradebook, roster: Sequence[Entry]) -> list[Person]:
    accounted_for = {person for entry in roster if entry.is_graded for person in entry.match.people}
    return [person for person in book.export.people if person not in accounted_for]


def people_to_zero(
    book: Gradebook, download: Download, roster: Sequence[Entry], absent: Sequence[str]
) -> list[Person]:
    """Refuses if any work might belong to someone who seems to have sent nothing."""
    sent = [entry for entry in roster if entry.submission.attempts and not entry.has_no_row]
    _refuse(
        (entry.id for entry in sent if not entry.match.certain),
        "these submissions have no certain row in the gradebook",
        "Give each a `gradebook_id` in the adjustments, or `none`.",
    )
    _refuse(download.stray_work, "these files belong to no student", "Rename or remove them.")
    _refuse(
        absent,
        "these students were graded in the last run, and aren't in this download",
        "Download the whole class. If they have left, run once without --zero-missing.",
    )
    known_groups = {entry.sender_id for entry in roster if entry.adjustment.same_as}
    _refuse(
        (
            f"{entry.submission.name} ({entry.id})"
            for entry in sent
            if download.lms.group_advice and entry.id not in known_groups and _may_be_group(entry)
        ),
        "these may be groups, and their members are unknown",
        "Add the members with `same_as` in the adjustments. For a student who works alone, give "
        "their own id as `same_as`.",
    )
    extended = {p for entry in roster if entry.adjustment.extension for p in entry.match.people}
    return [
        person
        for person in sent_nothing(book, roster)
        if person.row.text(book.column.index) in ("", "-")
        and not (person in extended or person.has_submitted)
    ]


def _may_be_group(entry: Entry) -> bool:
    """The download has it under a name that isn't the student's."""
    name = entry.submission.name
    named = entry.match.by == "group" or entry.match.certain[0].is_named_in(name)
    return bool(name) and not named and not entry.adjustment.same_as


def _refuse(found: Iterable[str], problem: str, fix: str) -> None:
    if names := list(found):
        shown = ", ".join(names[:10]) + f" and {len(names) - 10} more" * (len(names) > 10)
        raise InputError(f"--zero-missing can't tell who sent nothing: {problem}: {shown}. {fix}")
