"""Importing a student's modules from memory, past the statements that go wrong."""

import __future__

import ast
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from autograder.judge.submission.parse import UNGRADED, Broken, Cell, module_name, statements

Statement = tuple[str, int, int]  # A cell's label, a line and a column.
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
# Annotations are never evaluated, so one that names a missing package does no harm.
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


class Importer:
    """Serves modules whose source is at hand."""

    def __init__(self, modules: dict[str, list[Cell]]) -> None:
        self.modules = {module_name(path): (path, cells) for path, cells in modules.items()}
        self.packages = {
            module_name(path[:end]) for path in modules for end, c in enumerate(path) if c == "/"
        }
        self.names = self.modules.keys() | self.packages

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.names or name.partition(".")[0] in sys.stdlib_module_names:
            return None
        return ModuleSpec(name, self, is_package=name in self.packages)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path, cells = self.modules.get(module.__name__, ("", []))
        module.__file__ = os.path.join(os.getcwd(), path)
        for cell in cells:
            self.run(cell, vars(module))

    def run(self, cell: Cell, namespace: dict[str, Any]) -> None:
        exec(compile(cell.text, cell.label, "exec"), namespace)


def share(sources: dict[str, str]) -> Importer:
    importer = Importer({path: [Cell(path, text)] for path, text in sources.items()})
    sys.meta_path.insert(0, importer)
    return importer


class Gate:
    """Refuses every other package, whether or not this machine has it."""

    def __init__(self, shared: Sequence[str]) -> None:
        self.allowed = {"numpy", "__main__", *shared, *sys.stdlib_module_names}
        self.listed = ", ".join([*shared, "NumPy or the standard library"])
        for name in [name for name in sys.modules if not self.admits(name)]:
            del sys.modules[name]

    def admits(self, name: str) -> bool:
        return name.partition(".")[0] in self.allowed or name.startswith("_sysconfigdata")

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if not self.admits(name):
            message = f"can't import {name}: it isn't among your files, or in {self.listed}"
            raise ModuleNotFoundError(message, name=name)


class ForgivingImporter(Importer):
    """Runs one statement at a time, and goes on after one that fails."""

    def __init__(
        self,
        modules: dict[str, list[Cell]],
        skip: set[Statement],
        timed: Callable[[Statement], AbstractContextManager[None]],
        in_a_hurry: Callable[[], bool],
    ) -> None:
        super().__init__(modules)
        self.skip, self.timed, self.in_a_hurry = skip, timed, in_a_hurry
        self.failures: list[tuple[Statement, BaseException]] = []
        self.defined: set[str] = set()

    def run(self, cell: Cell, namespace: dict[str, Any]) -> None:
        ungraded = cell.text.startswith(UNGRADED)
        with self.timed((cell.label, 0, 0)):
            parsed = [] if (cell.label, 0, 0) in self.skip else statements(cell)
        for node in _one_import_each(parsed):
            where = (cell.label, node.lineno, getattr(node, "col_offset", 0))
            definition = isinstance(node, DEFINITIONS)
            if where in self.skip or (ungraded and not definition):
                continue
            try:
                if isinstance(node, Broken):
                    raise node.error
                if definition or not (self.in_a_hurry() and self.is_experiment(node)):
                    with self.timed(where):
                        tree = ast.Module([node], [])
                        exec(compile(tree, cell.label, "exec", LAZY_ANNOTATIONS), namespace)
            except BaseException as error:
                if not ungraded:
                    self.failures.append((where, error))
                if isinstance(node, Broken | ast.FunctionDef) and node.name:
                    namespace[node.name] = _raiser(error)
                if isinstance(error, MemoryError):
                    raise
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.defined.add(node.name)

    def is_experiment(self, node: ast.stmt) -> bool:
        """Whether the statement only tries the student's functions out, as far as one can tell."""
        parts = list(ast.walk(node))
        if isinstance(node, ast.Assign | ast.AnnAssign):
            calls = [part.func for part in parts if isinstance(part, ast.Call)]
            return any(isinstance(f, ast.Name) and f.id in self.defined for f in calls)
        return not any(isinstance(part, DEFINITIONS) for part in parts)


def _one_import_each(nodes: list[ast.stmt | Broken]) -> Iterator[ast.stmt | Broken]:
    """Splits `import a, b`, so that a missing `a` doesn't take `b` with it."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), alias) for alias in node.names)
        else:
            yield node


def _raiser(error: BaseException) -> Callable[..., NoReturn]:
    """Stands in for a function that couldn't be defined, and tells its callers why."""
    origin = error.__traceback__

    def undefined(*arguments: Any, **options: Any) -> NoReturn:
        raise error.with_traceback(origin)

    return undefined
