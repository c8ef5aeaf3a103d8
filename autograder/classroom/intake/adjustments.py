"""Reads the TA's CSV of extensions, overrides, comments and answers to "needs a human"."""

import re
from dataclasses import dataclass, fields
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from autograder.classroom.sheets.csv_table import CsvRow, Table, letters, read_table
from autograder.classroom.sheets.numbers_and_dates import parse_duration, parse_number, parse_time
from autograder.errors import InputError

Extension = timedelta | datetime | Literal["waive"]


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


@dataclass(slots=True)
class Adjustment:
    """One row of the file. Each annotated field is a column, with the function that reads it."""

    where: str = ""  # The file and line, for messages.
    id: Annotated[str, str] = ""
    extension: Annotated[Extension | None, _extension] = None
    submitted: Annotated[datetime | None, parse_time] = None
    score: Annotated[float | None, parse_number] = None
    comment: Annotated[str | None, str] = None
    file: Annotated[str | None, str] = None
    attempt: Annotated[int | None, _attempt] = None
    gradebook_id: Annotated[str | None, str] = None
    same_as: Annotated[str | None, str] = None
    note: Annotated[str | None, str] = None  # Changing it makes the row apply to new work.

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.where}: {problem}")


_PARSERS = {
    field.name: get_args(field.type)[1] for field in fields(Adjustment) if get_args(field.type)
} | {"due": _extension}
_HEADINGS = {letters(name): name for name in (*_PARSERS, "name")}
_HEADINGS |= {"comments": "comment", "notes": "note"}


def read_adjustments(path: Path, max_score: float) -> list[Adjustment]:
    table = read_table(
        path,
        lambda table: table.column("id") is not None,
        f"has no `id` column. Begin it with a row of headings from: {', '.join(_PARSERS)}.",
    )
    columns = _columns(table)
    return [_adjustment(table, row, columns, max_score) for row in table.rows]


def _columns(table: Table) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, heading in enumerate(table.headings):
        name = _HEADINGS.get(letters(heading))
        if not name and (heading or any(row.text(index) for row in table.rows)):
            raise table.error(
                table.header,
                f"the column {heading!r} is unknown. Use {', '.join(_PARSERS)}, or name.",
            )
        if name in columns:
            raise table.error(table.header, f"two columns are named {heading!r}. Keep one.")
        if name in _PARSERS:
            columns[name] = index
    return columns


def _adjustment(table: Table, row: CsvRow, columns: dict[str, int], most: float) -> Adjustment:
    values: dict[str, Any] = {}
    for name, index in columns.items():
        if text := row.text(index):
            try:
                values[name] = _PARSERS[name](text)
            except ValueError as error:
                raise table.error(row, f"the {name} {text!r} {error}.") from error
    if "id" not in values:
        raise table.error(row, "the id is missing. Add it, or remove the row.")
    if "due" in values:
        if "extension" in values:
            raise table.error(row, "there is both an extension and a due date. Keep one.")
        values["extension"] = values.pop("due")
    if "score" in values and table.dialect.delimiter == ",":
        _refuse_split_number(table, row, columns["score"])
    if values.get("score", 0) > most:
        raise table.error(row, f"the score is above the maximum. Give it out of {most:g}.")
    return Adjustment(where=f"{table.path}, line {row.line}", **values)


def _refuse_split_number(table: Table, row: CsvRow, score: int) -> None:
    """An unquoted 87,5 would be a score of 87 and a comment of "5"."""
    whole, rest = row.text(score), row.text(score + 1)
    names_something = score + 1 in table.columns("id", "attempt", "gradebook_id", "same_as")
    if whole.isdigit() and rest.isdigit() and not names_something:
        raise table.error(row, f"the score may be {whole},{rest}. Write it as {whole}.{rest}.")
