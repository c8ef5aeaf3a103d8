"""The one reader: every interface turns a student's files into a program here."""

import json
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from importlib.util import decode_source
from pathlib import Path, PurePosixPath

from autograder.errors import NeedsHuman
from autograder.judge.submission import notebook
from autograder.judge.submission.choose import Choice, Source, is_expected, is_set_aside
from autograder.judge.submission.file_tree import Node, on_disk, why_locked
from autograder.judge.submission.program import Cell, Program, module_name
from autograder.judge.submission.unpack import DATA, NOTEBOOKS, SCRIPTS, is_archive, read_nodes
from autograder.judge.suite.model import Suite, packages_in

Files = dict[str, bytes]

MAX_CODE = 100_000  # In one file. That parses well within a statement's time limit.
MAX_PROGRAM = 300_000
MAX_DATA = 5_000_000
CODE_SUFFIXES = {".py", ".ipynb", ".txt", ".json", ""}
NOTEBOOK_START = re.compile(rb'(\xef\xbb\xbf)?\s*{\s*"(cells|nbformat|metadata)"')
# Any byte of an old encoding becomes a letter, so that a name with an accent is still a name.
LETTERS = {0xDC00 + n: n if chr(n).isidentifier() else n + 0x100 for n in range(0x80, 0x100)}


def decode(data: bytes) -> str:
    """As Python reads a file. One that Python would refuse is still graded."""
    with suppress(SyntaxError, ValueError, LookupError):
        if b"\0" not in data:
            return decode_source(data)
    encoding = json.detect_encoding(data)
    text = data.decode(encoding, "surrogateescape" if "8" in encoding else "replace")
    return re.sub(r"\r\n?", "\n", text.translate(LETTERS))


def read_program(files: Files, suite: Suite, choice: str | None = None) -> Program:
    """The file to grade, with the helper modules and data that it names."""
    sources, unreadable = _sources(files, suite)
    if choice:
        names = sorted(sources.keys() | unreadable.keys())
        if (name := _named(choice, names)) in unreadable:
            raise NeedsHuman(unreadable[name])
        return _program(sources[name], sources, files, suite)
    chooser = Choice(list(sources.values()), suite)
    if not chooser.candidates:
        raise NeedsHuman(" ".join(unreadable.values()) or _no_code(files, sources, suite))
    main = chooser.best()
    if unreadable and not chooser.written(main):
        raise NeedsHuman(" ".join(unreadable.values()))
    program = _program(main, sources, files, suite)
    program.unreadable += [
        problem
        for name, problem in unreadable.items()
        if not is_set_aside(PurePosixPath(name), suite.module)
    ]
    return program


def read_cells(name: str, cells: list[Cell], files: Files, suite: Suite) -> Program:
    """The cells that a kernel has run, beside these files."""
    sources, _ = _sources(files, suite)
    main = _add_notebook(PurePosixPath(name), cells, sources, suite.module)
    return _program(main, sources, files, suite)


def files_in_use(folder: Path, suite: Suite, start: Iterable[str] = (), text: str = "") -> Files:
    """Of a folder that may hold anything: the files `start`, and those that code names.

    By default it starts from every script and notebook.
    """
    unread = {node.name: node for node in on_disk(folder).children() if not is_archive(node)}
    for ours in ("autograder", "check.py", *packages_in(suite.shared)):
        unread.pop(ours, None)
    names = list(start) or [name for name in unread if name.lower().endswith(SCRIPTS + NOTEBOOKS)]
    files: Files = {}
    while names:
        for name in names:
            new = _read_entry(unread.pop(name), suite) if name in unread else {}
            files |= new
            code = (data for path, data in new.items() if path.endswith((".py", ".ipynb")))
            text += "".join(decode(notebook.without_outputs(data)) for data in code)
        words, text = {*re.findall(r"\w+", text), *re.findall(r"[\w-]+", text)}, ""
        names = [name for name in unread if re.split(r"[ .]", name)[0] in words]
    return files


def _read_entry(node: Node, suite: Suite) -> Files:
    expected = is_expected(PurePosixPath(node.name), suite.module)
    if expected and (problem := why_locked(node)):
        raise NeedsHuman(problem)
    try:  # Inside a folder of its own, so that it keeps its name.
        return read_nodes([_without_locked(Node("", "folder", children=lambda: [node]))])
    except NeedsHuman:
        if expected:
            raise
        return {}  # Too large. If it is needed, a test will say.


def _without_locked(folder: Node) -> Node:
    """Leaves out the files that another program has locked, as Excel does on Windows."""

    def is_locked(node: Node) -> bool:
        if problem := node.name.lower().endswith(SCRIPTS + NOTEBOOKS + DATA) and why_locked(node):
            print(f"Note: {problem} This check goes on without it.", file=sys.stderr)
        return bool(problem)

    def children() -> list[Node]:
        return [_without_locked(node) for node in folder.children() if not is_locked(node)]

    return replace(folder, children=children)


def _sources(files: Files, suite: Suite) -> tuple[dict[str, Source], dict[str, str]]:
    """The files of code, and what is wrong with each one that may hold work but can't be read."""
    ours = {"autograder", *packages_in(suite.shared)}
    sources: dict[str, Source] = {}
    unreadable = {}
    for name, data in sorted(files.items()):
        path = PurePosixPath(name)
        handed_out = any(p.name in ours and f"{p}/__init__.py" in files for p in path.parents)
        if handed_out or path.suffix.lower() not in CODE_SUFFIXES:
            continue
        try:
            if _is_notebook(path, data):
                _add_notebook(path, notebook.typed_cells(name, data), sources, suite.module)
            elif path.suffix != ".json":
                cells = [Cell(path.name, notebook.without_timing(decode(data)))]
                sources[name] = Source(path, _within_limit(path, cells))
        except NeedsHuman as problem:
            if path.suffix == ".ipynb" or any(f.encode() in data for f in suite.functions):
                unreadable[name] = str(problem)
    return sources, unreadable


def _is_notebook(path: PurePosixPath, data: bytes) -> bool:
    """A notebook under any name, or a `.ipynb` that isn't a renamed script."""
    if path.suffix.lower() != ".ipynb":
        return bool(NOTEBOOK_START.match(data))
    return b'"cell_type"' in data or not re.search(
        r"(?m)^(def|import|from) ", decode(data[:99_999])
    )


def _add_notebook(
    path: PurePosixPath, typed: list[Cell], sources: dict[str, Source], module: str
) -> Source:
    cells = [notebook.as_python(cell, f"{module}.py") for cell in _within_limit(path, typed)]
    for name, text in notebook.files_written(typed):
        if name != f"{module}.py":
            written = path.parent / name
            sources.setdefault(str(written), Source(written, [Cell(written.name, text)]))
    sources[str(path)] = Source(path, cells, notebook=True)
    return sources[str(path)]


def _within_limit(path: PurePosixPath, cells: list[Cell]) -> list[Cell]:
    if sum(len(cell.text) for cell in cells if not cell.ignored) > MAX_CODE:
        raise NeedsHuman(f"{path} holds more than the limit of {MAX_CODE:,} characters of code.")
    return [cell for cell in cells if len(cell.text) <= MAX_CODE]  # Not a pasted picture.


def _named(choice: str, names: list[str]) -> str:
    matches = [name for name in names if f"/{name}".lower().endswith(f"/{choice}".lower())]
    if choice in names or len(matches) == 1:
        return choice if choice in names else matches[0]
    raise NeedsHuman(f"{choice} doesn't name exactly one of these files: {', '.join(names)}.")


def _no_code(files: Files, sources: dict[str, Source], suite: Suite) -> str:
    empty = {name for name, source in sources.items() if not source.text.strip()}
    sent = [name + " (no code)" * (name in empty) for name in sorted(files)[:8]]
    return (
        f"No file defines {suite.functions[0]} or any other graded function. "
        f"What was sent: {', '.join(sent) or 'nothing'}. "
        f"The work should be in {suite.module}.py or {suite.module}.ipynb."
    )


def _program(main: Source, sources: dict[str, Source], files: Files, suite: Suite) -> Program:
    helpers = _helpers(main, sources.values())
    # The main file keeps its own name where it can, since its helpers may import it.
    own_name = main.path.suffix == ".py" and main.path.stem.isidentifier()
    path = main.path.name if own_name and main.path.stem not in sys.stdlib_module_names else ""
    path = path or ("submission.py" if f"{suite.module}.py" in helpers else f"{suite.module}.py")
    text = "\n".join(source.text for source in (main, *helpers.values()))
    data = {
        str(file.relative_to(main.path.parent)): content
        for name, content in files.items()
        if (file := PurePosixPath(name)).suffix.lower() not in (".ipynb", "") and file != main.path
        if file.name in text and file.is_relative_to(main.path.parent) and ".." not in file.parts
    }
    for what, size, most in (
        ("code", len(text), MAX_PROGRAM),
        ("data", sum(map(len, data.values())), MAX_DATA),
    ):
        if size > most:
            raise NeedsHuman(f"{main.path} uses more {what} than the limit of {most:,} bytes.")
    modules = {path: main.cells} | {name: source.cells for name, source in helpers.items()}
    return Program(str(main.path), path, modules, data, main.notebook)


def _helpers(main: Source, sources: Iterable[Source]) -> dict[str, Source]:
    """The modules that `main` may load, and those that they may, by their path from it."""
    others = [s for s in sources if s is not main and s.path.suffix in (".py", ".ipynb")]
    importable: dict[str, Source] = {}
    for folder in main.path.parents:  # The nearest folder wins a name.
        for source in (each for each in others if each.path.is_relative_to(folder)):
            importable.setdefault(str(source.path.relative_to(folder)), source)
    if "sys.path" in main.text:  # Then any folder may be on the path.
        importable = {source.path.name: source for source in others} | importable
    for name in ("check.py", main.path.name):
        importable.pop(name, None)
    helpers: dict[str, Source] = {}
    unread = [main]
    while unread:
        user = unread.pop()
        for name, source in list(importable.items()):
            stem = module_name(name.removesuffix(".ipynb")).rpartition(".")[2]
            if stem in user.imports and (not source.notebook or source.path.name in user.text):
                unread.append(helpers.setdefault(name, importable.pop(name)))
    return helpers
