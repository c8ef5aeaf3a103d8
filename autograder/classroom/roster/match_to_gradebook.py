"""Finds each submission's row of the gradebook. Where that isn't certain, a human decides."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from autograder.classroom.intake.gradebook import Gradebook
from autograder.classroom.lms.base import Lms
from autograder.classroom.model.gradebook_export import Export, Match, Person, id_key
from autograder.classroom.model.submission import Submission
from autograder.classroom.sheets.csv_table import letters, name_words
from autograder.errors import InputError


def match_all(
    submissions: Sequence[Submission], lms: Lms, book: Gradebook, pins: Mapping[str, Person]
) -> dict[str, Match]:
    """A match for each submission's id. `pins` are the ones that the TA has decided."""
    export, free = book.export, [each for each in submissions if each.id not in pins]
    if lms is book.lms and export.by_own_id:
        matches = {each.id: lms.match(each, export) for each in free}
    elif lms.ids == "internal" and not (export.by_name or pins):
        raise InputError(
            f"The gradebook has no names, and a {lms.name} download has none of its ids. "
            "Export the gradebook again with first and last names."
        )
    else:
        matches = {each.id: _by_shared_id(each, lms, export) for each in free}
        # Where both sides share ids, a known name under an unknown id is somebody else.
        if not any(match.people for match in matches.values()):
            names = {each.id: letters(each.name or each.id) for each in free}
            matches = {id: Match(export.by_name.get(names[id], []), "name") for id in names}
    pins = {each.id: pins[each.id] for each in submissions if each.id in pins}
    pinned = set(pins.values())
    for match in matches.values():
        if match.by == "group":
            match.people = [person for person in match.people if person not in pinned]
    matches |= {id: Match([person], "adjustment") for id, person in pins.items()}
    _hold_rivals(matches)
    return matches


def _by_shared_id(submission: Submission, lms: Lms, export: Export) -> Match:
    if lms.ids == "internal":
        return Match()
    index = export.by_any_id if lms.ids == "any" else export.by_shared_id
    ids = map(id_key, (submission.id, *submission.aliases))
    match = Match(list(dict.fromkeys(person for key in ids for person in index.get(key, []))))
    for person in match.certain:
        ours, theirs = set(name_words(submission.name)), set(name_words(person.name))
        if ours and theirs and not ours & theirs:
            match.review_reason = person.under_another_name()
    return match


def _hold_rivals(matches: dict[str, Match]) -> None:
    claims = defaultdict(list)
    for id, match in matches.items():
        for person in match.certain:
            claims[person].append(id)
    for person, ids in claims.items():
        for id in ids if len(ids) > 1 else []:
            matches[id].review_reason = (
                f"The submissions {' and '.join(ids[:10])} all fit {person} in the gradebook. Give "
                "each a `gradebook_id` in the adjustments, or `none` for one that has no row."
            )
