"""Brightspace: `<user id>-<assignment id> - <name> - <date>`, a folder or a prefix of each file."""

import re
from collections.abc import Sequence
from datetime import datetime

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
from autograder.classroom.values import parse_time
from autograder.judge.submission.file_tree import Node

_ENTRY = re.compile(
    r"(?P<prefix>(?P<id>\d+)-(?P<assignment>\d+) - (?P<name>.+?) - "
    r"(?P<date>(?:(?! - ).)*\b\d{4}\b(?:(?! - ).)*))(?: - (?P<file>.+))?"
)
# "105 PM" is 1:05 PM.
_CLOCK = re.compile(r"(?<=\s)(\d{1,2})(\d\d)(?=(?:\s*[AP]M)?$)", re.IGNORECASE)


def _recognise(nodes: Sequence[Node]) -> list[Node]:
    found = named_like(_ENTRY)(nodes)
    return found and found + [node for node in nodes if node.name == "index.html"]


def _read(nodes: Sequence[Node]) -> list[Submission]:
    return assemble(map(_piece, named_like(_ENTRY)(nodes)))


def _piece(node: Node) -> Piece:
    entry = fields(_ENTRY, node)
    attempt = Attempt(
        [node.named(entry["file"] or node.name)],
        _time(entry["date"]),
        feedback_path=entry["prefix"] + (" - " if entry["file"] else "/") + FEEDBACK_FILE,
    )
    return Piece(entry["id"], entry["name"], attempt, entry["date"], entry["assignment"])


def _time(date: str) -> datetime | None:
    try:
        return parse_time(_CLOCK.sub(r"\1:\2", date)).replace(tzinfo=None)
    except ValueError:
        return None


FORMAT = Format(
    "Brightspace",
    _recognise,
    _read,
    internal_ids=True,
    takes_zip=True,
    advice="Brightspace doesn't name a group's members. Add any with `same_as` in the adjustments.",
)
