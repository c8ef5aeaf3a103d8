"""Canvas: flat, `<name>[_LATE]_<user id>_<file id>_<file name>`, the current attempt only."""

import re
from collections import Counter
from collections.abc import Sequence

from autograder.classroom.lms.base import Lms
from autograder.classroom.model.gradebook_export import Export, GradeColumn, Person
from autograder.classroom.model.submission import FEEDBACK_FILE, Attempt, Piece, Submission
from autograder.classroom.sheets.csv_table import Table, letters
from autograder.judge.submission.file_tree import Node

_RESUBMISSION_MARK = re.compile(r"-(?:\d+|[0-9a-f]{8}-[0-9a-f-]{27})(?=\.)")


class Canvas(Lms):
    name = "Canvas"
    # A real file id is long and has no leading zero, which keeps out `hw_3_2_ada.py` and dates.
    entry_name = re.compile(
        r"""(?P<owner>
              (?P<anonymous_late>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]{5})
            | (?P<name>(?:(?!_\d+_)[^\sA-Z])*?)(?P<late>_LATE|_late)?_(?P<user>[1-9]\d*)
            )_(?:(?P<file_id>[1-9]\d{2,})_(?P<file>.+)|(?:text|link)\.html)""",
        re.VERBOSE,
    )
    ids = "internal"
    export_name = "Canvas gradebook"
    takes_feedback_zip = True
    group_advice = "Canvas names only one member of a group."

    def read_download(self, nodes: Sequence[Node]) -> list[Submission]:
        submissions = super().read_download(nodes)
        for submission in submissions:
            for attempt in submission.attempts:
                if len(attempt.nodes) > 1:
                    attempt.nodes = _with_own_names(attempt.nodes)
        return submissions

    def read_entry(self, node: Node, entry: re.Match[str]) -> Piece:
        attempt = Attempt(marked_late=bool(entry["late"] or entry["anonymous_late"]))
        if entry["file"]:
            attempt.nodes = [node.named(entry["file"])]
            attempt.feedback_path = f"{entry['owner']}_{entry['file_id']}_{FEEDBACK_FILE}"
        return Piece(entry["user"] or f"anon_{entry['anonymous']}", entry["name"] or "", attempt)

    def read_export(self, table: Table) -> Export | None:
        names = table.columns("Student", "Student Name") or table.columns("First Name", "Last Name")
        own_id = table.column("ID")
        if not names or own_id is None:
            return None
        shared = table.columns("SIS User ID", "SIS Login ID", "Integration ID")
        people = [
            Person(row, " ".join(row.texts(names)), row.text(own_id), row.texts(shared))
            for row in table.rows
            if row.text(own_id)
        ]
        preamble = [row for row in table.rows if not row.text(own_id)]
        points = [row for row in preamble if "pointspossible" in letters("".join(row.cells))][:1]
        columns = [
            GradeColumn(index, match[1], points[0].text(index) if points else "", match[2])
            for index, match in table.headings_like(r"(?s)(.*?)\s*\((\d+)\)").items()
        ]
        kept = [*names, own_id, *shared, *table.columns("Root Account", "Section")]
        return Export(people, columns, kept, points)


def _with_own_names(nodes: list[Node]) -> list[Node]:
    """Canvas renames a resubmitted helpers.py to helpers-1.py, which would break its import."""
    names = [_RESUBMISSION_MARK.sub("", node.name, count=1) for node in nodes]
    uses = Counter(names)
    return [
        node.named(name) if uses[name] == 1 else node
        for node, name in zip(nodes, names, strict=True)
    ]
