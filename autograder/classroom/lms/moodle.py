"""Moodle: `<name>_<participant>_assignsubmission_file`, a folder or a prefix of each file."""

import re
from dataclasses import replace

from autograder.classroom.lms.base import Lms
from autograder.classroom.model.gradebook_export import Export, GradeColumn, Match, Person
from autograder.classroom.model.submission import FEEDBACK_FILE, Attempt, Piece, Submission
from autograder.classroom.sheets.csv_table import Table, letters
from autograder.classroom.sheets.numbers_and_dates import time_or_none
from autograder.judge.submission.file_tree import Node


class Moodle(Lms):
    name = "Moodle"
    # The default group has no number.
    entry_name = re.compile(
        r"(?P<prefix>(?P<name>.+?)_(?:(?P<id>\d*)_)?assignsubmission_(?P<plugin>[a-z]+))"
        r"(?:_(?P<file>.*))?"
    )
    ids = "internal"
    export_name = "Moodle grading worksheet"
    times_in_export = takes_feedback_zip = True
    group_advice = "Moodle names a group's members only in the grading worksheet's Group column."
    import_advice = (
        "Before a second import, export Moodle's worksheet again and grade with that. Moodle "
        "skips a grade that has changed since the worksheet was made."
    )
    skips_over_maximum = True
    over_maximum = "Moodle would skip these, so the file has the maximum. Add the rest by hand"

    def read_entry(self, node: Node, entry: re.Match[str]) -> Piece:
        attempt = Attempt(typed_text=entry["plugin"] == "onlinetext")
        if entry["plugin"] == "file" and entry["file"]:
            attempt.nodes = [node.named(entry["file"])]
            attempt.feedback_path = f"{entry['prefix']}_{FEEDBACK_FILE}"
        elif entry["plugin"] == "file":
            attempt.nodes = [node]
            attempt.feedback_path = f"{node.name}/{FEEDBACK_FILE}"
        return Piece(entry["id"] or entry["name"], entry["name"], attempt)

    def read_export(self, table: Table) -> Export | None:
        identifier, grade = table.column("Identifier"), table.column("Grade")
        name, maximum = table.column("Full name"), table.column("Maximum grade")
        if identifier is None or grade is None:
            # Translated headings keep their order: the grade is just before its maximum.
            identifier, name, maximum = 0, 1, _translated_maximum(table)
            if maximum is None:
                return None
            grade = maximum - 1
        shared = table.columns("ID number", "Username", "Email address")
        group, status = table.column("Group"), table.column("Status")
        people = [
            Person(
                row,
                row.text(name),
                match[1],
                row.texts(shared) or [text.strip() for text in row.cells[:6] if "@" in text],
                row.text(group),
                draft=row.text(status).lower().startswith("draft"),
                has_submitted=row.text(status).lower().startswith(("draft", "submitted")),
            )
            for row in table.rows
            if (match := re.fullmatch(r"\D*(\d+)", row.text(identifier)))
        ]
        most = people[0].row.text(maximum) if people else ""
        column = GradeColumn(grade, table.headings[grade], most)
        return Export(people, [column], list(range(len(table.headings))), one_assignment=True)

    def match(self, submission: Submission, export: Export) -> Match:
        """A group's folder has the group's number, which may be some participant's number too."""
        name = letters(submission.name)
        if members := export.by_group.get(name):
            return Match(members, "group")
        match = super().match(submission, export)
        for person in match.people:
            anonymous = name + person.own_id in map(letters, person.row.cells)
            if not anonymous and not person.is_named_in(name):
                match.review_reason = person.under_another_name()
        return match

    def complete(self, attempt: Attempt, match: Match, sender: Match, table: Table) -> Attempt:
        """Only the worksheet has the times, and tells a group from a person."""
        if not match.certain:
            # Moodle might give the feedback to the participant with that number.
            attempt = replace(attempt, feedback_path="")
        if not sender.certain:
            return attempt
        row = sender.certain[0].row
        late = re.search(r"\blate\b", row.text(table.column("Status")), re.IGNORECASE)
        time = time_or_none(row.text(table.column("Last modified (submission)")))
        return replace(attempt, time=time, marked_late=True if late else None)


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
