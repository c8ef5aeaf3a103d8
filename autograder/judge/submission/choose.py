"""Which of a student's files is their work. The choice rests on what each file defines."""

import ast
import json
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from autograder.errors import NeedsHuman
from autograder.judge.submission.parse import (
    Broken,
    Cell,
    Program,
    defined_by,
    is_stub,
    module_name,
    statements,
)
from autograder.judge.suite.model import Suite, packages_in

Decode = Callable[[bytes], str]

MAX_CODE = 100_000  # Any file of this size parses well within a statement's time limit.
MAX_DATA = 5_000_000
CODE_SUFFIXES = {".py", ".ipynb", ".txt", ""}
SET_ASIDE = re.compile(r"(?<![a-z])(old|backup|bak|draft|scratch|checkpoints?|tests?)(?![a-z])")


def decode_unicode(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace")


@dataclass
class Candidate:
    path: PurePosixPath
    cells: list[Cell]
    functions: list[str]

    @cached_property
    def text(self) -> str:
        return "\n".join(cell.text for cell in self.cells)

    @cached_property
    def statements(self) -> list[ast.stmt | Broken]:
        return [statement for cell in self.cells for statement in statements(cell)]

    @cached_property
    def definitions(self) -> dict[str, str]:
        """Each name that it defines with more than a stub, and the gist of the definition."""
        last: dict[str, str] = {}
        for statement in self.statements:
            if isinstance(statement, Broken):
                last[statement.name or ""] = self.text
            else:
                last.update(dict.fromkeys(defined_by(statement), _gist(statement)))
        return {name: gist for name, gist in last.items() if name and gist}

    @cached_property
    def written(self) -> set[str]:
        return set(self.functions) & set(self.definitions)

    def imported_from(self, other: "Candidate") -> set[str]:
        """The graded functions that this file takes from `other` and doesn't define again."""
        names: set[str] = set()
        for statement in self.statements:
            match statement:
                case ast.ImportFrom(str(module), aliases) if (
                    module.rpartition(".")[2] == other.path.stem and other is not self
                ):
                    names.update(alias.name for alias in aliases)
        return (other.written if "*" in names else other.written & names) - self.written


def _gist(statement: ast.stmt) -> str:
    """A definition without its layout and comments; empty for a stub."""
    if is_stub(statement):
        return ""
    try:
        return ast.dump(statement)
    except (RecursionError, ValueError):
        return str(id(statement))


def find_program(
    files: dict[str, bytes],
    suite: Suite,
    choice: str | None = None,
    decode: Decode = decode_unicode,
) -> Program:
    """The file to grade, with the helper modules and data that it names."""
    ours = {"autograder", *packages_in(suite.shared)}
    sources, problems = {}, []
    for name, data in sorted(files.items()):
        path = PurePosixPath(name)
        if path.suffix.lower() in CODE_SUFFIXES and not _in_package(path, ours, files):
            try:
                sources[name] = Candidate(path, _cells(path, decode(data)), suite.functions)
            except NeedsHuman as problem:
                problems.append(str(problem))
    if choice:
        main = _named(choice, sources)
    else:
        names = "|".join(suite.functions)
        defines = re.compile(rf"^[ \t]*(def[ \t]+({names})\b|({names})[ \t]*=)", re.MULTILINE)
        candidates = [source for source in sources.values() if defines.search(source.text)]
        if problems and not any(candidate.written for candidate in candidates):
            raise NeedsHuman(" ".join(problems))
        if not candidates:
            empty = {name for name, source in sources.items() if not source.text.strip()}
            sent = [name + " (empty)" * (name in empty) for name in sorted(files)[:8]]
            raise NeedsHuman(
                f"No file defines {suite.functions[0]} or any other graded function. "
                f"What was sent: {', '.join(sent) or 'nothing'}. "
                f"The work should be in {suite.module}.py or {suite.module}.ipynb."
            )
        # A file of the expected name may only gather the functions from the student's modules.
        expected = [s for s in sources.values() if s.path.stem.lower() == suite.module]
        main = _choose(candidates + [s for s in expected if s not in candidates], suite.module)
    return _program(main, sources, files, suite.module)


def _in_package(path: PurePosixPath, packages: set[str], files: dict[str, bytes]) -> bool:
    return any(p.name in packages and f"{p}/__init__.py" in files for p in path.parents)


def _named(choice: str, sources: dict[str, Candidate]) -> Candidate:
    matches = [name for name in sources if f"/{name}".lower().endswith(f"/{choice}".lower())]
    if choice in sources or len(matches) == 1:
        return sources[choice if choice in sources else matches[0]]
    raise NeedsHuman(f"{choice} doesn't name exactly one of these files: {', '.join(sources)}.")


def _choose(candidates: list[Candidate], module: str) -> Candidate:
    def preference(candidate: Candidate) -> tuple[Any, ...]:
        path = candidate.path
        return path.stem.lower() != module, path.suffix.lower() != ".py", len(path.parts)

    candidates = sorted(candidates, key=preference)
    if len(candidates) == 1:
        return candidates[0]
    working = [each for each in candidates if each.written]
    if not working:
        return candidates[0]
    # Each file's reach: what it defines, and what it imports from the others.
    reach = {
        each.path: each.written.union(*(each.imported_from(other) for other in working))
        for each in candidates
    }
    everything = set.union(*reach.values())
    complete = [each for each in candidates if reach[each.path] == everything]
    rivals = [each for each in complete if each.written] or complete[:1]
    rivals = [each for each in rivals if not SET_ASIDE.search(each.path.name.lower())] or rivals
    if rivals and all(_same_work(rivals[0], other) for other in rivals[1:]):
        return rivals[0]
    names = " and ".join(str(each.path) for each in rivals or working)
    raise NeedsHuman(f"{names} hold different work, and only one file can be graded.")


def _same_work(one: Candidate, other: Candidate) -> bool:
    common = one.definitions.keys() & other.definitions.keys()
    return one.written == other.written and all(
        one.definitions[name] == other.definitions[name] for name in common
    )


def _cells(path: PurePosixPath, text: str) -> list[Cell]:
    if path.suffix.lower() == ".ipynb" or re.match(r'\s*{\s*"(cells|nbformat|metadata)"', text):
        try:
            cells = _notebook_cells(path.name, json.loads(text))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            if path.suffix.lower() == ".ipynb" and text.lstrip().startswith("{"):
                raise NeedsHuman(f"{path} is a damaged notebook; it needs saving again.") from None
            cells = [Cell(path.name, text)]  # A script that was only renamed.
    else:
        cells = [Cell(path.name, text)]
    if sum(len(cell.text) for cell in cells) > MAX_CODE:
        raise NeedsHuman(f"{path} holds more than the limit of {MAX_CODE:,} characters of code.")
    return [Cell(cell.label, re.sub(r"\r\n?", "\n", cell.text)) for cell in cells]


def _notebook_cells(name: str, notebook: Any) -> list[Cell]:
    return [
        Cell(f"{name}, cell {number}", "".join(cell["source"]))
        for number, cell in enumerate(notebook["cells"], 1)
        if cell["cell_type"] == "code"
    ]


def _program(
    main: Candidate, sources: dict[str, Candidate], files: dict[str, bytes], module: str
) -> Program:
    importable: dict[str, Candidate] = {}
    for folder in main.path.parents:  # The nearest folder wins a name.
        for source in sources.values():
            if source.path.suffix == ".py" and source.path.is_relative_to(folder):
                importable.setdefault(str(source.path.relative_to(folder)), source)
    # The main file keeps its own name, which its helpers may import.
    own_name = main.path.suffix == ".py" and main.path.stem.isidentifier()
    own_name = own_name and main.path.stem not in sys.stdlib_module_names
    path = main.path.name if own_name else f"{module}.py"
    if path in importable and importable[path] is not main:
        path = "submission.py"
    modules, text = {path: main.cells}, main.text
    while wanted := [
        name
        for name, source in importable.items()
        if source is not main and name not in modules and name != "check.py"
        if module_name(name).rpartition(".")[2] in set(re.findall(r"\w+", _imports(text)))
    ]:
        modules |= {name: importable[name].cells for name in wanted}
        text += "".join(f"\n{importable[name].text}" for name in wanted)
    data = {
        str(file.relative_to(main.path.parent)): content
        for name, content in files.items()
        if (file := PurePosixPath(name)).suffix.lower() not in (".py", ".ipynb", "")
        if file.name in text and file.is_relative_to(main.path.parent) and ".." not in file.parts
    }
    if sum(map(len, data.values())) > MAX_DATA:
        raise NeedsHuman(
            f"The data that {main.path} names is past the limit of {MAX_DATA:,} bytes."
        )
    return Program(str(main.path), path, modules, data)


def _imports(text: str) -> str:
    """The lines that import something, with any bracket that runs on from them."""
    lines = re.finditer(r"^.*import(?: *\([^)]*\)|.*)", text.replace("\\\n", " "), re.MULTILINE)
    return " ".join(line[0] for line in lines)
