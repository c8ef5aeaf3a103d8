"""Moodle: `<name>_<participant>_assignsubmission_file`, a folder or a prefix of each file."""

import re
from collections.abc import Sequence

from autograder.classroom.lms.base import (
    FEEDBACK_FILE,
    Attempt,
    Format,
    Piece,
    Submission,
    assemble,
    fields,
    named_like,
)
from autograder.judge.submission.file_tree import Node

# The default group has no number.
_ENTRY = re.compile(
    r"(?P<prefix>(?P<name>.+?)_(?:(?P<id>\d*)_)?assignsubmission_(?P<plugin>[a-z]+))"
    r"(?:_(?P<file>.*))?"
)


def _read(nodes: Sequence[Node]) -> list[Submission]:
    return assemble(map(_piece, nodes))


def _piece(node: Node) -> Piece:
    entry = fields(_ENTRY, node)
    attempt = Attempt()
    if entry["plugin"] == "file" and entry["file"]:
        attempt.nodes = [node.named(entry["file"])]
        attempt.feedback_path = f"{entry['prefix']}_{FEEDBACK_FILE}"
    elif entry["plugin"] == "file":
        attempt.nodes = [node]
        attempt.feedback_path = f"{node.name}/{FEEDBACK_FILE}"
    return Piece(entry["id"] or entry["name"], entry["name"], attempt)


FORMAT = Format(
    "Moodle",
    named_like(_ENTRY),
    _read,
    internal_ids=True,
    takes_zip=True,
    advice="Moodle doesn't name a group's members. They come from the Group column of the "
    "grading worksheet, or from `same_as` in the adjustments.",
)
