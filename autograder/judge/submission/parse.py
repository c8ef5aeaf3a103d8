"""Parsing one top-level statement at a time, so that a syntax error costs only its own."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from autograder.judge.submission.program import Cell

STARTS_STATEMENT = re.compile(r" def |(?!(else|elif|except|finally)\b)[^\s#)\]}]")
DEFINES = re.compile(r"^ ?(?:def|class)\s+(\w+)", re.MULTILINE)
UNFINISHED = re.compile("unterminated triple|never closed|unexpected EOF")
# A line of IPython in a script, which Python itself can't read.
MAGIC = re.compile(r"(\s*)(%time\s+|(?:(?:[\w, ]+=\s*)?[%!]|\?|[\w.]+\?\??\s*$|pip3? install ).*)")
MAX_JOINED = 100
MAX_RETRIES = 200
MAX_REREAD = 2_000_000  # Characters of one cell, parsed again and again to get past its errors.


@dataclass
class Broken:
    """A statement that doesn't parse."""

    lineno: int
    name: str | None  # The function or class that it was meant to define.
    error: SyntaxError
    text: str = ""
    col_offset = 0


def statements(cell: Cell) -> list[ast.stmt | Broken]:
    lines = cell.text.split("\n")
    with warnings.catch_warnings(action="ignore"):
        try:
            return list(_Parser(cell).parse(lines, 0))
        except SyntaxError:
            return list(_piece_by_piece(lines, _Parser(cell)))


def _piece_by_piece(lines: list[str], parser: "_Parser") -> Iterator[ast.stmt | Broken]:
    later = range(1, len(lines))
    cuts = [i for i in later if STARTS_STATEMENT.match(lines[i]) and lines[i - 1][:1] != "@"]
    cuts = [0, *cuts, len(lines)]
    piece = 0
    while piece < len(cuts) - 1 and parser.effort > 0:
        start, errors = cuts[piece], []
        # A string or a bracket may run on past a line that looks like a new statement.
        for joined, end in enumerate(cuts[piece + 1 : piece + MAX_JOINED], 1):
            try:
                yield from parser.parse(lines[start:end], start)
            except SyntaxError as error:
                errors.append(error)
                if UNFINISHED.search(error.msg):
                    continue
            else:
                errors.clear()
                piece += joined
            break
        if errors:
            piece += 1
            defined = DEFINES.search(text := "\n".join(lines[start : cuts[piece]]))
            yield Broken(start + 1, defined and defined[1], errors[0].with_traceback(None), text)
    if piece < len(cuts) - 1:
        yield Broken(cuts[piece] + 1, None, parser.error("too many errors to read on", cuts[piece]))


class _Parser:
    """Parses parts of a cell, with a bound on the effort that a hopeless one can cost."""

    def __init__(self, cell: Cell) -> None:
        self.label = cell.label
        self.effort = len(cell.text) + min(MAX_REREAD, MAX_RETRIES * (len(cell.text) + 1))

    def error(self, message: str, index: int) -> SyntaxError:
        return SyntaxError(message, (self.label, index + 1, 0, None))

    def parse(self, lines: list[str], offset: int) -> list[ast.stmt]:
        """Leaves out magics that were pasted into a script. Python tells `%pip` from `% 2`."""
        for _ in range(MAX_RETRIES):
            text = "\n".join(lines)
            self.effort -= len(text) + 50  # A try costs something, however short.
            try:
                tree = ast.parse(text, self.label)
            except SyntaxError as error:
                index = max(1, min(error.lineno or 1, len(lines))) - 1
                if not (magic := MAGIC.match(lines[index][:200])) or self.effort <= 0:
                    message = re.sub(r"(?<=line )\d+", lambda n: str(int(n[0]) + offset), error.msg)
                    raise self.error(message, index + offset) from None
                python = lines[index][magic.end() :] if magic[2].strip() == "%time" else "pass"
                lines = [*lines[:index], magic[1] + python, *lines[index + 1 :]]
            except (ValueError, RecursionError, MemoryError):
                break
            else:
                return (ast.increment_lineno(tree, offset) if offset else tree).body
        raise self.error("this can't be read as Python", offset)


def defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)]):
            return [name]
        case ast.ImportFrom(names=aliases):
            return [alias.asname for alias in aliases if alias.asname]
    return []


def gist(statement: ast.stmt) -> str:
    """A statement without its layout and comments."""
    try:
        return ast.dump(statement)
    except (RecursionError, ValueError):
        return str(id(statement))


@cache
def gists(starter: str) -> frozenset[str]:
    """Of the code that was handed out. It is nobody's work, until it is changed."""
    return frozenset(map(gist, ast.parse(starter).body))


def is_stub(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and all(
        isinstance(line, ast.Pass | ast.Raise)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in statement.body
    )
