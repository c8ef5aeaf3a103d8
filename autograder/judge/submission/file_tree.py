"""Folders and archives seen as one kind of tree, which is listed and read only on demand."""

import os
import re
import stat
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from io import BytesIO
from pathlib import Path
from typing import IO, Literal

# What the standard library raises on an unreadable file, or a damaged or encrypted archive.
UNREADABLE = (
    OSError,
    EOFError,
    ValueError,
    OverflowError,
    RuntimeError,
    struct.error,
    zlib.error,
    zipfile.BadZipFile,
    tarfile.TarError,
)

# A dot and then a space isn't hidden: LMSs write "." for a missing first name.
_JUNK = re.compile(
    r"\.\S.*|~\$.*|__MACOSX|__pycache__|node_modules|site-packages|Thumbs\.db|desktop\.ini", re.I
)
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_PARTS = _ENVIRONMENT_MARKS | {
    *("bin", "dlls", "etc", "include", "lib", "lib64", "library", "man", "scripts", "share")
}


@dataclass(frozen=True, slots=True)
class Node:
    """A file, a folder, or a "link": anything else, which is never followed or opened."""

    name: str
    kind: Literal["file", "folder", "link"]
    size: int = 0
    open: Callable[[], IO[bytes]] = BytesIO
    children: Callable[[], list["Node"]] = list

    def named(self, name: str) -> "Node":
        return replace(self, name=clean_name(name))

    def read(self, limit: int) -> bytes:
        with self.open() as stream:
            return stream.read(limit)


def clean_name(name: str) -> str:
    """One harmless path component, with its accents composed (macOS decomposes them)."""
    name = unicodedata.normalize("NFC", re.sub(r"[/\\\0\ud800-\udfff]", "_", name))
    return name if name.strip(".") else "_"


def on_disk(path: Path, skip: Collection[Path] = ()) -> Node:
    """The tree at a path that the user named, so this one link is followed."""
    real = path.resolve()
    return _disk_node(real.name, str(real), real.stat(), {str(each.resolve()) for each in skip})


def why_locked(node: Node) -> str | None:
    """What to tell someone whose own file can't be opened."""
    try:
        node.open().close()
    except OSError as error:
        return f"{node.name} can't be opened ({error.strerror}). Close it in any other program."
    return None


def in_zip(archive: zipfile.ZipFile) -> list[Node]:
    def member(info: zipfile.ZipInfo) -> tuple[str, Node]:
        path = info.filename
        if not info.flag_bits & 0x800:  # Many tools write UTF-8 names without saying so.
            with suppress(UnicodeError):
                path = path.encode("cp437").decode("utf-8")
        if path.endswith(("/", "\\")):
            return path, Node("", "folder")
        if stat.S_IFMT(info.external_attr >> 16) == stat.S_IFLNK:
            return path, Node("", "link")
        return path, Node("", "file", info.file_size, partial(_open_zipped, archive, info))

    return _archive_tree(map(member, archive.infolist()))


def in_tar(archive: tarfile.TarFile, members: Iterable[tarfile.TarInfo]) -> list[Node]:
    def member(info: tarfile.TarInfo) -> tuple[str, Node]:
        if not info.isfile():
            return info.name, Node("", "folder" if info.isdir() else "link")
        return info.name, Node("", "file", info.size, partial(tarfile.ExFileObject, archive, info))

    return _archive_tree(map(member, members))


def _disk_node(name: str, path: str, status: os.stat_result, skip: set[str]) -> Node:
    def children() -> list[Node]:
        with os.scandir(path) as entries:
            return _without_junk(
                _disk_node(entry.name, entry.path, entry.stat(follow_symlinks=False), skip)
                for entry in entries
                if entry.path not in skip
            )

    if stat.S_ISDIR(status.st_mode):
        return Node(clean_name(name), "folder", children=children)
    if stat.S_ISREG(status.st_mode):
        return Node(clean_name(name), "file", status.st_size, lambda: open(path, "rb"))
    return Node(clean_name(name), "link")


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 0x1:
        raise zipfile.BadZipFile("it is encrypted")
    # Python can't bound how much the other methods unpack in one step.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("it isn't compressed with the usual method, deflate")
    return archive.open(info)


def _archive_tree(members: Iterable[tuple[str, Node]]) -> list[Node]:
    def confined(path: str) -> str:
        parts = re.sub(r"^[A-Za-z]:(?=[/\\])", "", path).replace("\\", "/").split("/")
        return "/".join(part for part in parts if part.strip("."))

    return _top_level([(confined(path), node) for path, node in members])


def _top_level(members: list[tuple[str, Node]]) -> list[Node]:
    leaves = []
    folders: defaultdict[str, list[tuple[str, Node]]] = defaultdict(list)
    for path, node in members:
        name, _, below = path.partition("/")
        if below or (name and node.kind == "folder"):
            folders[clean_name(name)].append((below, node))
        elif name:
            leaves.append(node.named(name))
    branches = [
        Node(name, "folder", children=cache(partial(_top_level, inside)))
        for name, inside in folders.items()
    ]
    return _without_junk(leaves + branches)


def _without_junk(nodes: Iterable[Node]) -> list[Node]:
    kept = [node for node in nodes if not _JUNK.fullmatch(node.name)]
    # Only a virtualenv's own parts go, because students keep their work inside one.
    if any(node.name in _ENVIRONMENT_MARKS for node in kept):
        kept = [node for node in kept if node.name.lower() not in _ENVIRONMENT_PARTS]
    return sorted(kept, key=lambda node: node.name)
