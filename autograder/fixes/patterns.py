"""Edits that are written as a pattern and what it becomes.

In a pattern, `A` to `D` stand for any expression and `X` for a variable. In what it becomes, the
words of `CHOICES` stand for each thing of that sort that is at hand.
"""

import ast
import re
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from autograder.fixes.sites import ATOMS, Site

CHOICES: dict[str, Callable[[Site], list[str]]] = {
    "LIST": lambda site: site.holding("array"),
    "SCALAR": lambda site: [n for n in site.holding("float") if n in site.parameters or "." in n],
    "FLOAT": lambda site: site.holding("float"),
    "PARAMETER": lambda site: [n for n in site.holding("float", "int") if n in site.parameters],
    "OPTIONAL": lambda site: site.optional,
    "ENTRY": lambda site: site.entries,
    "ERROR": lambda site: site.source.context.exceptions,
}
HOLE = re.compile(rf"\b([A-DX]|{'|'.join(CHOICES)})\b")


class Rewrite:
    def __init__(
        self, pattern: str, *results: str, where: Callable[[Site], object] = lambda site: True
    ) -> None:
        statement = ast.parse(pattern).body[0]
        self.pattern = statement.value if isinstance(statement, ast.Expr) else statement
        self.results, self.where = results, where

    def may_fit(self, node: ast.AST) -> bool:
        return isinstance(self.pattern, ast.Name | type(node))

    def __call__(self, site: Site) -> Iterator[str]:
        holes: dict[str, ast.AST] = {}
        is_read = isinstance(getattr(site.node, "ctx", ast.Load()), ast.Load)
        if is_read and _match(self.pattern, site.node, holes) and self.where(site):
            for result in self.results:
                words = [word for word in CHOICES if word in result]
                result = result.replace("\n", f"\n{site.indent}")
                for chosen in product(*(CHOICES[word](site) for word in words)):
                    yield _filled(result, holes, dict(zip(words, chosen, strict=True)), site)


def _match(pattern: Any, node: Any, holes: dict[str, ast.AST]) -> bool:
    if isinstance(pattern, ast.Name) and HOLE.match(pattern.id):
        if not isinstance(node, ast.Name if pattern.id == "X" else ast.expr):
            return False
        first = holes.setdefault(pattern.id, node)
        return first is node or ast.unparse(first) == ast.unparse(node)
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        pairs = zip(pattern, node, strict=False)
        return len(pattern) == len(node) and all(_match(*pair, holes) for pair in pairs)
    if isinstance(pattern, ast.AST):
        fields = (name for name in pattern._fields if name != "ctx")
        return all(_match(getattr(pattern, name), getattr(node, name), holes) for name in fields)
    return bool(pattern == node)


def _filled(result: str, holes: dict[str, ast.AST], chosen: dict[str, str], site: Site) -> str:
    def fill(hole: re.Match[str]) -> str:
        if hole[0] in chosen:
            return chosen[hole[0]]
        node = holes[hole[0]]
        before, after = result[: hole.start()].rstrip(), result[hole.end() :]
        alone = before[-1:] in "(,=" and after[:1] in "),"
        text = site.source.of(node)
        return text if isinstance(node, ATOMS) or (alone and "\n" not in text) else f"({text})"

    return HOLE.sub(fill, result)
