"""The people and grade columns of a gradebook, whichever LMS exported it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from autograder.classroom.sheets.csv_table import CsvRow, letters, name_words

_FIX = "Give the right student's id as `gradebook_id` in the adjustments."


@dataclass(slots=True, eq=False)
class Person:
    row: CsvRow
    name: str
    own_id: str  # The one in this LMS's downloads, if the export has it.
    shared_ids: list[str]  # Those that other systems know too: student number, login, e-mail.
    group: str = ""
    draft: bool = False
    has_submitted: bool = False  # The export says so. Most don't tell.

    @property
    def ids(self) -> list[str]:
        return [each for each in (self.own_id, *self.shared_ids) if each]

    def is_named_in(self, name: str) -> bool:
        """Whether a download's name has every word of theirs, in any order and spacing."""
        return all(word in letters(name) for word in name_words(self.name))

    def under_another_name(self) -> str:
        return f"The gradebook has this id under another name, {self}. {_FIX}"

    def __str__(self) -> str:
        first_id = "".join(self.ids[:1])
        return f"{self.name} ({first_id})" if self.name else first_id


@dataclass(slots=True)
class GradeColumn:
    index: int
    title: str
    maximum: str  # As written; empty if the export doesn't say.
    id: str = ""


@dataclass
class Export:
    people: list[Person]
    grade_columns: list[GradeColumn]
    kept_columns: list[int]  # What an import needs besides the grade.
    kept_rows: list[CsvRow] = field(default_factory=list)
    one_assignment: bool = False  # It was exported from this assignment, not from the course.

    def __post_init__(self) -> None:
        self.by_own_id = self._index(lambda person: [id_key(person.own_id)])
        self.by_shared_id = self._index(lambda person: map(id_key, person.shared_ids))
        self.by_any_id = self._index(lambda person: map(id_key, person.ids))
        self.by_name = self._index(_spellings)
        self.by_group = self._index(lambda person: [letters(person.group)])

    def _index(self, keys: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
        people = defaultdict(list)
        for person in self.people:
            for key in set(filter(None, keys(person))):
                people[key].append(person)
        return dict(people)

    def find(self, any_id: str) -> list[Person]:
        """Who has this id. The LMS's own id wins, so that every person can be named."""
        return self.by_own_id.get(id_key(any_id)) or self.by_any_id.get(id_key(any_id), [])


@dataclass(slots=True)
class Match:
    """The people that a submission belongs to. With a review reason, they are only candidates."""

    people: list[Person] = field(default_factory=list)
    by: Literal["id", "name", "group", "adjustment"] = "id"
    review_reason: str = ""

    def __post_init__(self) -> None:
        if len(self.people) > 1 and self.by != "group":
            choices = " or ".join(map(str, self.people[:10]))
            self.review_reason = f"In the gradebook this {self.by} could be {choices}. {_FIX}"

    @property
    def certain(self) -> list[Person]:
        """The people who get this grade."""
        return [] if self.review_reason else self.people


def id_key(text: str) -> str:
    """An id however it is typed, or copied from an export that puts "#" before it."""
    return text.strip().removeprefix("#").casefold()


def _spellings(person: Person) -> list[str]:
    """The whole name, starting at any word: "Quill, Ada May" is also "Ada May Quill"."""
    words = name_words(person.name)
    names = ["".join(words[n:] + words[:n]) for n in range(len(words))]
    # Some sites put the user name first.
    return names + [letters(id) + name for id in person.shared_ids for name in names]
