"""What went wrong as a program loaded, as far as it may have cost marks."""

import ast
import platform
import re
from collections.abc import Iterator

from autograder.judge.execution.outcome import Failure, Kind
from autograder.judge.scoring import messages
from autograder.judge.submission import newer_python
from autograder.judge.submission.dependencies import ANY_NAME, Outline, Statement
from autograder.judge.submission.parse import Broken, is_stub
from autograder.judge.submission.program import Place

MAX_NOTES = 8


class LoadNotes:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.program = outline, outline.program
        self.notes: dict[str, Place] = {}
        self.refused_imports: set[str] = set()  # Those that cost marks.
        self.review_reasons: dict[str, None] = {}  # Why the marks may not be fair.

    def in_order(self) -> list[str]:
        """As the cells run, so that a cause comes before what follows from it."""
        cells = (cell for cells in reversed(self.program.modules.values()) for cell in cells)
        rank = {cell.label: number for number, cell in enumerate(cells)}
        notes = sorted(self.notes, key=lambda n: (rank.get(self.notes[n].label, 0), self.notes[n]))
        return notes[:MAX_NOTES] + ["More statements failed after these."] * (
            len(notes) > MAX_NOTES
        )

    def explain(
        self, function: str, failures: list[Failure], skipped: dict[Place, Failure]
    ) -> None:
        """Takes in a function that lost points, and the failures of its calls."""
        undefined = {function} if failures else set()
        for failure in failures:
            undefined |= self.consider(failure)
            if "not callable" in failure.text:
                undefined.update(re.findall(r"(\w+)\(", self.source_of(failure)))
        if any(failure.kind is Kind.UNLOADABLE for failure in failures):
            for place, failure in skipped.items():
                self.note(place, messages.skipped(self.program, place, failure))
        if skipped:
            undefined |= self.note_needed(function, skipped)
        traced: set[str] = set()
        while undefined - traced:
            traced.add(name := min(undefined - traced))
            undefined |= self.trace(name, skipped)

    def note_needed(self, function: str, skipped: dict[Place, Failure]) -> set[str]:
        """Notes the failed statements that it depends on, and gives the names that they lacked."""
        needed, lacked = self.outline.needed_by(function), set()
        for statement in self.outline.statements:
            if not (failure := skipped.get(statement.place)):
                continue
            if isinstance(statement.node, Broken) and not statement.node.name:
                self.note_skipped(statement, failure)  # It may be the rest of a function.
            elif statement in needed and failure.kind.out_of_time:
                note = self.note_skipped(statement, failure)
                self.review(f"{note} {function} needs it, so its mark may be too low.")
            # A failed import or definition shows in the calls, if it matters.
            elif statement in needed and not (statement.is_free or _is_import(failure)):
                self.note_skipped(statement, failure)
                lacked |= self.consider(failure)
        return lacked

    def consider(self, failure: Failure) -> set[str]:
        """Takes in a failure that cost marks, and gives the name that it lacked, if any."""
        code, version = self.source_of(failure), None
        if failure.kind is Kind.SYNTAX:
            version = newer_python.needed_for_line(code)
        elif _is_import(failure) or "AttributeError" in failure.classes:
            version = newer_python.needed_for_error(failure.text)
        if version:
            self.review(
                f"{failure.label}, line {failure.line} ({code[:80]}) seems to need {version}, "
                f"and was run with an older version, on Python {platform.python_version()}."
            )
        elif "ModuleNotFoundError" in failure.classes and failure.name:
            self.refused_imports.add(messages.printable(failure.name))
        return {failure.name} if "NameError" in failure.classes and failure.name else set()

    def trace(self, name: str, skipped: dict[Place, Failure]) -> set[str]:
        """Says why `name` isn't what it should be, and gives the names that this leads to."""
        writers = self.outline.writers[name]
        further: set[str] = set()
        for statement in writers or self.outline.writers[ANY_NAME]:
            if failure := skipped.get(statement.place):
                further |= self.consider(failure)
                if not (isinstance(statement.node, Broken) and statement.node.name):
                    self.note_skipped(statement, failure)
        work = [each for each in writers if _defines_function(each, name)]
        if work and (last := writers[-1]) is not work[-1] and last.place not in skipped:
            self.note_at(last.place, f"replaces your function {name}. Take that line out.")
        elif not work and all(_is_stub(each) for each in writers):
            for place, why in self.definitions_not_run(name):
                self.note_at(place, f"defines {name}, but {why}")
        return further

    def definitions_not_run(self, name: str) -> Iterator[tuple[Place, str]]:
        word = re.escape(name)
        defining = re.compile(rf"^[ \t]*(def {word}\b|{word} *=[^=]|import .*\b{word}$)", re.M)
        for cells in self.program.modules.values():
            for cell in cells:
                if cell.ignored and (found := defining.search(cell.text)):
                    place = Place(cell.label, cell.text.count("\n", 0, found.start()) + 1)
                    yield place, f"it is in {cell.ignored}. Move it to a plain code cell."
        for statement in self.outline.statements:
            if isinstance(node := statement.node, Broken):
                continue
            inner = (n for n in ast.walk(node) if isinstance(n, ast.FunctionDef) and n is not node)
            line = next((each.lineno for each in inner if each.name == name), None)
            place = statement.place._replace(line=line or statement.place.line)
            if statement.in_main_block and name in statement.names.writes:
                yield (
                    place,
                    "it is in the `__main__` block, which grading doesn't run. Move it out.",
                )
            elif line:
                yield place, f"it is indented under line {node.lineno}. Move it out."

    def source_of(self, failure: Failure) -> str:
        return self.program.line(failure.label, failure.line)

    def note_skipped(self, statement: Statement, failure: Failure) -> str:
        return self.note(statement.place, messages.skipped(self.program, statement.place, failure))

    def note_at(self, place: Place, text: str) -> None:
        self.note(place, messages.printable(f"{messages.quoted(self.program, place)} {text}"))

    def note(self, place: Place, text: str) -> str:
        self.notes[text] = place
        return text

    def review(self, reason: str) -> None:
        self.review_reasons[messages.printable(reason)] = None


def _is_import(failure: Failure) -> bool:
    return "ImportError" in failure.classes


def _is_stub(statement: Statement) -> bool:
    return not isinstance(statement.node, Broken) and is_stub(statement.node)


def _defines_function(statement: Statement, name: str) -> bool:
    node = statement.node
    return (
        isinstance(node, ast.FunctionDef | Broken) and node.name == name and not _is_stub(statement)
    )
