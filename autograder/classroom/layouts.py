"""Where each LMS's gradebook export keeps its people and its grades."""

import re
from dataclasses import dataclass, field

from autograder.classroom.tables import Row, Table, letters


@dataclass(slots=True, eq=False)
class Person:
    row: Row
    name: str
    own_id: str  # The one in this LMS's downloads, if the export has it.
    shared_ids: list[str]  # Those that other systems know too: student number, login, e-mail.
    group: str = ""
    submitted: str = ""
    marked_late: bool = False
    draft: bool = False

    @property
    def ids(self) -> list[str]:
        return [each for each in (self.own_id, *self.shared_ids) if each]

    def __str__(self) -> str:
        first_id = "".join(self.ids[:1])
        return f"{self.name} ({first_id})" if self.name else first_id


@dataclass(slots=True)
class GradeColumn:
    index: int
    title: str
    maximum: str  # As written; empty if the export doesn't say.
    id: str = ""


@dataclass(slots=True)
class Layout:
    lms: str
    people: list[Person]
    grade_columns: list[GradeColumn]
    kept_columns: list[int]  # What an import needs besides the grade.
    kept_rows: list[Row] = field(default_factory=list)


def recognise(table: Table) -> Layout | None:
    return _canvas(table) or _brightspace(table) or _blackboard(table) or _moodle(table)


def _texts(row: Row, columns: list[int]) -> list[str]:
    return [text for text in map(row.text, columns) if text]


def _name_columns(table: Table) -> list[int]:
    return table.columns("First Name") + table.columns("Last Name")


def _canvas(table: Table) -> Layout | None:
    names = table.columns("Student", "Student Name") or _name_columns(table)
    own_id = table.column("ID")
    if not names or own_id is None:
        return None
    shared = table.columns("SIS User ID", "SIS Login ID", "Integration ID")
    people = [
        Person(row, " ".join(_texts(row, names)), row.text(own_id), _texts(row, shared))
        for row in table.rows
        if row.text(own_id)
    ]
    preamble = [row for row in table.rows if not row.text(own_id)]
    points = [row for row in preamble if "pointspossible" in letters("".join(row.cells))][:1]
    columns = [
        GradeColumn(index, match[1], points[0].text(index) if points else "", match[2])
        for index, heading in enumerate(table.headings)
        if (match := re.fullmatch(r"(.*?)\s*\((\d+)\)", heading, re.DOTALL))
    ]
    kept = [*names, own_id, *shared, *table.columns("Root Account", "Section")]
    return Layout("Canvas", people, columns, kept, points)


def _brightspace(table: Table) -> Layout | None:
    ids = table.columns("OrgDefinedId", "Username")
    end = table.columns("End-of-Line Indicator")
    if not ids or not end:
        return None
    names, shared = _name_columns(table), ids + table.columns("Email")
    people = [
        Person(row, " ".join(_texts(row, names)), "", [t.lstrip("#") for t in _texts(row, shared)])
        for row in table.rows
        if _texts(row, ids) and _texts(row, end)
    ]
    heading_form = re.compile(r"(.*) Points Grade\s*(?:<.*?MaxPoints:([\d.,]+).*>)?", re.IGNORECASE)
    columns = [
        GradeColumn(index, match[1], match[2] or "")
        for index, heading in enumerate(table.headings)
        if (match := heading_form.fullmatch(heading))
    ]
    return Layout("Brightspace", people, columns, ids + end)


def _blackboard(table: Table) -> Layout | None:
    heading_form = re.compile(r"(.*?)\s*(?:\[([^\[\]]*)\])?\s*\|(\d+)")
    # A percentage or a letter column would take our points for something else.
    points_form = re.compile(
        r"[^:]*:\s*(\d[\d.,]*)\s*(?!percent|letter|complete|text)(?:[^\W\d].*)?"
    )
    graded = {n: m for n, text in enumerate(table.headings) if (m := heading_form.fullmatch(text))}
    if not graded:
        return None
    user, names, number = (
        table.column("Username"),
        _name_columns(table),
        table.columns("Student ID"),
    )
    if user is None:
        if min(graded) < 4:
            return None
        user, names, number = 2, [1, 0], [3]  # The headings are translated, but keep their order.
    people = [
        Person(row, " ".join(_texts(row, names)), row.text(user), _texts(row, [user, *number]))
        for row in table.rows
        if row.text(user)
    ]
    columns = []
    for index, match in graded.items():
        details = (match[2] or "").lower()
        if "up to" not in details:  # A calculated total.
            points = points_form.fullmatch(details)
            columns.append(GradeColumn(index, match[1], points[1] if points else "", match[3]))
    return Layout("Blackboard", people, columns, [user, *names, *number])


def _moodle(table: Table) -> Layout | None:
    identifier, grade = table.column("Identifier"), table.column("Grade")
    name, maximum = table.column("Full name"), table.column("Maximum grade")
    if identifier is None or grade is None:
        # The headings are translated, but keep their order: the grade is just before its maximum.
        identifier, name, maximum = 0, 1, _translated_maximum(table)
        if maximum is None:
            return None
        grade = maximum - 1
    shared = table.columns("ID number", "Username", "Email address")
    group, status = table.column("Group"), table.column("Status")
    submitted = table.column("Last modified (submission)")
    people = [
        Person(
            row,
            row.text(name),
            match[1],
            _texts(row, shared) or [text.strip() for text in row.cells[:6] if "@" in text],
            row.text(group),
            row.text(submitted),
            bool(re.search(r"\blate\b", row.text(status), re.IGNORECASE)),
            row.text(status).lower().startswith("draft"),
        )
        for row in table.rows
        if (match := re.fullmatch(r"\D*(\d+)", row.text(identifier)))
    ]
    most = people[0].row.text(maximum) if people else ""
    column = GradeColumn(grade, table.headings[grade], most)
    return Layout("Moodle", people, [column], list(range(len(table.headings))))


def _translated_maximum(table: Table) -> int | None:
    """The last column that holds one number throughout, under rows such as "Teilnehmer/in31"."""
    participant = re.compile(r"\D+\d+")
    first_cells = [row.text(0) for row in table.rows]
    if (
        not first_cells
        or not all(map(participant.fullmatch, first_cells))
        or len({cell.rstrip("0123456789") for cell in first_cells}) > 1
        or participant.fullmatch(table.header.text(0))
        or not any(heading.endswith(")") for heading in table.headings)  # "Last modified (grade)"
    ):
        return None
    for column in reversed(range(3, len(table.headings) - 1)):
        values = {row.text(column) for row in table.rows}
        if len(values) == 1 and re.fullmatch(r"\d+([.,]\d+)?", values.pop()):
            return column
    return None
