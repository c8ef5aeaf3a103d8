"""Importing modules from memory, and hiding every package that graded code may not use."""

import os
import re
import sys
from collections.abc import Iterable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from autograder.judge.execution.packages import installed, modules_of
from autograder.judge.submission.program import module_name


class Importer:
    """Serves the modules at these paths. A subclass says how to run one."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = {module_name(path): path for path in paths}
        self.packages = {
            module_name(path[:end])
            for path in self.paths.values()
            for end, character in enumerate(path)
            if character == "/"
        }

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.paths and name not in self.packages:
            return None
        return ModuleSpec(name, self, is_package=name in self.packages)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if path := self.paths.get(module.__name__):
            # The reference finds data beside itself, as a student's file does.
            place = re.sub(r"^solutions/(?=\w+\.py)", "", path)
            module.__file__ = os.path.join(os.getcwd(), place)
            self.run(path, vars(module))

    def run(self, path: str, namespace: dict[str, Any]) -> None:
        raise NotImplementedError


class CourseImporter(Importer):
    def __init__(self, sources: dict[str, str]) -> None:
        super().__init__(sources)
        self.sources = sources

    def run(self, path: str, namespace: dict[str, Any]) -> None:
        exec(compile(self.sources[path], path, "exec"), namespace)


def share(sources: dict[str, str]) -> Importer:
    sys.meta_path.insert(0, importer := CourseImporter(sources))
    return importer


class Gate:
    """Stands in for Python's own finders, so that any other package seems not to be installed."""

    find_distributions = staticmethod(PathFinder.find_distributions)  # Packages ask their versions.

    def __init__(self, shared: Iterable[str], requirements: tuple[str, ...] = ()) -> None:
        self.shared = [*shared, *modules_of(installed(requirements))]
        self.allowed = {"numpy", "__main__", *self.shared, *sys.stdlib_module_names}
        self.finders = list(sys.meta_path)
        self.refused: list[str] = []

    def close(self) -> None:
        sys.meta_path[:] = [self]
        for name in [name for name in sys.modules if not self.admits(name)]:
            del sys.modules[name]

    def admits(self, name: str) -> bool:
        return name.partition(".")[0] in self.allowed or name.startswith("_sysconfigdata")

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not self.admits(name):
            self.refused.append(name)
            return None
        specs = (finder.find_spec(name, path, target) for finder in self.finders)
        return next(filter(None, specs), None)
