"""Canvas: flat, `<name>[_LATE]_<user id>_<file id>_<file name>`, the current attempt only."""

import re
from collections import Counter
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

# A real file id is long and has no leading zero, which keeps out `hw_3_2_ada.py` and dates.
_ENTRY = re.compile(
    r"""(?P<owner>
          (?P<anonymous_late>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]{5})
        | (?P<name>(?:(?!_\d+_)[^\sA-Z])*?)(?P<late>_LATE|_late)?_(?P<user>[1-9]\d*)
        )_(?:(?P<file_id>[1-9]\d{2,})_(?P<file>.+)|(?:text|link)\.html)""",
    re.VERBOSE,
)
_RESUBMISSION_MARK = re.compile(r"-(?:\d+|[0-9a-f]{8}-[0-9a-f-]{27})(?=\.)")


def _read(nodes: Sequence[Node]) -> list[Submission]:
    submissions = assemble(map(_piece, nodes))
    for submission in submissions:
        for attempt in submission.attempts:
            if len(attempt.nodes) > 1:
                attempt.nodes = _with_own_names(attempt.nodes)
    return submissions


def _piece(node: Node) -> Piece:
    entry = fields(_ENTRY, node)
    attempt = Attempt(marked_late=bool(entry["late"] or entry["anonymous_late"]))
    if entry["file"]:
        attempt.nodes = [node.named(entry["file"])]
        attempt.feedback_path = f"{entry['owner']}_{entry['file_id']}_{FEEDBACK_FILE}"
    return Piece(entry["user"] or f"anon_{entry['anonymous']}", entry["name"] or "", attempt)


def _with_own_names(nodes: list[Node]) -> list[Node]:
    """Canvas renames a resubmitted helpers.py to helpers-1.py, which would break its import."""
    names = [_RESUBMISSION_MARK.sub("", node.name, count=1) for node in nodes]
    uses = Counter(names)
    return [
        node.named(name) if uses[name] == 1 else node
        for node, name in zip(nodes, names, strict=True)
    ]


FORMAT = Format(
    "Canvas",
    named_like(_ENTRY),
    _read,
    internal_ids=True,
    takes_zip=True,
    advice="Canvas names only one member of a group. Add any others with `same_as` in the "
    "adjustments.",
)
