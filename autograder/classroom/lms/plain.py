"""No LMS: one file or folder for each student, whose name is the id."""

import re

from autograder.classroom.lms.base import Lms
from autograder.classroom.model.submission import Attempt, Piece
from autograder.judge.submission.file_tree import Node

_SUFFIX = re.compile(r"(?<=.)(?:\.(?:py|ipynb|tar))?\.\w+$", re.IGNORECASE)


class Plain(Lms):
    name = "plain"
    entry_name = re.compile(r".+", re.DOTALL)
    ids = "any"

    def read_entry(self, node: Node, entry: re.Match[str]) -> Piece:
        id = node.name if node.kind == "folder" else _SUFFIX.sub("", node.name)
        return Piece(id, "", Attempt([node]))
