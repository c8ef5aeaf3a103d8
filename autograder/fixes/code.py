"""A student's code as top-level statements of text, and an edit of one."""

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from autograder.judge.submission.dependencies import Outline, Statement
from autograder.judge.submission.parse import Broken
from autograder.judge.submission.program import Program, module_name


class Odds(IntEnum):
    """How likely an edit is to be the true fix, if it helps. The likelier are tried first."""

    LIKELY = 1
    POSSIBLE = 2
    LONG_SHOT = 3


class Splice(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Piece:
    """One top-level statement, such as a function."""

    module: str
    label: str
    text: str
    origins: tuple[int, ...]  # For each of its lines, the line of the student's file.
    span: range  # The lines that it took up in that file.

    def spliced(self, splices: list[Splice]) -> "Piece":
        text, origins = self.text, list(self.origins)
        for start, end, new in sorted(splices, reverse=True):
            first, lost = text.count("\n", 0, start), text.count("\n", start, end)
            old = origins[first : first + lost + 1]
            kept = new.count("\n") + 1
            padded = [*old[:1] * kept, *old]
            origins[first : first + lost + 1] = [old[0], *padded[len(padded) - kept + 1 :]]
            text = text[:start] + new + text[end:]
        if len(splices) > 1:  # A line that has moved is known by its text.
            before = [line.strip() for line in self.text.split("\n")]
            for index, line in enumerate(line.strip() for line in text.split("\n")):
                if before.count(line) == 1:
                    origins[index] = self.origins[before.index(line)]
        return replace(self, text=text, origins=tuple(origins))


Code = tuple[Piece, ...]


@dataclass(frozen=True)
class Edit:
    name: str
    odds: Odds
    piece: int
    line: int  # In the piece, from 1: where the student should look.
    splices: tuple[Splice, ...]
    adds_logic: bool = False  # Such an edit can make up for a fault that lies elsewhere.

    def overlaps(self, other: "Edit") -> bool:
        pairs = ((ours, theirs) for ours in self.splices for theirs in other.splices)
        return self.piece == other.piece and any(
            ours.start <= theirs.end and theirs.start <= ours.end for ours, theirs in pairs
        )


def edited(code: Code, edits: Iterable[Edit]) -> Code:
    splices: dict[int, list[Splice]] = {}
    for edit in edits:
        splices.setdefault(edit.piece, []).extend(edit.splices)
    return tuple(p.spliced(splices[i]) if i in splices else p for i, p in enumerate(code))


def pieces_of(outline: Outline) -> tuple[Code, dict[str, set[int]]]:
    """The code that has to run, and which pieces of it each graded function depends on."""
    needs = {function: _needed(outline, function) for function in outline.graded}
    needed = set().union(*needs.values())
    texts = {cell.label: cell.text.split("\n") for cell in outline.program.cells}
    pieces: dict[Statement, Piece] = {}
    for path in outline.program.modules:
        for each in outline.of_module(path):
            if each in needed or (each.is_free and not each.in_main_block):
                label, span = each.place.label, _span(each.node)
                text = "\n".join(texts[label][span.start - 1 : span.stop - 1])
                pieces[each] = Piece(module_name(path), label, text, tuple(span), span)
    # Statements that share a line are one piece.
    code = tuple(dict.fromkeys(pieces[each] for each in outline.statements if each in pieces))
    index = {piece: number for number, piece in enumerate(code)}
    return code, {name: {index[pieces[each]] for each in used} for name, used in needs.items()}


def _needed(outline: Outline, function: str) -> set[Statement]:
    """What a statement with a syntax error reads isn't known, so each of its words counts."""
    broken = (each.node for each in outline.needed_by(function) if isinstance(each.node, Broken))
    return outline.needed_by(function, *(w for node in broken for w in words_in(node.text)))


def _span(node: ast.stmt | Broken) -> range:
    if isinstance(node, Broken):
        return range(node.lineno, node.lineno + node.text.rstrip().count("\n") + 1)
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    return range(first, (node.end_lineno or first) + 1)


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W\d]\w*", text)


def program_with(program: Program, pieces: Iterable[Piece]) -> Program:
    """The program with these edited pieces in place of their originals."""
    lines = {cell.label: cell.text.split("\n") for cell in program.cells}
    for piece in sorted(pieces, key=lambda piece: -piece.span.start):
        lines[piece.label][piece.span.start - 1 : piece.span.stop - 1] = piece.text.split("\n")
    modules = {
        path: [c if c.ignored else replace(c, text="\n".join(lines[c.label])) for c in cells]
        for path, cells in program.modules.items()
    }
    return replace(program, modules=modules)
