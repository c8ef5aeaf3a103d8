"""Feedback as a script, a notebook or an archive, for an LMS that names it after the work."""

import gzip
import tarfile
import textwrap
import zipfile
from io import BytesIO

from autograder.classroom.model.result import Student
from autograder.classroom.model.submission import FEEDBACK_FILE
from autograder.classroom.output.render_html import render
from autograder.judge.scoring.messages import printable


def in_type_of(name: str, page: bytes, title: str, student: Student) -> bytes:
    if name.endswith(".html"):
        return page
    if name.endswith((".zip", ".tar", ".tar.gz", ".tgz")):
        return _archive(name, page)
    text = printable(render("feedback.txt", title=title, student=student))
    lines = [part for line in text.split("\n") for part in _wrapped(line)]
    # In Markdown, an indent keeps text as text.
    prefix = {"py": "# ", "txt": ""}.get(name.rpartition(".")[2], "    ")
    text = "".join(f"{prefix}{line}".rstrip() + "\n" for line in lines)
    if name.endswith(".ipynb"):
        import nbformat  # Only now, since it is slow to import.

        cell = nbformat.v4.new_markdown_cell(f"# Feedback\n\n{text}", id="feedback")
        text = nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))
    return text.encode()


def _wrapped(line: str) -> list[str]:
    if len(line) <= 96 or "Try it:" in line:  # That is code, to be copied whole.
        return [line]
    return textwrap.wrap(line, 96, subsequent_indent=" " * (len(line) - len(line.lstrip())))


def _archive(name: str, page: bytes) -> bytes:
    packed = BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(zipfile.ZipInfo(FEEDBACK_FILE), page)
        return packed.getvalue()
    member = tarfile.TarInfo(FEEDBACK_FILE)
    member.size = len(page)
    with tarfile.open(fileobj=packed, mode="w") as tar:
        tar.addfile(member, BytesIO(page))
    return gzip.compress(packed.getvalue(), mtime=0) if name.endswith("gz") else packed.getvalue()
