"""Reads one submission into memory, within limits. Nothing is ever extracted to disk."""

import gzip
import hashlib
import tarfile
import zipfile
from collections.abc import Sequence
from io import BytesIO
from itertools import islice
from pathlib import Path

from autograder.errors import InputError, NeedsHuman
from autograder.judge.submission.file_tree import UNREADABLE, Node, in_tar, in_zip, on_disk

MB = 1_000_000
MAX_SCRIPT_BYTES = 1 * MB
MAX_NOTEBOOK_BYTES = 100 * MB  # Nearly all of a large one is outputs, which are never parsed.
MAX_DATA_BYTES = 5 * MB
MAX_UNPACKED_BYTES = 150 * MB  # The code and data of one submission.
MAX_ARCHIVE_BYTES = 200 * MB  # Its archives together, whatever they hold.
MAX_ENTRIES = 2_000
MAX_LISTED_ENTRIES = 100_000  # In one archive, junk included: even listing it takes time.
MAX_ARCHIVE_DEPTH = 4
MAX_FOLDER_DEPTH = 20

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")
CLOSED_ARCHIVES = (".rar", ".7z", ".tar.bz2", ".tar.xz")
SCRIPTS = (".py", ".py.txt")
NOTEBOOKS = (".ipynb", ".ipynb.txt", ".ipynb.json")
DATA = (".txt", ".json", ".csv", ".tsv", ".npy", ".npz", ".yaml", ".yml", ".toml", ".ini", ".cfg")


def read_path(path: Path) -> dict[str, bytes]:
    """The files of the submission at `path`: a file, a folder or an archive."""
    try:
        node = on_disk(path)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}. Check the path.") from error
    return read_nodes([node])


def read_nodes(nodes: Sequence[Node], data: tuple[str, ...] = DATA) -> dict[str, bytes]:
    """Contents by relative path. Files that are neither code nor small `data` are listed empty."""
    reader = _Reader(data)
    for node in nodes:
        if node.kind == "link" and len(nodes) == 1:
            raise NeedsHuman(
                f"{node.name} is a link or a special file, which is never opened. "
                "Put the work itself in its place."
            )
        # A lone folder or archive is only the envelope, so its name is no part of the paths.
        reader.add(node, "" if len(nodes) == 1 and _is_container(node) else node.name, 0)
    return reader.files


def digest(files: dict[str, bytes]) -> str:
    """A SHA-256 of the names and contents, whatever their order."""
    whole = hashlib.sha256()
    for name in sorted(files):
        whole.update(name.encode() + b"\0" + hashlib.sha256(files[name]).digest())
    return whole.hexdigest()


def may_hold_code(node: Node) -> bool:
    return _is_container(node) or node.name.lower().endswith(SCRIPTS + NOTEBOOKS)


def is_archive(node: Node) -> bool:
    return node.kind == "file" and node.name.lower().endswith(ARCHIVES + CLOSED_ARCHIVES)


def _is_container(node: Node) -> bool:
    return node.kind == "folder" or (node.kind == "file" and node.name.lower().endswith(ARCHIVES))


class _Reader:
    def __init__(self, data: tuple[str, ...]) -> None:
        self.data = data
        self.files: dict[str, bytes] = {}
        self.entries = 0
        self.unpacked_bytes = 0
        self.archive_bytes = 0

    def add(self, node: Node, path: str, archive_depth: int) -> None:
        self.entries += 1
        _limit(self.entries, MAX_ENTRIES, "The submission has more than {:,} files and folders")
        _limit(path.count("/"), MAX_FOLDER_DEPTH, "Folders are nested more than {} deep")
        try:
            if node.kind == "link":
                self._keep(f"{path} (a link, not followed)", b"")
            elif node.kind == "folder":
                self._add_all(node.children(), path, archive_depth)
            elif _is_container(node):
                _limit(
                    archive_depth + 1, MAX_ARCHIVE_DEPTH, "Archives are nested more than {} deep"
                )
                self._add_all(self._unpack(node), path, archive_depth + 1)
            else:
                self._keep(path, self._content(node, path))
        except UNREADABLE as error:
            cause = getattr(error, "strerror", None) or error
            raise NeedsHuman(
                f"{path or node.name} can't be read ({cause}). Ask for it again."
            ) from error

    def _add_all(self, nodes: list[Node], folder: str, archive_depth: int) -> None:
        for node in nodes:
            self.add(node, f"{folder}/{node.name}" if folder else node.name, archive_depth)

    def _keep(self, path: str, content: bytes) -> None:
        if self.files.setdefault(path, content) != content:
            raise NeedsHuman(f"Two different files are both named {path}. Keep only one of them.")

    def _content(self, node: Node, path: str) -> bytes:
        name = node.name.lower()
        if name.endswith(SCRIPTS):
            _limit_size(node.size, MAX_SCRIPT_BYTES, path)
        elif name.endswith(NOTEBOOKS):
            _limit_size(node.size, MAX_NOTEBOOK_BYTES, path)
        elif name.endswith(CLOSED_ARCHIVES):  # The real work may be in there, beside a stub.
            raise NeedsHuman(f"{path} isn't a zip or tar.gz archive. Unpack it in its place.")
        elif node.size > MAX_DATA_BYTES or ("." in name and not name.endswith(self.data)):
            return b""
        self.unpacked_bytes += node.size
        _limit_size(self.unpacked_bytes, MAX_UNPACKED_BYTES, "The unpacked submission")
        return node.read(node.size + 1)  # Reaching the end is what checks a zip's checksum.

    def _unpack(self, node: Node) -> list[Node]:
        too_many = "An archive lists more than {:,} entries"
        name = node.name.lower()
        self._count_archive(node.size)
        packed = node.read(node.size + 1)
        if name.endswith(".zip"):
            _limit(packed.count(b"PK\1\2"), MAX_LISTED_ENTRIES, too_many)  # Each entry's mark.
            return in_zip(zipfile.ZipFile(BytesIO(packed)))
        if packed.startswith(b"\x1f\x8b"):
            packed = gzip.GzipFile(fileobj=BytesIO(packed)).read(MAX_ARCHIVE_BYTES + 1)
            self._count_archive(len(packed))
        archive = tarfile.TarFile(fileobj=BytesIO(packed))
        members = list(islice(archive, MAX_LISTED_ENTRIES + 1))
        _limit(len(members), MAX_LISTED_ENTRIES, too_many)
        return in_tar(archive, members)

    def _count_archive(self, size: int) -> None:
        self.archive_bytes += size
        _limit_size(self.archive_bytes, MAX_ARCHIVE_BYTES, "The archive")


def _limit(amount: int, most: int, problem: str) -> None:
    if amount > most:
        raise _past_limit(problem.format(most))


def _limit_size(size: int, most: int, what: str) -> None:
    if size > most:
        raise _past_limit(f"{what} is larger than {most // MB} MB")


def _past_limit(problem: str) -> NeedsHuman:
    return NeedsHuman(f"{problem}, which is the limit. Submit only the homework's code.")
