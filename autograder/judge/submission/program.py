"""A submission once it has been read: its code, as cells, and its data."""

from dataclasses import dataclass, field
from typing import NamedTuple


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

    @property
    def cells(self) -> list[Cell]:
        return [cell for cells in self.modules.values() for cell in cells if not cell.ignored]

    def line(self, label: str, number: int) -> str:
        lines = next((cell.text.split("\n") for cell in self.cells if cell.label == label), [])
        return lines[number - 1].strip() if 0 < number <= len(lines) else ""


def module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
