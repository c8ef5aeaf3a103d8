"""No LMS: one file or folder a student, whose name is the id."""

import re
from collections.abc import Sequence

from autograder.classroom.lms.base import Attempt, Format, Piece, Submission, assemble
from autograder.judge.submission.file_tree import Node

_SUFFIX = re.compile(r"(?<=.)(?:\.(?:py|ipynb|tar))?\.\w+$", re.IGNORECASE)


def _read(nodes: Sequence[Node]) -> list[Submission]:
    return assemble(Piece(student_id(node), "", Attempt([node])) for node in nodes)


def student_id(node: Node) -> str:
    return node.name if node.kind == "folder" else _SUFFIX.sub("", node.name)


FORMAT = Format("plain", list, _read)
