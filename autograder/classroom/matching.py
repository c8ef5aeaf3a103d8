"""Whose row of the gradebook each submission is. Where that isn't certain, it is nobody's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from autograder.classroom.layouts import Layout, Person
from autograder.classroom.lms import moodle, plain
from autograder.classroom.lms.base import Format, Submission
from autograder.classroom.tables import letters

_FIX = "Give the right one's id as `gradebook_id` in the adjustments."


@dataclass(slots=True)
class Match:
    people: list[Person] = field(default_factory=list)  # Only candidates, if there is a doubt.
    by: str = ""  # "id", "name", "group" or "adjustment".
    doubt: str = ""


class Directory:
    """The gradebook's people, indexed."""

    def __init__(self, layout: Layout) -> None:
        def index(keys: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
            people = defaultdict(list)
            for person in layout.people:
                for key in set(filter(None, keys(person))):
                    people[key].append(person)
            return dict(people)

        self.lms = layout.lms
        self.by_own_id = index(lambda person: [id_key(person.own_id)])
        self.by_shared_id = index(lambda person: map(id_key, person.shared_ids))
        self.by_any_id = index(lambda person: map(id_key, person.ids))
        self.by_name = index(_spellings)
        self.by_group = index(lambda person: [letters(person.group)])

    def find(self, any_id: str) -> list[Person]:
        """Who has this id. The LMS's own id wins, so that every person can be named."""
        key = id_key(any_id)
        return self.by_own_id.get(key) or self.by_any_id.get(key, [])


def id_key(text: str) -> str:
    return text.strip().removeprefix("#").casefold()


def match_all(
    submissions: Sequence[Submission], lms: Format, directory: Directory, pins: Mapping[str, Person]
) -> dict[str, Match]:
    """A match for each submission's id. `pins` are the ones that the TA has decided."""
    free = [each for each in submissions if each.id not in pins]
    if lms.name == directory.lms and directory.by_own_id:
        matches = {each.id: _by_own_id(each, lms, directory) for each in free}
    else:
        matches = {each.id: _by_shared_id(each, lms, directory) for each in free}
        # Where both sides share ids, a known name under an unknown id is somebody else.
        if not any(match.people for match in matches.values()):
            matches = {each.id: _by_name(each, directory) for each in free}
    pinned = set(pins.values())
    for match in matches.values():
        if match.by == "group":
            match.people = [person for person in match.people if person not in pinned]
    matches |= {id: Match([person], "adjustment") for id, person in pins.items()}
    _doubt_rivals(matches)
    return matches


def _by_own_id(submission: Submission, lms: Format, directory: Directory) -> Match:
    match = _only(directory.by_own_id.get(id_key(submission.id), []), "id")
    if lms is moodle.FORMAT:
        # A group's folder has the group's number, which may be some participant's number too.
        name = letters(submission.name)
        if members := directory.by_group.get(name):
            return Match(members, "group")
        for person in match.people:
            anonymous = name + person.own_id in map(letters, person.row.cells)
            if not anonymous and not all(word in name for word in _words(person.name)):
                match.doubt = _other_name(person)
    return match


def _by_shared_id(submission: Submission, lms: Format, directory: Directory) -> Match:
    if lms.internal_ids:
        return Match()
    index = directory.by_any_id if lms is plain.FORMAT else directory.by_shared_id
    ids = map(id_key, (submission.id, *submission.aliases))
    match = _only(list(dict.fromkeys(p for key in ids for p in index.get(key, []))), "id")
    if len(match.people) == 1:
        ours, theirs = set(_words(submission.name)), set(_words(match.people[0].name))
        if ours and theirs and not ours & theirs:
            match.doubt = _other_name(match.people[0])
    return match


def _by_name(submission: Submission, directory: Directory) -> Match:
    return _only(directory.by_name.get(letters(submission.name or submission.id), []), "name")


def _only(people: list[Person], by: str) -> Match:
    if len(people) > 1:
        choices = " or ".join(map(str, people[:10]))
        return Match(people, by, f"In the gradebook this {by} could be {choices}. {_FIX}")
    return Match(people, by)


def _other_name(person: Person) -> str:
    return f"The gradebook has this id under another name, {person}. {_FIX}"


def _doubt_rivals(matches: dict[str, Match]) -> None:
    claims = defaultdict(list)
    for id, match in matches.items():
        for person in [] if match.doubt else match.people:
            claims[person].append(id)
    for person, ids in claims.items():
        if len(ids) > 1:
            doubt = (
                f"The submissions {' and '.join(ids[:10])} all fit {person} in the gradebook. Give "
                "each a `gradebook_id` in the adjustments, or `none` for one that has no row."
            )
            for id in ids:
                matches[id].doubt = doubt


def _words(name: str) -> list[str]:
    return list(filter(None, map(letters, re.split(r"[\s,-]+", name))))


def _spellings(person: Person) -> list[str]:
    """The whole name, from any word round: "Quill, Ada May" is also "Ada May Quill"."""
    words = _words(person.name)
    names = ["".join(words[n:] + words[:n]) for n in range(len(words))]
    # Some sites put the user name first.
    return names + [letters(id) + name for id in person.shared_ids for name in names]
