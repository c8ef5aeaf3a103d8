"""Opens a download, zipped or not, and recognises which LMS made it."""

import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.classroom.lms import EVERY_LMS
from autograder.classroom.lms.base import Lms
from autograder.classroom.lms.plain import Plain
from autograder.classroom.model.submission import Submission
from autograder.errors import InputError
from autograder.judge.submission.file_tree import UNREADABLE, Node, in_zip, on_disk
from autograder.judge.submission.unpack import (
    ARCHIVES,
    CLOSED_ARCHIVES,
    MAX_NOTEBOOK_BYTES,
    may_hold_code,
)

_MAX_WRAPPING_FOLDERS = 3
_HANDED_OUT = ("autograder", "environments", "tests", "check", "conftest")


@dataclass(slots=True)
class Download:
    lms: Lms
    submissions: list[Submission]
    strays: list[str]  # Entries that are nobody's.
    stray_work: list[str]  # Those of them that may hold code.


@dataclass(slots=True)
class _Level:
    """A folder that may be the class, and what lies around it."""

    entries: list[Node]
    outside: list[Node]


@contextmanager
def open_download(path: Path, module: str, skip: Collection[Path] = ()) -> Iterator[Download]:
    """The class at `path`. Its files are read on demand, so the zip stays open meanwhile."""
    with ExitStack() as stack:
        try:
            entries = _entries(path, skip, stack)
        except UNREADABLE as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(
                f"Can't read {path}: {cause}. Check the path, or download it again."
            ) from error
        if not entries:
            raise InputError(f"{path} holds no submissions. Check the path.")
        top = _Level(entries, [])
        lms, level = _lms_level(top) or (Plain(), _plain_level(top, module, path.stem))
        if isinstance(lms, Plain) and _is_one_students_work(entries, module):
            level = _Level([on_disk(path, skip).named(path.absolute().name)], [])
        own = lms.own_entries(level.entries)
        strays = level.outside + _others(level.entries, own)
        submissions = sorted(lms.read_download(own), key=lambda submission: submission.id)
        work = [node.name for node in strays if may_hold_code(node)]
        yield Download(lms, submissions, [node.name for node in strays], work)


def _entries(path: Path, skip: Collection[Path], stack: ExitStack) -> list[Node]:
    root = on_disk(path, skip)
    if root.kind == "folder":
        return root.children()
    if root.kind == "file" and path.suffix.lower() == ".zip":
        return in_zip(stack.enter_context(zipfile.ZipFile(path)))
    if path.name.lower().endswith(ARCHIVES + CLOSED_ARCHIVES):
        raise InputError(f"{path} isn't a zip. Unpack it, and grade the folder.")
    return [root.named(path.name)]


def _lms_level(top: _Level) -> tuple[Lms, _Level] | None:
    """The LMS whose names outnumber the other work, so that a stray file decides nothing."""
    best, most = None, 0
    for level in _levels(top, _MAX_WRAPPING_FOLDERS):
        outside = sum(map(may_hold_code, level.outside))
        for lms in EVERY_LMS:
            own = lms.own_entries(level.entries)
            beside = sum(map(may_hold_code, _others(level.entries, own)))
            if len(own) > max(most, outside) and len(own) >= beside:
                best, most = (lms, level), len(own)
    return best


def _levels(level: _Level, depth: int) -> Iterator[_Level]:
    yield level
    folders = [node for node in level.entries if node.kind == "folder"]
    # One may wrap the class and one may be a stray. Any more are students.
    if depth and len(folders) <= 2:
        for folder in folders:
            if not any(lms.own_entries([folder]) for lms in EVERY_LMS):
                yield from _levels(_inside(level, folder), depth - 1)


def _plain_level(level: _Level, module: str, download_name: str) -> _Level:
    """Steps into a lone folder if it wraps a class, but not if it is the only student's."""
    inner = level
    for _ in range(_MAX_WRAPPING_FOLDERS):
        work = list(filter(may_hold_code, inner.entries))
        if len(work) != 1 or work[0].kind != "folder":
            break
        inner = _inside(inner, work[0])
        named_as_class = work[0].name == download_name or "submissions" in work[0].name.lower()
        if _is_class(inner.entries, module, fewest=1 if named_as_class else 2):
            level = inner
            if sum(map(may_hold_code, inner.entries)) > 1:
                break
    return level


def _is_one_students_work(entries: list[Node], module: str) -> bool:
    """The homework's own file, beside only the handed-out files and the modules that it imports."""
    names = {node.name.lower(): node for node in entries if may_hold_code(node)}
    main = names.get(f"{module}.py") or names.get(f"{module}.ipynb")
    if not main or main.kind != "file" or len(names) == 1:
        return False
    with suppress(*UNREADABLE):
        lines = [line for line in main.read(MAX_NOTEBOOK_BYTES).splitlines() if b"import" in line]
        imported = re.findall(r"\w+", b" ".join(lines).decode("latin-1").lower())
        belong = {*_HANDED_OUT, module, f"test_{module}", *imported}
        return all(name.partition(".")[0] in belong for name in names)
    return False


def _is_class(entries: list[Node], module: str, fewest: int) -> bool:
    def has_homework(nodes: list[Node]) -> bool:
        name = re.compile(rf"{re.escape(module)}[\W\d]*\.(py|ipynb)", re.IGNORECASE)
        return any(name.fullmatch(node.name) for node in nodes)

    if has_homework(entries):  # A student's own folder, unless that file is a stray.
        return sum(has_homework(_children(node)) for node in entries) > 1
    return sum(map(may_hold_code, entries)) >= fewest


def _inside(level: _Level, folder: Node) -> _Level:
    return _Level(_children(folder), level.outside + _others(level.entries, [folder]))


def _children(node: Node) -> list[Node]:
    try:
        return node.children()
    except OSError:  # It is reported when that student's files are read.
        return []


def _others(nodes: list[Node], taken: list[Node]) -> list[Node]:
    identities = set(map(id, taken))
    return [node for node in nodes if id(node) not in identities]
