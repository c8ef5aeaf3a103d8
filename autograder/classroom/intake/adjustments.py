"""Reads a TA's CSV of extensions, marks, comments and answers to "needs a human"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import time
from functools import partial
from pathlib import Path
from typing import Any

from autograder.classroom.model.adjustment import Adjustment, Extension, Mark, Origin
from autograder.classroom.sheets.csv_table import CsvRow, Table, letters, read_table
from autograder.classroom.sheets.numbers_and_dates import (
    parse_duration,
    parse_number,
    parse_signed,
    parse_time,
)
from autograder.judge.suite.model import Suite, total

Parsers = dict[str, Callable[[str], Any]]
# Our own files put it in front of text that a spreadsheet would run as a formula.
_APOSTROPHE = re.compile(r"(?:^|(?<=[;\t\r\n]))'(?=[ \"]*[=+\-@])")


@dataclass(slots=True)
class Sheet:
    """One adjustments file."""

    name: str
    rows: list[Adjustment]
    cells: list[dict[str, str]]  # Each row as it was typed, for the report to save again.
    drops_all: bool  # It is only the heading `id`.


def _extension(text: str) -> Extension:
    if text.lower() in ("waive", "waived"):
        return "waive"
    if re.fullmatch(r"\+?\d{1,3}([.,]\d*)?", text):
        raise ValueError(f"has no unit. Write {text} days or {text} hours, or the new due date")
    length = parse_duration(text)
    return parse_time(text, default_clock=time.max) if length is None else length


def _attempt(text: str) -> int:
    number = parse_number(text)
    if number < 1 or not number.is_integer():
        raise ValueError("isn't an attempt's number. Write 1 for the first")
    return int(number)


def _points(most: float, text: str) -> float:
    if text[0] in "+＋-−–":
        raise ValueError("has a sign. To add or take off points, use the `add` column")
    if (points := parse_number(text)) > most:
        raise ValueError(f"is above the maximum. Give it out of {most:g}, or a bonus in `add`")
    return points


def _add(most: float, text: str) -> float:
    if abs(points := parse_signed(text)) > most:
        raise ValueError(f"is more than the whole homework's {most:g} points. Check it")
    return points


def _fixed_columns(most: float) -> Parsers:
    return {
        "id": str,
        "extension": _extension,
        "due": _extension,
        "submitted": parse_time,
        "score": partial(_points, most),
        "add": partial(_add, most),
        "attempt": _attempt,
        **dict.fromkeys(
            ("comment", "file", "gradebook_id", "same_as", "note", "name", "work"), str
        ),
    }


_PLURALS = {"comments": "comment", "notes": "note"}


def question_points(suite: Suite) -> dict[str, float]:
    tested = {
        question: total(r.points for t in suite.tasks if t.question == question for r in t.rows)
        for question in suite.questions
    }
    return tested | suite.written


def column_of(question: str) -> str:
    """Its own name, unless another column has that."""
    taken = letters(question) in map(letters, (*_fixed_columns(0), *_PLURALS))
    return f"{question}_mark" if taken else question


def read_adjustments(path: Path, suite: Suite, name: str = "") -> Sheet:
    parsers, points = _fixed_columns(suite.full_marks), question_points(suite)
    for question, most in points.items():
        parsers[column_of(question)] = partial(_points, most)
    choices = ", ".join(parsers)
    parsers |= {f"{question}_comment": str for question in points}
    parsers |= {f"{question}_answer": str.lower for question in suite.written}
    table = read_table(
        path,
        lambda table: table.column("id") is not None,
        f"has no `id` column. Begin it with a row of headings from: {choices}.",
    )
    columns = _columns(table, parsers, choices)
    sheet = Sheet(name or path.name, [], [], not table.rows and len(columns) == 1)
    for row in table.rows:
        cells = {c: _APOSTROPHE.sub("", row.text(n)) for c, n in columns.items() if row.text(n)}
        values = {c: _value(table, row, c, text, parsers) for c, text in cells.items()}
        _refuse_split_numbers(table, row, columns, values)
        where, work = f"{path}, line {row.line}", values.pop("work", None)
        origin = Origin(where, sheet.name, values.pop("note", None), work and work.lower())
        sheet.rows.append(_adjustment(origin, values, suite))
        sheet.cells.append(cells)
    return sheet


def _columns(table: Table, parsers: Parsers, choices: str) -> dict[str, int]:
    known = {letters(name): name for name in parsers} | _PLURALS
    columns: dict[str, int] = {}
    for index, heading in enumerate(table.headings):
        name = known.get(letters(heading))
        if not name and (heading or any(row.text(index) for row in table.rows)):
            raise table.error(table.header, f"the column {heading!r} is unknown. Use {choices}.")
        if name in columns:
            raise table.error(table.header, f"two columns are named {heading!r}. Keep one.")
        if name:
            columns[name] = index
    return columns


def _value(table: Table, row: CsvRow, column: str, text: str, parsers: Parsers) -> Any:
    try:
        return parsers[column](text)
    except ValueError as error:
        raise table.error(row, f"the {column} {text!r} {error}.") from error


def _adjustment(origin: Origin, values: dict[str, Any], suite: Suite) -> Adjustment:
    adjustment = Adjustment(origin, values.pop("id", ""))
    if not adjustment.id:
        raise adjustment.error("the id is missing. Add it, or remove the row.")
    if "due" in values:
        if "extension" in values:
            raise adjustment.error("there is both an extension and a due date. Keep one.")
        values["extension"] = values.pop("due")
    values.pop("name", None)
    for question in (*suite.questions, *suite.written):
        columns = (column_of(question), f"{question}_comment", f"{question}_answer")
        score, comment, answer = (values.pop(column, None) for column in columns)
        if score is not None or comment:
            adjustment.marks.append(Mark(question, score, comment, answer, origin))
    for column, value in values.items():
        adjustment.set(column, value, origin)
    return adjustment


def _refuse_split_numbers(
    table: Table, row: CsvRow, columns: dict[str, int], values: dict[str, Any]
) -> None:
    """An unquoted 87,5 would be a score of 87 and a comment of "5"."""
    points = [n for column, n in columns.items() if isinstance(values.get(column), float)]
    numeric = {*points, *table.columns("id", "attempt", "gradebook_id", "same_as")}
    for n in points if table.dialect.delimiter == "," else []:
        whole, rest = row.text(n), row.text(n + 1)
        if whole.lstrip("+-−–").isdigit() and rest.isdigit() and n + 1 not in numeric:
            problem = f"the {table.headings[n]} may be {whole},{rest}. Write it as {whole}.{rest}."
            raise table.error(row, problem)
