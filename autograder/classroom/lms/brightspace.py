"""Brightspace: `<user id>-<assignment id> - <name> - <date>`, a folder or a prefix of each file."""

import re
from collections.abc import Sequence

from autograder.classroom.lms.base import Lms
from autograder.classroom.model.gradebook_export import Export, GradeColumn, Person
from autograder.classroom.model.submission import FEEDBACK_FILE, Attempt, Piece
from autograder.classroom.sheets.csv_table import Table
from autograder.classroom.sheets.numbers_and_dates import time_or_none
from autograder.judge.submission.file_tree import Node

# "105 PM" is 1:05 PM.
_CLOCK = re.compile(r"(?<=\s)(\d{1,2})(\d\d)(?=(?:\s*[AP]M)?$)", re.IGNORECASE)


class Brightspace(Lms):
    name = "Brightspace"
    entry_name = re.compile(
        r"(?P<prefix>(?P<id>\d+)-(?P<assignment>\d+) - (?P<name>.+?) ?- "
        r"(?P<date>(?:(?! - ).)*\b\d{4}\b(?:(?! - ).)*))(?: - (?P<file>.+))?"
    )
    ids = "internal"
    export_name = "Brightspace grade export"
    takes_feedback_zip = True
    group_advice = "Brightspace doesn't name a group's members."
    over_maximum = "Brightspace lowers these to it, unless the grade item can exceed it"

    def own_entries(self, nodes: Sequence[Node]) -> list[Node]:
        found = super().own_entries(nodes)
        return found and found + [node for node in nodes if node.name == "index.html"]

    def read_entry(self, node: Node, entry: re.Match[str]) -> Piece:
        time = time_or_none(_CLOCK.sub(r"\1:\2", entry["date"]))
        attempt = Attempt(
            [node.named(entry["file"] or node.name)],
            time and time.replace(tzinfo=None),
            feedback_path=entry["prefix"] + (" - " if entry["file"] else "/") + FEEDBACK_FILE,
        )
        return Piece(entry["id"], entry["name"], attempt, entry["date"], entry["assignment"])

    def read_export(self, table: Table) -> Export | None:
        ids, end = table.columns("OrgDefinedId", "Username"), table.columns("End-of-Line Indicator")
        if not ids or not end:
            return None
        names, shared = table.columns("First Name", "Last Name"), ids + table.columns("Email")
        people = [
            Person(row, " ".join(row.texts(names)), "", [t.lstrip("#") for t in row.texts(shared)])
            for row in table.rows
            if row.texts(ids) and row.texts(end)
        ]
        graded = table.headings_like(r"(?i)(.*) Points Grade\s*(?:<.*?MaxPoints:([\d.,]+).*>)?")
        columns = [GradeColumn(index, match[1], match[2] or "") for index, match in graded.items()]
        return Export(people, columns, ids + end)
