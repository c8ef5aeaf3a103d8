"""Blackboard: flat, `<assignment>_<user name>_attempt_<time>_<file name>`, with receipts."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from autograder.classroom.lms.base import (
    Attempt,
    Format,
    Piece,
    Submission,
    assemble,
    fields,
    named_like,
)
from autograder.classroom.tables import decode
from autograder.judge.submission.file_tree import UNREADABLE, Node, clean_name
from autograder.judge.submission.unpack import MAX_DATA_BYTES

# The word "attempt" and the receipts' labels are translated, so none of them is spelled out.
_ENTRY = re.compile(
    r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_SENDER = re.compile(r"[^:]+:\s*(?P<name>.*?)(?: \((?P<user>[^()]+)\))?\s*")
_LISTED_FILE = re.compile(r"^\t[^:\n]+: (.+)\n\t[^:\n]+: (.+)$", re.MULTILINE)


@dataclass(slots=True)
class _Receipt:
    name: str = ""
    user: str = ""
    original_names: dict[str, str] = field(default_factory=dict)  # By the name in the zip.


def _read(nodes: Sequence[Node]) -> list[Submission]:
    # A "head" is the assignment and the user name, both of which may hold underscores.
    files: defaultdict[tuple[str, str], list[Node]] = defaultdict(list)
    receipts: defaultdict[tuple[str, str], _Receipt] = defaultdict(_Receipt)
    for node in nodes:
        entry = fields(_ENTRY, node)
        key = entry["head"], entry["time"]
        if entry["file"]:
            files[key].append(node)
        else:
            receipts[key] = _receipt(node)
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
        attempt = _attempt(files[head, time], receipts[head, time], time)
        pieces.append(Piece(sender.user, sender.name, attempt, time, assignment=head))
    return assemble(pieces)


def _receipt(node: Node) -> _Receipt:
    with suppress(*UNREADABLE):  # The entries' names say enough without it.
        first_line, *lines = decode(node.read(MAX_DATA_BYTES)).text.splitlines()
        if sender := _SENDER.fullmatch(first_line):
            # The list of files is the last section. Above it is whatever the student typed.
            start = max((n for n, line in enumerate(lines) if line[:1].strip()), default=0)
            listed = _LISTED_FILE.findall("\n".join(lines[start:]))
            names = {clean_name(stored): original for original, stored in listed}
            return _Receipt(sender["name"], sender["user"] or sender["name"], names)
    return _Receipt()


def _title(heads: set[str], senders: dict[str, _Receipt]) -> str:
    """What precedes the user name in a head that has no receipt; empty if there's no telling."""
    titles = {head.removesuffix(sender.user) for head, sender in senders.items()}
    shared = os.path.commonprefix(list(titles or heads))  # noqa: RUF071 (they are not paths)
    if not titles and len(heads) == 1 and shared.count("_") > 1:
        return ""
    return shared[: shared.rfind("_") + 1]


def _attempt(nodes: list[Node], receipt: _Receipt, time: str) -> Attempt:
    attempt = Attempt(
        [
            node.named(receipt.original_names.get(node.name) or fields(_ENTRY, node)["file"])
            for node in nodes
        ]
    )
    with suppress(ValueError):
        attempt.time = datetime.strptime(time, "%Y-%m-%d-%H-%M-%S")
    if len(nodes) < len(receipt.original_names):
        attempt.doubt = "The receipt lists a file that isn't in the download. Download it again."
    return attempt


FORMAT = Format(
    "Blackboard",
    named_like(_ENTRY),
    _read,
    advice="Blackboard doesn't name a group's members. Add any with `same_as` in the adjustments.",
)
