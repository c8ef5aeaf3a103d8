"""Running a student's modules one statement at a time, past the statements that go wrong."""

import __future__

import ast
import builtins
import importlib.util
import posixpath
import shlex
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache
from types import ModuleType
from typing import Any, NoReturn

from autograder.judge.execution.child.importer import Gate, Importer
from autograder.judge.submission.dependencies import Outline
from autograder.judge.submission.parse import Broken
from autograder.judge.submission.program import Place

# Annotations are never evaluated, so one that names a missing package does no harm.
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
# Python has loaded these before it looks at a script's folder, so no file can replace them.
PRELOADED = {"abc", "codecs", "encodings", "io", "numpy", "os", "site", "stat", "__main__"}


class StudentImporter(Importer):
    def __init__(
        self,
        outline: Outline,
        skip: set[Place],
        timed: Callable[[Place], AbstractContextManager[None]],
        gate: Gate,
    ) -> None:
        super().__init__(outline.program.modules)
        self.outline, self.skip, self.timed, self.gate = outline, skip, timed, gate
        self.errors: dict[Place, BaseException] = {}
        for name in (*PRELOADED, *sys.builtin_module_names, *gate.shared):
            self.paths.pop(name, None)
            self.packages.discard(name)
        # As in plain Python, a helper hides the standard module of its name.
        self.hidden = {name: sys.modules.pop(name) for name in self.paths if name in sys.modules}
        vars(builtins)["get_ipython"] = lambda: Shell(self)

    def exec_module(self, module: ModuleType) -> None:
        if (name := module.__name__) in sys.stdlib_module_names:
            # Libraries still need the standard one, and in a kernel it would come first.
            standard = cache(lambda: self.hidden.get(name) or self.standard_module(name))
            vars(module)["__getattr__"] = lambda attribute: getattr(standard(), attribute)
        program = self.outline.program
        if program.notebook and self.paths.get(name) == program.main:
            module.__name__, sys.modules["__main__"] = "__main__", module
            self.paths["__main__"] = program.main
        super().exec_module(module)

    def standard_module(self, name: str) -> ModuleType | None:
        if not (spec := self.gate.find_spec(name)) or not spec.loader:
            return None
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        return module

    def run(self, path: str, namespace: dict[str, Any]) -> None:
        for statement in self.outline.of_module(path):
            if (place := statement.place) in self.skip:
                continue
            self.gate.refused.clear()
            try:
                if isinstance(node := statement.node, Broken):
                    raise node.error
                with self.timed(place):
                    _execute(node, place, namespace)
                    if self.gate.refused and isinstance(node, ast.Try):
                        self.finish_imports(node, place, namespace)
            except BaseException as error:
                self.errors[place] = error
                if isinstance(node, Broken | ast.FunctionDef) and node.name:
                    namespace[node.name] = _raiser(error)
                if isinstance(error, MemoryError):
                    raise

    def finish_imports(self, block: ast.Try, place: Place, namespace: dict[str, Any]) -> None:
        """A package that only grading lacks mustn't take the block's other imports with it."""
        refused = self.gate.refused[0]
        self.errors[place] = ModuleNotFoundError(f"No module named {refused!r}", name=refused)
        imported = {name: namespace.get(name) for name in ("__name__", "__package__")}
        for node in block.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                with suppress(ImportError):
                    _execute(node, place, imported)
        namespace.update(imported | namespace)


class Shell:
    """Stands for IPython. `%run` works, and every other magic does nothing."""

    def __init__(self, importer: StudentImporter) -> None:
        self.importer = importer

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments, **options: None

    def run_line_magic(self, magic: str, line: str) -> None:
        if magic != "run":
            return
        words, caller = shlex.split(line), sys._getframe(1).f_globals
        name = posixpath.normpath(next(word for word in words if word[0] != "-"))
        paths = {name, f"{name}.py"} & self.importer.outline.program.modules.keys()
        if not paths:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        shares_names = "-i" in words or name.endswith(".ipynb")
        namespace = caller if shares_names else {"__name__": "__main__", "__file__": name}
        self.importer.run(paths.pop(), namespace)
        caller.update({key: value for key, value in namespace.items() if key[:2] != "__"})


def _execute(node: ast.stmt, place: Place, namespace: dict[str, Any]) -> None:
    exec(compile(ast.Module([node], []), place.label, "exec", LAZY_ANNOTATIONS), namespace)


def _raiser(error: BaseException) -> Callable[..., NoReturn]:
    """Stands in for a function that couldn't be defined, and tells its callers why."""
    origin = error.__traceback__

    def undefined(*arguments: Any, **options: Any) -> NoReturn:
        raise error.with_traceback(origin)

    return undefined
