"""Finds a student's written answers, and whatever else of theirs might be one."""

import base64
import json
import mimetypes
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from autograder.classroom.model.submission import Attempt
from autograder.classroom.model.written import Answer, MarkingGuide
from autograder.classroom.roster.entry import Entry
from autograder.errors import NeedsHuman
from autograder.judge.submission.notebook import typed_cells
from autograder.judge.submission.read import Files, decode
from autograder.judge.submission.unpack import DATA, NOTEBOOKS, SCRIPTS, digest, read_nodes
from autograder.judge.submission.writing import Writing, writings_in
from autograder.judge.suite.model import Suite, packages_in

MAX_PICTURE_BYTES = 2_000_000
MAX_STRAY = 20_000  # Characters. More is likely to be a log or a data file.
TYPED_TEXT = "text typed into the LMS"
_EVERY_FILE = ("",)
_NO_DOCUMENT = re.compile(r"(.*\.(pyc|lock|pkl|log)|requirements\.txt|LICENSE|Makefile)", re.I)
_PICTURE = re.compile(r"(?<=\]\()[^()\s]+(?=\))")


def read_answers(entry: Entry, suite: Suite, guide: MarkingGuide) -> dict[str, Answer]:
    if not suite.written:
        return {}
    answers = _in_attempt(entry.attempt, entry.sender_id, suite, guide)
    # An LMS makes two attempts of code and answers that are sent one after the other.
    for number, attempt in enumerate(entry.submission.attempts, 1):
        blank = [question for question, answer in answers.items() if answer.is_blank]
        if blank and attempt.nodes is not entry.attempt.nodes:
            others = _in_attempt(attempt, entry.sender_id, suite, guide)
            for question, other in ((q, others[q]) for q in blank if not others[q].is_blank):
                stray = f"**From attempt {number}, which doesn't count:**\n\n{other.text}"
                answers[question] = replace(other, text="", stray=f"{stray}\n\n{other.stray}")
    return answers


def _in_attempt(
    attempt: Attempt, owner: str, suite: Suite, guide: MarkingGuide
) -> dict[str, Answer]:
    unread = [TYPED_TEXT] * attempt.typed_text
    try:
        files = _own(read_nodes(attempt.nodes, _EVERY_FILE), suite, guide)
    except NeedsHuman:
        files, unread = {}, unread + [node.name for node in attempt.nodes]
    if attempt.review_reason and not (unread or files):
        unread = ["the submission in the LMS"]
    writings = list(writings_in(files, suite.written))
    documents = _documents(files, writings)
    # What we haven't read may differ between two students whose answers look the same.
    evidence = documents | ({"": f"{owner} {unread}".encode()} if unread else {})
    answers = {}
    for question, points in suite.written.items():
        texts = (_with_pictures(w.answers.get(question, ""), w.file, files) for w in writings)
        text = "\n\n---\n\n".join(dict.fromkeys(filter(None, texts)))
        stray = _not_handed_out(_strays(question, bool(text), writings, files), guide)
        # Stray text is left out, since it depends on the handout, which may still be edited.
        judged = {"/": " ".join(text.split()).encode(errors="replace")}
        if not text or "](attachment:" in text:  # Then the text alone isn't what gets the mark.
            judged = files
        fingerprint = "a" + digest(judged | evidence)[:10]  # A spreadsheet would change a number.
        answers[question] = Answer(points, fingerprint, text, stray, (*documents, *unread))
    return answers


def _own(files: Files, suite: Suite, guide: MarkingGuide) -> Files:
    packages = {"autograder", *packages_in(suite.shared)}
    ours = [name.removesuffix("__init__.py") for name in files if name.endswith("/__init__.py")]
    folders = tuple(folder for folder in ours if PurePosixPath(folder).name in packages)
    return {
        name: data
        for name, data in files.items()
        if (base := PurePosixPath(name).name) not in guide.handed_out_files
        if not name.startswith(folders) and not _NO_DOCUMENT.fullmatch(base)
    }


def _documents(files: Files, writings: list[Writing]) -> Files:
    """Any file that is neither code, nor data, nor text that we have read."""
    read = {writing.file for writing in writings}
    return {
        name: data
        for name, data in files.items()
        if name not in read
        if name.lower().endswith(NOTEBOOKS) or not name.lower().endswith(SCRIPTS + DATA)
    }


def _strays(question: str, answered: bool, writings: list[Writing], files: Files) -> Iterator[str]:
    yield from (writing.rest for writing in writings)
    if not answered:
        for writing in writings:
            if question not in writing.answers:  # With its heading misspelt, it joins another.
                yield from writing.answers.values()
        # An answer may be typed as comments, or into a cell that was turned into code.
        name = question.replace("_", "[ _]")
        start = re.compile(rf"""^[ \t]*(#|"{{3}}|'{{3}})[# \t]*{name}\b""", re.I | re.M)
        for code in _code(files):
            if found := start.search(code):
                yield f"````\n{code[found.start() :][:5_000]}\n````"


def _code(files: Files) -> Iterator[str]:
    for name, data in files.items():
        if name.lower().endswith(SCRIPTS):
            yield decode(data)
        elif name.lower().endswith(NOTEBOOKS):
            with suppress(NeedsHuman):
                yield from (cell.text for cell in typed_cells(name, data) if not cell.ignored)


def _not_handed_out(texts: Iterable[str], guide: MarkingGuide) -> str:
    """The paragraphs that have a line of the student's own."""
    paragraphs = (each for text in texts for each in re.split(r"\n\s*\n", text))
    own = "\n\n".join(
        paragraph
        for paragraph in paragraphs
        if {*map(str.strip, paragraph.split("\n"))} - {""} - guide.handed_out_lines
    )
    return own[:MAX_STRAY] + "\n\n**The rest is in the submission.**" * (len(own) > MAX_STRAY)


def _with_pictures(text: str, file: str, files: Files) -> str:
    """A picture that is pasted into a cell, or lies beside the file, becomes part of the text."""

    def embedded(link: re.Match[str]) -> str:
        name = unquote(link[0])
        kind = mimetypes.guess_type(name.removeprefix("attachment:"))[0] or ""
        data = files.get(str(PurePosixPath(file).parent / name))
        if name.startswith("attachment:"):
            data = _attachment(files[file], name.removeprefix("attachment:"), text)
        if data and kind.startswith("image/") and len(data) <= MAX_PICTURE_BYTES:
            return f"data:{kind};base64,{base64.b64encode(data).decode()}"
        return link[0]

    return _PICTURE.sub(embedded, text, count=20)


def _attachment(notebook: bytes, name: str, answer: str) -> bytes | None:
    """Many cells may each have an image.png, so it must come from a cell of this answer."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pictures = [
            "".join(picture)
            for cell in json.loads(notebook)["cells"]
            for picture in cell.get("attachments", {}).get(name, {}).values()
            if "".join(cell["source"]).strip().partition("\n")[2].strip() in answer
        ]
        return base64.b64decode(pictures[0]) if len(pictures) == 1 else None
    return None
