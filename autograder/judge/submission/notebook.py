"""A notebook's cells as the Python that its kernel would run."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress

from autograder.errors import NeedsHuman
from autograder.judge.submission.program import Cell

BULK = re.compile(rb'"(?:outputs|attachments|widgets)"\s*:\s*(?=[\[{])')
# Up to the next bracket outside a string. It never backtracks, so it needs no memory.
TO_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+([\[\]{}])', re.DOTALL)
CONFLICT = re.compile(rb"^(<{7}|>{7}) ", re.MULTILINE)
CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
RUN_AS_PYTHON = ("time", "capture", "prun")
WRITE_A_FILE = ("writefile", "file")
LIKE_A_MAGIC = re.compile(r"^[ \t]*(?:[\w, ]+= *)?[%!?].*|^[\w.]+\?+$", re.MULTILINE)
# What IPython makes of the magics that run Python, in a kernel and in an exported script.
TIMED = re.compile(
    r"get_ipython\(\)\.run_(?:line|cell)_magic\('(?:time|capture|prun)', (.*)\)$", re.MULTILINE
)
AUTOMAGIC = re.compile(r"run +[\w./-]+\s*")
MAX_TRANSFORMED = 500_000  # IPython reads the whole cell again for each magic in it.


def without_outputs(data: bytes) -> bytes:
    """Outputs can be most of a notebook, and parsing them would take many times their size."""
    kept, end = [], 0
    while bulk := BULK.search(data, end):
        kept += [data[end : bulk.end()], b"null"]
        end, depth = bulk.end(), 0
        while bracket := TO_BRACKET.match(data, end):
            end, depth = bracket.end(), depth + (1 if bracket[1] in b"[{" else -1)
            if not depth:
                break
        else:
            return b""  # It was cut short.
    return b"".join([*kept, data[end:]])


def typed_cells(name: str, data: bytes) -> list[Cell]:
    """The cells as they were typed. Their labels count every cell, as a student would."""
    try:
        code = without_outputs(data)
        notebook = json.loads(code.decode(json.detect_encoding(code), "replace"))
        return [
            Cell(
                f"{name.rpartition('/')[2]}, cell {number}",
                re.sub(r"\r\n?", "\n", "".join(cell.get("source") or "")),
                {"code": "", "markdown": "a Markdown cell"}.get(cell["cell_type"], "a raw cell"),
            )
            for number, cell in enumerate(notebook["cells"], 1)
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        if CONFLICT.search(data):
            raise NeedsHuman(
                f"{name} holds Git's conflict markers (<<<<<<< and >>>>>>>), so it can't be "
                "opened. Finish the merge in a text editor."
            ) from None
        raise NeedsHuman(f"{name} is a damaged notebook. Open it and save it again.") from None


def files_written(cells: list[Cell]) -> Iterator[tuple[str, str]]:
    """The name and text of each file that a `%%writefile` cell makes."""
    for cell in cells:
        magic = CELL_MAGIC.match(cell.text)
        if magic and magic[1] in WRITE_A_FILE and magic[2].strip() and not cell.ignored:
            yield magic[2].split()[-1].removeprefix("./"), cell.text[magic.end() + 1 :]


def as_python(cell: Cell, main_file: str) -> Cell:
    """Keeps each line's number. A cell that writes `main_file` holds the work, so it is run."""
    text = cell.text
    if cell.ignored:
        return cell
    while magic := CELL_MAGIC.match(text):
        if magic[1] not in RUN_AS_PYTHON and main_file not in dict(files_written([cell])):
            return Cell(cell.label, cell.text, f"a %%{magic[1]} cell")
        text = "\n" * magic[0].count("\n") + text[magic.end() :]
    if not _is_python(text) or AUTOMAGIC.fullmatch(text):
        text = _transformed(cell.label, "%" * bool(AUTOMAGIC.fullmatch(text)) + text)
    return Cell(cell.label, without_timing(text))


def without_timing(text: str) -> str:
    """Puts the code that a `%time` runs in its place."""

    def timed_code(call: re.Match[str]) -> str:
        with suppress(ValueError, SyntaxError, IndexError, TypeError, RecursionError, MemoryError):
            return str(ast.literal_eval(f"[{call[1]}]")[-1])
        return call[0]

    return TIMED.sub(timed_code, text)


def _is_python(text: str) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
    return True


def _transformed(label: str, text: str) -> str:
    magics = LIKE_A_MAGIC.findall(text)
    try:  # Only now, since it is slow to import and plain Python doesn't need it.
        from IPython.core.inputtransformer2 import TransformerManager
    except ImportError:
        if magics or text.lstrip("\n")[:1].isspace():
            raise NeedsHuman(
                f"{label} has a magic (% or !) or starts with a space, so only IPython can read "
                "it. Run: python -m pip install ipython"
            ) from None
        return text
    if len(text) * len(magics) > MAX_TRANSFORMED:
        return text
    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")  # IPython drops them.
    try:
        return "\n" * blank_lines + str(TransformerManager().transform_cell(text))  # type: ignore[no-untyped-call]
    except Exception:  # As in a kernel, the cell then has a syntax error.
        return text
