"""Gradescope's "Export submissions": `submission_<id>/` folders, and a file that says whose."""

import base64
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import yaml

from autograder.classroom.lms.base import Attempt, Format, Piece, Submission, assemble, named_like
from autograder.classroom.values import parse_time
from autograder.errors import InputError
from autograder.judge.submission.file_tree import UNREADABLE, Node

_METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+")
_UNUSED_KEYS = {"results", "history"}


def _recognise(nodes: Sequence[Node]) -> list[Node]:
    metadata = [node for node in nodes if node.name == _METADATA]
    folders = named_like(_FOLDER)(nodes)
    return metadata + folders if metadata and folders else []


class _Submitter(NamedTuple):
    sid: str
    email: str = ""
    name: str = ""


def _read(nodes: Sequence[Node]) -> list[Submission]:
    folders = {node.name: node for node in nodes}
    records = _load(folders.pop(_METADATA))
    keys = sorted(folders.keys() | set(filter(_FOLDER.fullmatch, records)))
    groups = {key: _submitters(records.get(key)) for key in keys}
    # Students can type their own sid, so two may share one. Their e-mail then tells them apart.
    sid_uses = Counter(person.sid for person in set().union(*groups.values()))
    pieces, details = [], {}
    for key, people in groups.items():
        attempt = Attempt([folders.get(key) or Node(key, "folder")])
        with suppress(ValueError, LookupError, TypeError):
            attempt.time = parse_time(records[key]["created_at"])
        if key not in folders:
            attempt.doubt = f"The export has no folder {key}. Export it again."
        elif not people:
            attempt.doubt = f"{_METADATA} doesn't say whose {key} is. Export it again."
        names = ", ".join(person.name or person.email or person.sid for person in people)
        notes = (f"Submitted as a group: {names}.",) if len(people) > 1 else ()
        for sid, email, name in people or [_Submitter(key)]:
            id = (sid if sid_uses[sid] <= 1 else "") or email or f"{name or sid} {key}"
            pieces.append(Piece(id, name, attempt, assignment=key))
            details[id] = (email,) if email else (), notes
    submissions = assemble(pieces)
    for submission in submissions:
        submission.aliases, submission.notes = details[submission.id]
    return submissions


def _submitters(record: Any) -> list[_Submitter]:
    listed = record.get("submitters") if isinstance(record, dict) else None
    people = [
        _Submitter(*(str(person.get(key, "")) for key in _Submitter._fields))
        for person in (listed if isinstance(listed, list) else [])
        if isinstance(person, dict)
    ]
    return list(filter(any, people))


def _load(node: Node) -> dict[str, Any]:
    try:
        with node.open() as stream:
            events = yaml.parse(stream, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            root = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
            records = root and _value(root, events, {})
    except (yaml.YAMLError, *UNREADABLE) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"Can't read {_METADATA}: {cause}. Export it again.") from error
    if not isinstance(records, dict):
        raise InputError(f"{_METADATA} lists no submissions. Export it again.")
    return records


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    """Builds a value from the parser's events, with every scalar as text.

    `yaml.safe_load` would hold every past result of a whole class in memory at once, and would
    read the student id 0042 as the octal number 34.
    """

    def members() -> Iterator[Any]:
        while not isinstance(member := next(events), yaml.CollectionEndEvent):
            yield _value(member, events, anchors)

    value: Any
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor or "", "")
    if isinstance(event, yaml.SequenceStartEvent):
        value = list(members())
    elif isinstance(event, yaml.MappingStartEvent):
        items = list(members())
        keys = [str(key).lstrip(":").lower() for key in items[::2]]  # Ruby's symbols.
        pairs = zip(keys, items[1::2], strict=True)
        value = {key: item for key, item in pairs if key not in _UNUSED_KEYS}
    elif event.tag and event.tag.endswith("binary"):
        value = base64.b64decode(event.value).decode(errors="replace")
    else:
        is_null = not event.style and event.value.lower() in ("~", "null")
        value = "" if is_null else event.value.strip()
    if event.anchor:
        anchors[event.anchor] = value
    return value


FORMAT = Format("Gradescope", _recognise, _read)
