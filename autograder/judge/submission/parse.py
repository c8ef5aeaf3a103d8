"""Reading source one top-level statement at a time, so that a syntax error costs only its own."""

import ast
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, reduce

# A notebook cell that starts with this only checks or draws, so grading takes just its definitions.
UNGRADED = "# Not graded"

STARTS_STATEMENT = re.compile(r" def |(?!(else|elif|except|finally)\b)[^\s#)\]}]")
DEFINES = re.compile(r"^ ?(?:def|class)\s+(\w+)", re.MULTILINE)
MAGIC = re.compile(r"\s*(([\w, ]+=\s*)?[%!]|\?|[\w.]+\?\??\s*$|pip3? install )")
TIMED = re.compile(r"\s*%time\s+")
CELL_MAGIC = re.compile(r"\s*%%(\w+)")
MAGICS_AROUND_PYTHON = {"time", "capture", "writefile", "file", "prun"}
UNFINISHED = re.compile("unterminated triple|never closed|unexpected EOF")
NUMBER = r"\d[\d_]{0,20}(?:\.\d{0,20})?(?:[eE][-+]?\d{1,3})?"
PRODUCT = re.compile(rf"(?<![\w.]){NUMBER}(?: ?(?:\*\*?|<<) ?{NUMBER}){{0,5}}")
MAX_JOINED = 100
MAX_MAGICS = 200
MAX_REREAD = 2_000_000  # Characters of one cell, parsed again and again to get past its errors.
MAX_TRACED = 100_000  # Characters of a program that the grader's own process will parse.


@dataclass(frozen=True)
class Cell:
    label: str  # "planning.py", or "planning.ipynb, cell 3"
    text: str


@dataclass
class Program:
    """What a child loads: modules as cells by their path, and data files for its folder."""

    file: str
    main: str  # The path of the module to call.
    modules: dict[str, list[Cell]]
    data: dict[str, bytes] = field(default_factory=dict)

    @staticmethod
    def of(main: str, sources: dict[str, str]) -> "Program":
        return Program(main, main, {path: [Cell(path, text)] for path, text in sources.items()})

    @property
    def text(self) -> str:
        return "\n".join(cell.text for cells in self.modules.values() for cell in cells)

    def line(self, label: str, number: int) -> str:
        cells = (cell for cells in self.modules.values() for cell in cells if cell.label == label)
        lines = next((cell.text.split("\n") for cell in cells), [])
        return lines[number - 1].strip() if 0 < number <= len(lines) else ""


@dataclass
class Broken:
    """A statement that doesn't parse."""

    lineno: int
    name: str | None  # What it was meant to define.
    error: SyntaxError


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def statements(cell: Cell) -> list[ast.stmt | Broken]:
    lines = cell.text.split("\n")
    if (magic := CELL_MAGIC.match(cell.text)) and magic[1] not in MAGICS_AROUND_PYTHON:
        return []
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
            defined = DEFINES.search("\n".join(lines[start : cuts[piece]]))
            yield Broken(start + 1, defined and defined[1], errors[0].with_traceback(None))
    if piece < len(cuts) - 1:
        yield Broken(cuts[piece] + 1, None, parser.error("too many errors to read on", cuts[piece]))


class _Parser:
    """Parses parts of a cell, with a bound on the effort that a hopeless one can cost."""

    def __init__(self, cell: Cell) -> None:
        self.label = cell.label
        self.effort = len(cell.text) + min(MAX_REREAD, MAX_MAGICS * (len(cell.text) + 1))

    def error(self, message: str, index: int) -> SyntaxError:
        return SyntaxError(message, (self.label, index + 1, 0, None))

    def parse(self, lines: list[str], offset: int) -> list[ast.stmt]:
        """Parses `lines`, leaving out IPython's magics. The parser tells `%pip` from `% 2`."""
        for _ in range(MAX_MAGICS):
            text = "\n".join(lines)
            self.effort -= len(text) + 50  # A try costs something, however short.
            try:
                tree = ast.parse(text, self.label)
            except SyntaxError as error:
                index = max(1, min(error.lineno or 1, len(lines))) - 1
                line = lines[index]
                if not MAGIC.match(line.strip()[:200]) or self.effort <= 0:
                    message = re.sub(r"(?<=line )\d+", lambda n: str(int(n[0]) + offset), error.msg)
                    raise self.error(message, index + offset) from None
                indent = line[: len(line) - len(line.lstrip())]
                timed = TIMED.match(line)
                python = line[timed.end() :] if timed else "pass"
                lines = [*lines[:index], indent + python, *lines[index + 1 :]]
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


def is_stub(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and all(
        isinstance(line, ast.Pass | ast.Raise)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in statement.body
    )


def _traced(program: Program) -> list[ast.stmt]:
    """The statements that parse, the main module's last."""
    return _parsed(*(cell for cells in reversed(program.modules.values()) for cell in cells))


@lru_cache(maxsize=1)  # Every graded function asks about the same program.
def _parsed(*cells: Cell) -> list[ast.stmt]:
    return [each for cell in cells for each in statements(cell) if not isinstance(each, Broken)]


def has_work_on(program: Program, function: str) -> bool:
    """Whether any definition of `function` is more than a stub."""
    return len(program.text) > MAX_TRACED or any(
        function in defined_by(each) and not is_stub(each) for each in _traced(program)
    )


def names_used(program: Program, function: str) -> set[str]:
    """The names that `function` mentions, itself or through the program's other definitions."""
    if len(program.text) > MAX_TRACED:
        return set(re.findall(r"\w+", program.text))
    definitions = {name: each for each in _traced(program) for name in defined_by(each)}
    used, unread = set(), [function]
    while unread:
        if definition := definitions.pop(unread.pop(), None):
            for node in ast.walk(definition):
                match node:
                    case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name):
                        used.add(name)
                        unread.append(name)
    return used


def numbers_written(program: Program) -> Iterator[float]:
    """The numbers in a program's text, with the likes of `10**4` and `100 * 100` worked out."""
    for written in set(PRODUCT.findall(program.text)):
        with suppress(ValueError, OverflowError, ZeroDivisionError):
            factors = re.split(r"(?<!\*)\*(?!\*)", written.replace("<<", "*2**"))
            yield math.prod(reduce(pow, map(float, factor.split("**"))) for factor in factors)
