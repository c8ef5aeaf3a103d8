"""Canvas: flat, `<name>[_LATE]_<user id>_<file id>_<file name>`, the current attempt only."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence

from autograder.classroom.lms.base import Lms
from autograder.classroom.model.gradebook_export import Export, GradeColumn, Match, Person
from autograder.classroom.model.submission import Attempt, Piece, Submission, assemble
from autograder.classroom.sheets.csv_table import Table, letters
from autograder.judge.submission.file_tree import Node

_RESUBMISSION_MARK = re.compile(r"-(?:\d+|[0-9a-f]{8}-[0-9a-f-]{27})(?=\.)")
# A real file id is long and has no leading zero, which keeps out `hw_3_2_ada.py` and dates.
_ENTRY = r"""(?: (?P<anonymous_late>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]{5})
               | (?P<name>(?:(?!_\d+_\d+_)[^\sA-Z])*?NUMBER)
                 (?P<late>_LATE|_late)?_(?P<user>[1-9]\d*)
             )_(?:(?P<file_id>[1-9]\d{2,})_(?P<file>.+)|(?:text|link)\.html)"""
# A group's name may end in a number, and a file's may start with one. So `a_12_502_90002_b.py` is
# from user 12 by the first of these patterns, and from user 502 by the second.
_READINGS = [re.compile(_ENTRY.replace("NUMBER", n), re.VERBOSE) for n in (r"(?:_\d+)??", r"_\d+")]
# Canvas gives feedback the name of the student's own file, so it must be of the same type.
_FEEDBACK_TYPES = (".ipynb", ".py", ".zip", ".md", ".txt", ".html", ".tar.gz", ".tgz", ".tar")


class Canvas(Lms):
    name = "Canvas"
    entry_name = _READINGS[0]
    ids = "internal"
    export_name = "Canvas gradebook"
    takes_feedback_zip = True
    group_advice = "Canvas names only one member of a group."
    import_advice = (
        "In Canvas, the assignment must show its grade as points. A complete/incomplete column "
        "drops them without a word."
    )
    late_advice = (
        "If the Canvas course has a late policy too, it charges late work a second time. Turn off "
        "that policy, or the one in homework.yaml."
    )

    def read_download(self, nodes: Sequence[Node]) -> list[Submission]:
        entries = [(node, _readings(node.name)) for node in sorted(nodes, key=_feedback_rank)]
        clear = [each[0]["file_id"] for _, each in entries if len(each) == 1 and each[0]["file"]]
        digits = statistics.median(map(len, clear)) if clear else None
        pieces, possible_ids = [], {}
        for node, readings in entries:
            best, *others = sorted(readings, key=lambda entry: _oddness(entry, digits))
            pieces.append(piece := self.read_entry(node, best))
            possible_ids[piece.id] = tuple(entry["user"] for entry in others)
        submissions = assemble(pieces)
        for submission in submissions:
            submission.possible_ids = possible_ids[submission.id]
            for attempt in submission.attempts:
                if len(attempt.nodes) > 1:
                    attempt.nodes = _with_own_names(attempt.nodes)
        return submissions

    def read_entry(self, node: Node, entry: re.Match[str]) -> Piece:
        late = bool(entry["late"] or entry["anonymous_late"])
        attempt = Attempt(marked_late=late, typed_text=not entry["file"])
        if entry["file"]:
            attempt.nodes = [node.named(entry["file"])]
        if entry["file"] and (suffix := _feedback_type(node)):
            # In an upload, Canvas takes the first two numbers for the ids, even a group's.
            name = re.sub(r"_(?=\d)", "", entry["name"] or "")
            owner = name + node.name[len(entry["name"] or "") : entry.start("file")]
            attempt.feedback_path = f"{owner}feedback{suffix}"
        return Piece(entry["user"] or f"anon_{entry['anonymous']}", entry["name"] or "", attempt)

    def download_advice(self, submissions: Sequence[Submission]) -> str:
        return (
            "This assignment is graded anonymously. Canvas takes no import for it until its "
            "grades are posted, so enter the scores of grades.csv in SpeedGrader."
        ) * any(submission.id.startswith("anon_") for submission in submissions)

    def match(self, submission: Submission, export: Export) -> Match:
        """If the entry has two readings, the gradebook may show which is right."""
        likely = super().match(submission, export).people
        others = [p for id in submission.possible_ids for p in export.by_own_id.get(id, [])]
        if named := [each for each in likely + others if each.is_named_in(submission.name)]:
            return Match(named)
        # A number that was read as a group's may well be some stranger's id too.
        return Match(likely if re.search(r"_\d+$", submission.name) else likely + others)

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


def _readings(name: str) -> list[re.Match[str]]:
    entries = (pattern.fullmatch(name) for pattern in _READINGS)
    return list({entry["user"]: entry for entry in entries if entry}.values())


def _oddness(entry: re.Match[str], usual_digits: float | None) -> tuple[bool, float, bool]:
    """Groups are numbered from 1, and the file ids of one class are about equally long."""
    digits = len(entry["file_id"] or "")
    unusual = abs(digits - usual_digits) if digits and usual_digits else 0
    return entry["file"] in ("text.html", "link.html"), unusual, len(entry["user"] or "") < 3


def _feedback_type(node: Node) -> str:
    return next((suffix for suffix in _FEEDBACK_TYPES if node.name.lower().endswith(suffix)), "")


def _feedback_rank(node: Node) -> int:
    """The feedback goes back under the name of an attempt's first file."""
    return (*_FEEDBACK_TYPES, "").index(_feedback_type(node))
