"""Fills in the TA's own gradebook export."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from autograder.classroom.layouts import GradeColumn, Layout, Person, recognise
from autograder.classroom.tables import Table, letters, read_table
from autograder.classroom.values import parse_number
from autograder.errors import InputError

_EXPECTED = (
    "isn't a gradebook that can be filled in. Pass a Canvas, Blackboard or Brightspace grade "
    "export, or the assignment's grading worksheet from Moodle, with its headings unchanged."
)


@dataclass(slots=True)
class Gradebook:
    table: Table
    layout: Layout
    column: GradeColumn
    maximum: float

    @property
    def heading(self) -> str:
        return self.table.headings[self.column.index]

    def is_excused(self, person: Person) -> bool:
        return person.row.text(self.column.index).lower() in ("ex", "excused", "exempt")

    def would_change(self, person: Person, share: float) -> bool:
        """Whether the export already holds another grade for them."""
        try:
            return parse_number(person.row.text(self.column.index)) != float(self._points(share))
        except ValueError:
            return False

    def filled(self, shares: Mapping[Person, float]) -> bytes:
        """The file to import, given each person's share of the full marks.

        It leaves out other people and other assignments. Importing those would put back the
        grades of the day of the export, over any that have been entered since.
        """
        mark = self._decimal_mark()
        rows = [row.cells for row in (self.table.header, *self.layout.kept_rows)]
        for person in self.layout.people:
            if person in shares:
                cells = person.row.cells.copy()
                cells[self.column.index] = str(self._points(shares[person])).replace(".", mark)
                rows.append(cells)
        columns = sorted({*self.layout.kept_columns, self.column.index})
        return self.table.dialect.write([cells[n] for n in columns] for cells in rows)

    def _points(self, share: float) -> Decimal:
        return Decimal(f"{share * self.maximum:.8f}").quantize(Decimal("0.01"), ROUND_HALF_UP)

    def _decimal_mark(self) -> str:
        columns = self.layout.grade_columns
        numbers = [column.maximum for column in columns]
        numbers += [row.text(column.index) for column in columns for row in self.table.rows]
        for number in numbers:
            if match := re.fullmatch(r"\d+([.,])(?:\d\d?|\d{4,})", number):
                return match[1]
        return "," if self.table.dialect.delimiter == ";" else "."


def read_gradebook(path: Path, column: str | None, homework_names: Sequence[str]) -> Gradebook:
    table = read_table(path, lambda table: recognise(table) is not None, _EXPECTED)
    layout = recognise(table)
    assert layout
    if not layout.people:
        raise InputError(f"{path} lists no students. Export the gradebook again.")
    if not layout.grade_columns:
        raise InputError(
            f"{path} has no column of points. Create the assignment in {layout.lms}, "
            "and export its grades as points."
        )
    chosen = _named(table, layout, column) if column else _evident(layout, homework_names)
    if len(chosen) != 1:
        problem = (
            f"--column {column!r} doesn't name one column" if column else "The column is in doubt"
        )
        choices = ", ".join(repr(table.headings[each.index]) for each in layout.grade_columns)
        raise InputError(f"{problem} in {path}. Pass --column with one of: {choices}.")
    return Gradebook(table, layout, chosen[0], _maximum(table, chosen[0]))


def _named(table: Table, layout: Layout, name: str) -> list[GradeColumn]:
    columns = layout.grade_columns
    exact = [each for each in columns if table.headings[each.index] == name.strip()]
    return exact or [
        each
        for each in columns
        if letters(name)
        in (letters(table.headings[each.index]), letters(each.title), each.id or None)
    ]


def _evident(layout: Layout, homework_names: Sequence[str]) -> list[GradeColumn]:
    """The only column, if no other grades can be lost, or the only one named for the homework."""
    columns, names = layout.grade_columns, set(filter(None, map(letters, homework_names)))
    related = [each for each in columns if any(name in letters(each.title) for name in names)]
    if len(columns) > 1:
        return related if all(letters(each.title) in names for each in related) else []
    in_use = any(re.search(r"\d", person.row.text(columns[0].index)) for person in layout.people)
    return columns if related or not in_use or layout.lms == "Moodle" else []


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
