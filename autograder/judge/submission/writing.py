"""A student's written answers: in a notebook's Markdown cells, or in `answers.md`."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from autograder.errors import NeedsHuman
from autograder.judge.submission.notebook import typed_cells
from autograder.judge.submission.program import Cell
from autograder.judge.submission.read import decode
from autograder.judge.submission.unpack import NOTEBOOKS

ANSWERS_FILE = "answers.md"
PLACEHOLDER = "*Write your answer here.*"
TEXTS = (".md", ".markdown", ".txt")
_HEADING = re.compile(r"\s*##?(?!#)(.*)")


@dataclass
class Writing:
    """The prose in one file."""

    file: str
    answers: dict[str, str]  # Of the questions whose heading it has. One may be empty.
    rest: str  # What is under no question's heading.


def writings_in(files: dict[str, bytes], questions: Collection[str]) -> Iterator[Writing]:
    """One for each notebook or text file that can be read."""
    for name, data in sorted(files.items()):
        if name.lower().endswith(NOTEBOOKS):
            with suppress(NeedsHuman):
                yield _writing(name, typed_cells(name, data), questions)
        elif name.lower().endswith(TEXTS) and data:
            yield _writing(name, [Cell(name, decode(data), ignored="text")], questions)


def heading_of(line: str, questions: Iterable[str]) -> str | None:
    """The question that this line is the heading of, whatever its case and punctuation."""
    heading = _HEADING.fullmatch(line)
    return heading and next((q for q in questions if _bare(q) == _bare(heading[1])), None)


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _writing(file: str, cells: list[Cell], questions: Collection[str]) -> Writing:
    """An answer goes on into the next cells, up to one that is code or starts with a heading."""
    lines: dict[str | None, list[str]] = {None: []}
    question = None
    for cell in cells:
        if cell.text.strip() and (not cell.ignored or _HEADING.match(cell.text)):
            question = None
        for line in [*cell.text.split("\n"), ""] if cell.ignored else []:
            if heading := heading_of(line, questions):
                lines.setdefault(question := heading, [])
            else:
                lines[question].append(line.replace(PLACEHOLDER, "").rstrip())
    texts = {name: "\n".join(its_lines).strip() for name, its_lines in lines.items()}
    return Writing(file, {name: text for name, text in texts.items() if name}, texts[None])
