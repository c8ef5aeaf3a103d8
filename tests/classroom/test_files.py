import io
import os
import stat
import tarfile
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import InputError, NeedsHuman
from autograder.judge.submission import unpack as files
from autograder.judge.submission.file_tree import Node
from autograder.judge.submission.unpack import read_nodes, read_path
from tests.classroom.downloads import save, zipped

CODE = b"x = 1\n"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and FIFOs")


@pytest.mark.parametrize("name", ["ada", "ada.zip"])
def test_reads_code_and_data_lists_the_rest_and_skips_junk(tmp_path, name):
    work = {"hw/Planning-2.PY": CODE, "hw/planning.py.txt": CODE, "notes": CODE, "P.json": b"[]"}
    listed = {"report.pdf": b"%PDF", "log.txt": b"x" * (files.MAX_DATA_BYTES + 1)}
    junk = [
        *("__MACOSX/hw/a.py", "hw/._a.py", ".git/config", "hw/__pycache__/a.pyc"),
        *(".ipynb_checkpoints/a.ipynb", "node_modules/a.json", "pyvenv.cfg", "lib/a.py"),
    ]
    path = save(tmp_path / name, work | listed | dict.fromkeys(junk, CODE))
    assert read_path(path) == work | dict.fromkeys(listed, b"")


def test_junk_is_not_counted(tmp_path):
    junk = {f".venv/lib/{n}.py": b"" for n in range(files.MAX_ENTRIES + 1)}
    assert read_path(save(tmp_path / "a.zip", junk | {"a.py": CODE})) == {"a.py": CODE}


def test_opens_archives_inside_archives(tmp_path):
    packed, inner = io.BytesIO(), zipped({"a.py": CODE})
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member, link = tarfile.TarInfo("./in.zip"), tarfile.TarInfo("b.py")
        member.size, link.type, link.linkname = len(inner), tarfile.SYMTYPE, "in.zip"
        archive.addfile(member, io.BytesIO(inner))
        archive.addfile(link)
    assert read_path(save(tmp_path / "a.zip", {"hw.tar.gz": packed.getvalue()})) == {
        "hw.tar.gz/in.zip/a.py": CODE,
        "hw.tar.gz/b.py (a link, not followed)": b"",
    }


def test_archive_paths_stay_relative(tmp_path):
    names = ["../../a.py", "/b.py", "C:\\hw\\c.py", "hw/../d.py"]
    path = save(tmp_path / "a.zip", dict.fromkeys(names, CODE))
    assert sorted(read_path(path)) == ["a.py", "b.py", "hw/c.py", "hw/d.py"]


def test_reads_decomposed_utf8_names_that_lack_the_flag(tmp_path):
    name = unicodedata.normalize("NFD", "zoë.py").encode()
    packed = zipped({"#" * len(name): CODE}).replace(b"#" * len(name), name)
    assert read_path(save(tmp_path / "a.zip", packed)) == {"zoë.py": CODE}


@posix_only
def test_never_opens_links_or_fifos(tmp_path):
    folder = save(tmp_path / "ada", {"a.py": CODE})
    (folder / "b.py").symlink_to(save(tmp_path / "classmate.py", "secret"))
    (folder / "up").symlink_to(tmp_path)
    os.mkfifo(folder / "c.py")
    read = read_path(folder)
    assert len(read) == 4
    assert {name: content for name, content in read.items() if content} == {"a.py": CODE}


def test_a_zipped_link_is_no_code(tmp_path):
    link = zipfile.ZipInfo("a.py")
    link.external_attr = stat.S_IFLNK << 16
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(link, "../b.py")
    assert read_path(tmp_path / "a.zip") == {"a.py (a link, not followed)": b""}


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth else {"a.py": CODE})


def encrypted():
    packed = bytearray(zipped({"a.py": CODE}))
    packed[packed.index(b"PK\1\2") + 8] |= 1
    return bytes(packed)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: {"a.py": b"#" * (files.MAX_SCRIPT_BYTES + 1)}, "a.py is larger than 1 MB"),
        (lambda: {"a.ipynb": bytes(files.MAX_NOTEBOOK_BYTES + 1)}, "a.ipynb is larger than 100 MB"),
        (lambda: {f"{n}.ipynb": bytes(51 * files.MB) for n in range(3)}, "larger than 150 MB"),
        (lambda: {f"{n}.py": b"" for n in range(files.MAX_ENTRIES + 1)}, "more than 2,000"),
        (lambda: {"a/" * 5000 + "a.py": CODE}, "Folders are nested more than 20"),
        (lambda: nested(files.MAX_ARCHIVE_DEPTH), "Archives are nested more than 4"),
        (lambda: zipped({"a.py": CODE})[:-30], "can't be read"),
        (encrypted, "it is encrypted"),
        (lambda: {"a.py": CODE, "work.rar": b"Rar!"}, "work.rar isn't a zip"),
        (lambda: {"a.py": CODE, "./a.py": b"x = 2"}, "both named a.py"),
    ],
)
def test_refuses_with_the_cause(tmp_path, make, cause):
    with pytest.raises(NeedsHuman, match=cause):
        read_path(save(tmp_path / "a.zip", make()))


def test_a_missing_path_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="Check the path"):
        read_path(tmp_path / "nothing.py")


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.dictionaries(st.integers(0, 999), st.integers(0, 255), max_size=6))
def test_a_damaged_zip_gives_the_true_content_or_a_refusal(damage):
    packed = bytearray(zipped({"hw/a.py": CODE * 9, "in.zip": zipped({"b.py": CODE * 9})}))
    for position, byte in damage.items():
        packed[position % len(packed)] = byte
    try:
        read = read_nodes([Node("a.zip", "file", len(packed), lambda: io.BytesIO(packed))])
    except NeedsHuman:
        return
    assert set(read.values()) <= {CODE * 9, b""}
