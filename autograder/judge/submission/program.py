"""A submission once it has been read: its code, as cells, and its data."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from autograder.judge.suite.arguments import SHARED
from autograder.judge.suite.model import Suite


class Place(NamedTuple):
    """Where a top-level statement starts."""

    label: str
    line: int
    column: int = 0


@dataclass(frozen=True)
class Cell:
    """A whole script, or one cell of a notebook."""

    label: str  # "planning.py", or "planning.ipynb, cell 3"
    text: str
    ignored: str = ""  # Why it isn't run, as in "a Markdown cell".


@dataclass
class Program:
    file: str
    main: str  # The path of the module to call.
    modules: dict[str, list[Cell]]
    data: dict[str, bytes] = field(default_factory=dict)  # Files for the child's folder.
    notebook: bool = False  # If so, `__name__` is "__main__", as in a kernel.
    unreadable: list[str] = field(default_factory=list)  # What is wrong with other files.

    @staticmethod
    def of(main: str, sources: dict[str, str]) -> "Program":
        return Program(main, main, {path: [Cell(path, text)] for path, text in sources.items()})

    def with_course_files(self, suite: Suite) -> "Program":
        """As in a student's folder. Their own copy of a file counts, outside the shared package."""
        given = modules_used(suite.given, [cell.text for cell in self.cells]) if suite.given else {}
        modules = {path: [Cell(path, text)] for path, text in given.items()} | self.modules
        own = {path: data for path, data in self.data.items() if not path.startswith(f"{SHARED}/")}
        return replace(self, modules=self.modules | modules, data=self.data | suite.data | own)

    @property
    def cells(self) -> list[Cell]:
        return [cell for cells in self.modules.values() for cell in cells if not cell.ignored]

    def line(self, label: str, number: int) -> str:
        lines = next((cell.text.split("\n") for cell in self.cells if cell.label == label), [])
        return lines[number - 1].strip() if 0 < number <= len(lines) else ""


def modules_used(sources: dict[str, str], code: list[str]) -> dict[str, str]:
    """Those of `sources` that the code names, and those that they do."""
    used: dict[str, str] = {}
    while code:
        words = set(re.findall(r"\w+", "\n".join(code)))
        new = [path for path in sources if path not in used and re.split("[/.]", path)[0] in words]
        used |= {path: sources[path] for path in new}
        code = [sources[path] for path in new]
    return used


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
