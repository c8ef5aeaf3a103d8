"""Blackboard: flat, `<assignment>_<user name>_attempt_<time>_<file name>`, with receipts."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from autograder.classroom.lms.base import Lms
from autograder.classroom.model.gradebook_export import Export, GradeColumn, Person
from autograder.classroom.model.submission import Attempt, Piece, Submission, assemble
from autograder.classroom.sheets.csv_table import Table, decode
from autograder.judge.submission.file_tree import UNREADABLE, Node, clean_name
from autograder.judge.submission.unpack import MAX_DATA_BYTES

# The word "attempt" and the receipts' labels are translated, so none of them is spelled out.
_SENDER = re.compile(r"[^:]+:\s*(?P<name>.*?)(?: \((?P<user>[^()]+)\))?\s*")
_LISTED_FILE = re.compile(r"^\t[^:\n]+: (.+)\n\t[^:\n]+: (.+)$", re.MULTILINE)
# A percentage or a letter column would take our points for something else.
_POINTS = re.compile(r"[^:]*:\s*(\d[\d.,]*)\s*(?!percent|letter|complete|text)(?:[^\W\d].*)?")
_TYPED = re.compile(r"^Submission Field:\s*+(?!There is no student submission|Comments:)", re.M)
_MISSING_FILE = "The receipt lists a file that isn't in the download. Download it again."


@dataclass(slots=True)
class _Receipt:
    name: str = ""
    user: str = ""
    original_names: dict[str, str] = field(default_factory=dict)  # By the name in the zip.
    typed_text: bool = False  # Known only from an English receipt.


class Blackboard(Lms):
    name = "Blackboard"
    # The "head" is the assignment and the user name, both of which may hold underscores.
    entry_name = re.compile(
        r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
    )
    export_name = "Blackboard Grade Center download"
    group_advice = "Blackboard doesn't name a group's members."

    def read_download(self, nodes: Sequence[Node]) -> list[Submission]:
        files: defaultdict[tuple[str, str], list[tuple[Node, str]]] = defaultdict(list)
        receipts: defaultdict[tuple[str, str], _Receipt] = defaultdict(_Receipt)
        for node in nodes:
            if (entry := self.entry_name.fullmatch(node.name)) and entry["file"]:
                files[entry["head"], entry["time"]].append((node, entry["file"]))
            elif entry:
                receipts[entry["head"], entry["time"]] = _receipt(node)
        senders = {
            head: receipt
            for (head, _), receipt in receipts.items()
            if receipt.user and head.endswith(f"_{receipt.user}")
        }
        attempts = sorted(files.keys() | receipts.keys())
        title = _title({head for head, _ in attempts}, senders)
        pieces = []
        for head, time in attempts:
            sender = senders.get(head) or _Receipt(user=head.removeprefix(title))
            attempt = _attempt(files[head, time], receipts[head, time].original_names, time)
            attempt.typed_text = receipts[head, time].typed_text
            pieces.append(Piece(sender.user, sender.name, attempt, time, assignment=head))
        return assemble(pieces)

    def read_export(self, table: Table) -> Export | None:
        graded = table.headings_like(r"(.*?)\s*(?:\[([^\[\]]*)\])?\s*\|(\d+)")
        user, number = table.column("Username"), table.columns("Student ID")
        names = table.columns("First Name", "Last Name")
        if not graded or (user is None and min(graded) < 4):
            return None
        if user is None:
            user, names, number = 2, [1, 0], [3]  # Translated headings keep their order.
        people = [
            Person(row, " ".join(row.texts(names)), row.text(user), row.texts([user, *number]))
            for row in table.rows
            if row.text(user)
        ]
        columns = []
        for index, match in graded.items():
            details = (match[2] or "").lower()
            if "up to" not in details:  # A calculated total.
                points = _POINTS.fullmatch(details)
                columns.append(GradeColumn(index, match[1], points[1] if points else "", match[3]))
        return Export(people, columns, [user, *names, *number])


def _receipt(node: Node) -> _Receipt:
    with suppress(*UNREADABLE):  # The entries' names say enough without it.
        first_line, *lines = decode(node.read(MAX_DATA_BYTES))[0].splitlines()
        if sender := _SENDER.fullmatch(first_line):
            # The list of files is the last section. Above it is whatever the student typed.
            start = max((n for n, line in enumerate(lines) if line[:1].strip()), default=0)
            listed = _LISTED_FILE.findall("\n".join(lines[start:]))
            names = {clean_name(stored): original for original, stored in listed}
            typed = bool(_TYPED.search("\n".join(lines)))
            return _Receipt(sender["name"], sender["user"] or sender["name"], names, typed)
    return _Receipt()


def _title(heads: set[str], senders: dict[str, _Receipt]) -> str:
    """What precedes the user name in a head that has no receipt; empty if that is unknown."""
    titles = {head.removesuffix(sender.user) for head, sender in senders.items()}
    shared = os.path.commonprefix(list(titles or heads))  # noqa: RUF071 (they are not paths)
    if not titles and len(heads) == 1 and shared.count("_") > 1:
        return ""
    return shared[: shared.rfind("_") + 1]


def _attempt(files: list[tuple[Node, str]], original_names: dict[str, str], time: str) -> Attempt:
    attempt = Attempt([node.named(original_names.get(node.name, name)) for node, name in files])
    with suppress(ValueError):
        attempt.time = datetime.strptime(time, "%Y-%m-%d-%H-%M-%S")
    if len(files) < len(original_names):
        attempt.review_reason = _MISSING_FILE
    return attempt
