"""Reads the TA's gradebook export, and finds this homework's column in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.lms import EVERY_LMS
from autograder.classroom.lms.base import Lms
from autograder.classroom.model.gradebook_export import Export, GradeColumn, Person
from autograder.classroom.sheets.csv_table import Table, letters, read_table
from autograder.classroom.sheets.numbers_and_dates import parse_number
from autograder.errors import InputError

_EXPECTED = (
    "isn't a gradebook that can be filled in. Pass one of these, with its headings unchanged: "
    f"{', '.join(sorted(lms.export_name for lms in EVERY_LMS if lms.export_name))}."
)
_NOT_POINTS = ("complete", "incomplete", "pass", "fail")


@dataclass(slots=True)
class Gradebook:
    table: Table
    lms: Lms
    export: Export
    column: GradeColumn
    maximum: float

    @property
    def heading(self) -> str:
        return self.table.headings[self.column.index]

    @property
    def import_name(self) -> str:
        """Blackboard reads a tab-separated file only under the name that it gave it."""
        return "gradebook.xls" if self.table.path.suffix.lower() == ".xls" else "gradebook.csv"

    def is_excused(self, person: Person) -> bool:
        return person.row.text(self.column.index).lower() in ("ex", "excused", "exempt")

    def old_grade(self, person: Person) -> float | None:
        try:
            return parse_number(person.row.text(self.column.index))
        except ValueError:
            return None


def read_gradebook(path: Path, column: str | None, homework_names: Sequence[str]) -> Gradebook:
    table = read_table(path, lambda table: any(_readings(table)), _EXPECTED)
    lms, export = next(_readings(table))
    if not export.people:
        raise InputError(f"{path} lists no students. Export the gradebook again.")
    if not export.grade_columns:
        raise InputError(
            f"{path} has no column of points. Create the assignment in {lms.name}, "
            "and export its grades as points."
        )
    chosen = _named(table, export, column) if column else _obvious(export, homework_names)
    if len(chosen) != 1:
        problem = f"--column {column!r} doesn't name one" if column else "Can't tell which is the"
        choices = ", ".join(repr(table.headings[each.index]) for each in export.grade_columns)
        raise InputError(
            f"{problem} column to fill in {path}. Pass --column with one of: {choices}."
        )
    if any(letters(p.row.text(chosen[0].index)) in _NOT_POINTS for p in export.people):
        raise InputError(
            f"{path}: {table.headings[chosen[0].index]!r} is graded as complete or incomplete, so "
            f"{lms.name} would drop points. Set it to show points, and export it again."
        )
    return Gradebook(table, lms, export, chosen[0], _maximum(table, chosen[0]))


def _readings(table: Table) -> Iterator[tuple[Lms, Export]]:
    return ((lms, export) for lms in reversed(EVERY_LMS) if (export := lms.read_export(table)))


def _named(table: Table, export: Export, name: str) -> list[GradeColumn]:
    columns = export.grade_columns
    exact = [each for each in columns if table.headings[each.index] == name.strip()]
    return exact or [
        each
        for each in columns
        if letters(name)
        in (letters(table.headings[each.index]), letters(each.title), each.id or None)
    ]


def _obvious(export: Export, homework_names: Sequence[str]) -> list[GradeColumn]:
    """The only column, if no other grades can be lost, or the only one named for the homework."""
    columns, names = export.grade_columns, set(filter(None, map(letters, homework_names)))
    related = [each for each in columns if any(name in letters(each.title) for name in names)]
    if len(columns) > 1:
        return related if all(letters(each.title) in names for each in related) else []
    in_use = any(re.search(r"\d", person.row.text(columns[0].index)) for person in export.people)
    return columns if related or not in_use or export.one_assignment else []


def _maximum(table: Table, column: GradeColumn) -> float:
    where = f"{table.path}: the maximum of {table.headings[column.index]!r}"
    try:
        maximum = parse_number(column.maximum or "0")
    except ValueError as error:
        raise InputError(f"{where}, {column.maximum!r}, {error}.") from error
    if not 0 < maximum < 1e9:
        raise InputError(
            f"{where} is missing or zero. Set the assignment to be graded and shown in points, "
            "export it again, and keep every row and heading of the export."
        )
    return maximum
