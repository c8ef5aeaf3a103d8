"""Gradescope's "Export submissions": `submission_<id>/` folders, and a file that says whose."""

import base64
import re
from collections import Counter
from collections.abc import Sequence
from typing import IO, Any, NamedTuple

import yaml

from autograder.classroom.lms.base import Lms
from autograder.classroom.model.submission import Attempt, Piece, Submission, assemble
from autograder.classroom.sheets.numbers_and_dates import time_or_none
from autograder.errors import InputError
from autograder.judge.submission.file_tree import UNREADABLE, Node

_METADATA = "submission_metadata.yml"


class _Submitter(NamedTuple):
    sid: str
    email: str = ""
    name: str = ""


class Gradescope(Lms):
    name = "Gradescope"
    entry_name = re.compile(r"submission_\d+")

    def own_entries(self, nodes: Sequence[Node]) -> list[Node]:
        metadata = [node for node in nodes if node.name == _METADATA]
        folders = super().own_entries(nodes)
        return metadata + folders if metadata and folders else []

    def read_download(self, nodes: Sequence[Node]) -> list[Submission]:
        folders = {node.name: node for node in nodes}
        records = _load(folders.pop(_METADATA))
        keys = sorted(folders.keys() | set(filter(self.entry_name.fullmatch, records)))
        groups = {key: _submitters(records.get(key)) for key in keys}
        # Students can type their own sid, so two may share one. Their e-mail then tells them apart.
        sid_uses = Counter(person.sid for person in set().union(*groups.values()))
        pieces = []
        for key, people in groups.items():
            time = time_or_none(_text(records.get(key), "created_at"))
            attempt = Attempt([folders.get(key) or Node(key, "folder")], time)
            if key not in folders:
                attempt.review_reason = f"The export has no folder {key}. Export it again."
            elif not people:
                attempt.review_reason = f"{_METADATA} doesn't say whose {key} is. Export it again."
            names = ", ".join(person.name or person.email or person.sid for person in people)
            notes = (f"Submitted as a group: {names}.",) if len(people) > 1 else ()
            for sid, email, name in people or [_Submitter(key)]:
                id = (sid if sid_uses[sid] <= 1 else "") or email or f"{name or sid} {key}"
                aliases = (email,) if email else ()
                pieces.append(Piece(id, name, attempt, "", key, aliases, notes))
        return assemble(pieces)


def _text(record: Any, key: str) -> str:
    return str(record.get(key, "")) if isinstance(record, dict) else ""


def _submitters(record: Any) -> list[_Submitter]:
    listed = record.get("submitters", []) if isinstance(record, dict) else []
    people = (_Submitter(*(_text(person, key) for key in _Submitter._fields)) for person in listed)
    return list(filter(any, people))


def _load(node: Node) -> dict[str, Any]:
    try:
        with node.open() as stream:
            records = _TextLoader(stream).get_single_data()
    except (yaml.YAMLError, *UNREADABLE) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"Can't read {_METADATA}: {cause}. Export it again.") from error
    if not isinstance(records, dict):
        raise InputError(f"{_METADATA} lists no submissions. Export it again.")
    return records


class _TextLoader(yaml.composer.Composer, yaml.CBaseLoader):
    """Reads every value as text: `safe_load` would take the student id 0042 for the octal 34."""

    def __init__(self, stream: IO[bytes]) -> None:
        yaml.CBaseLoader.__init__(self, stream)
        yaml.composer.Composer.__init__(self)

    def compose_node(self, parent: Any, index: Any) -> Any:
        """Drops the past results as they are read. A large class's would fill the memory."""
        node = super().compose_node(parent, index)
        unused = getattr(index, "value", None) in (":results", ":history")
        return yaml.ScalarNode("", "") if unused else node

    def construct_scalar(self, node: Any) -> Any:
        if node.tag.endswith("binary"):
            return base64.b64decode(node.value).decode(errors="replace")
        return "" if not node.style and node.value.lower() in ("~", "null") else node.value.strip()

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        pairs = self.construct_pairs(node, deep)
        return {str(key).lstrip(":").lower(): value for key, value in pairs}  # Ruby's symbols.
