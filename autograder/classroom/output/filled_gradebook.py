"""Fills in the TA's own gradebook export, for the LMS to import."""

import re
from collections.abc import Mapping
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

from autograder.classroom.intake.gradebook import Gradebook
from autograder.classroom.model.gradebook_export import Person
from autograder.classroom.run.outcome import RunOutcome


def points_earned(book: Gradebook, run: RunOutcome) -> dict[Person, Decimal]:
    """Each graded person's score, scaled to the column's maximum."""
    points = {
        person: f"{student.score / (student.max_score or 1) * book.maximum:.8f}"
        for entry, student in run.pairs()
        if student.score is not None
        for person in entry.match.certain
    }
    return {p: Decimal(text).quantize(Decimal("0.01"), ROUND_HALF_UP) for p, text in points.items()}


def points_entered(book: Gradebook, run: RunOutcome) -> dict[Person, Decimal]:
    points = points_earned(book, run) | dict.fromkeys(run.zeroed or [], Decimal("0.00"))
    most = Decimal(f"{book.maximum:.8f}").quantize(Decimal("0.01"), ROUND_DOWN)
    return {p: min(n, most) if book.lms.skips_over_maximum else n for p, n in points.items()}


def filled(book: Gradebook, points: Mapping[Person, Decimal]) -> bytes:
    """The file to import.

    It leaves out other people and other assignments. Importing those would put back the
    grades of the day of the export, over any that have been entered since.
    """
    mark = _decimal_mark(book)
    rows = [row.cells for row in (book.table.header, *book.export.kept_rows)]
    for person in book.export.people:
        if person in points and not book.is_excused(person):
            cells = person.row.cells.copy()
            cells[book.column.index] = str(points[person]).replace(".", mark)
            rows.append(cells)
    columns = sorted({*book.export.kept_columns, book.column.index})
    return book.table.dialect.write([cells[n] for n in columns] for cells in rows)


def _decimal_mark(book: Gradebook) -> str:
    columns = book.export.grade_columns
    numbers = [column.maximum for column in columns]
    numbers += [row.text(column.index) for column in columns for row in book.table.rows]
    for number in numbers:
        if match := re.fullmatch(r"\d+([.,])(?:\d\d?|\d{4,})", number):
            return match[1]
    return "," if book.table.dialect.delimiter == ";" else "."
