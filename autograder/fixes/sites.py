"""A place in the student's code where an edit might go, and what is known about it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, permutations

from autograder.fixes.code import Splice

LOOPS = (ast.For, ast.While)
ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.ListComp)
OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Attribute, ast.Starred, ast.Subscript, ast.Compare)


@dataclass
class Context:
    """What the public cases and the rest of the file tell about one piece."""

    kinds: dict[str, set[str]] = field(default_factory=dict)  # Of the values that each name held.
    crash_lines: set[int] = field(default_factory=set)
    exceptions: list[str] = field(default_factory=list)  # That some case expects.
    functions: dict[str, ast.FunctionDef] = field(default_factory=dict)
    global_names: list[str] = field(default_factory=list)


class Source:
    """One piece, parsed."""

    def __init__(self, text: str, context: Context) -> None:
        self.text, self.context, self.tree = text, context, ast.parse(text)
        self.lines = text.split("\n")
        self.starts = [0, 0, *accumulate(len(line) + 1 for line in self.lines)]

    def offset(self, line: int, column: int) -> int:
        """Python counts columns in bytes."""
        return self.starts[line] + len(self.lines[line - 1].encode()[:column].decode())

    def span(self, node: ast.AST) -> tuple[int, int]:
        at = vars(node)
        start = self.offset(at["lineno"], at["col_offset"])
        return start, self.offset(at["end_lineno"], at["end_col_offset"])

    def of(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def sites(self) -> Iterator["Site"]:
        def below(node: ast.AST, parent: Site | None) -> Iterator[Site]:
            for name, value in ast.iter_fields(node):
                for child in value if isinstance(value, list) else [value]:
                    if isinstance(child, ast.AST) and _can_matter(name, child):
                        site = Site(self, child, parent, name)
                        if isinstance(child, ast.expr | ast.stmt):
                            yield site
                        yield from below(child, site)

        return below(self.tree, None)


def _can_matter(role: str, node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom() | ast.JoinedStr():
            return False
    return role not in ("annotation", "returns", "ctx", "op", "ops", "msg")


@dataclass
class Site:
    source: Source
    node: ast.AST
    parent: "Site | None"
    role: str  # The field of its parent that holds it, such as "test" or "args".

    @property
    def line(self) -> int:
        line: int = vars(self.node)["lineno"]
        return line

    @property
    def text(self) -> str:
        return self.source.of(self.node)

    @property
    def above(self) -> ast.AST | None:
        return self.parent.node if self.parent else None

    @cached_property
    def ancestors(self) -> list["Site"]:
        return [self.parent, *self.parent.ancestors] if self.parent else []

    @property
    def siblings(self) -> list[ast.stmt]:
        """The block that a statement is in."""
        return list(getattr(self.above, self.role)) if self.above else []

    @property
    def indent(self) -> str:
        return re.split(r"\S", self.source.lines[self.line - 1])[0]

    @property
    def in_loop(self) -> bool:
        return any(isinstance(each.node, LOOPS) for each in self.ancestors)

    @cached_property
    def function(self) -> "Site | None":
        return next((s for s in self.ancestors if isinstance(s.node, ast.FunctionDef)), None)

    @cached_property
    def bound(self) -> list[str]:
        """The parameters and variables of a function, and of those around it."""
        inside = list(ast.walk(self.node))
        names = [node.arg for node in inside if isinstance(node, ast.arg)]
        names += [n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        return list(dict.fromkeys([*names, *(self.function.bound if self.function else [])]))

    @cached_property
    def attributes(self) -> list[str]:
        return list(dict.fromkeys(re.findall(r"\bself\.\w+\b(?!\()", self.source.text)))

    @property
    def names(self) -> list[str]:
        return [*self.function.bound, *self.function.attributes] if self.function else []

    @property
    def parameters(self) -> dict[str, ast.expr | None]:
        """Those of the function around it, with their defaults."""
        node = self.function.node if self.function else None
        return parameters_of(node) if isinstance(node, ast.FunctionDef) else {}

    @property
    def optional(self) -> list[str]:
        defaults = self.parameters.items()
        return [name for name, d in defaults if isinstance(d, ast.Constant) and d.value is None]

    def kinds(self, name: str) -> set[str]:
        return self.source.context.kinds.get(name, set()) - {"NoneType"}

    def holding(self, *kinds: str) -> list[str]:
        """The names that held such a value. One that no run reached might hold anything."""
        return [name for name in self.names if self.may_hold(name, *kinds)]

    def may_hold(self, name: str, *kinds: str) -> bool:
        return any(each.startswith(kinds) for each in self.kinds(name)) or not self.kinds(name)

    @cached_property
    def entries(self) -> list[str]:
        """The arguments that are arrays, indexed in each way by the loops around this place."""
        loops = [s.node for s in self.ancestors if isinstance(s.node, ast.For)]
        inner = [g for s in self.ancestors for g in getattr(s.node, "generators", [])]
        targets = [n for loop in [*loops[::-1], *inner] for n in ast.walk(loop.target)]
        names = [*self.parameters, *(n.id for n in targets if isinstance(n, ast.Name))]
        indices = [name for name in dict.fromkeys(names) if "int" in self.kinds(name)][-3:]
        found = []
        for name in self.parameters:
            for depth in (1, 2, 3):
                if f"array{depth}" in self.kinds(name):
                    orders = permutations(indices, min(depth, len(indices)))
                    found += [name + "".join(f"[{i}]" for i in order) for order in orders]
                    found += [f"{name}.T"] * (depth == 2 and not indices)
        return found

    def becomes(self, text: str) -> Splice:
        """Puts `text` in its place, in brackets if an operator beside it would split it."""
        bare = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", re.sub(r"\([^()]*\)", "", text))
        if isinstance(self.above, OPERATIONS) and self.role != "slice" and " " in bare:
            start, end = self.source.span(self.node)
            if self.source.text[start - 1] + self.source.text[end : end + 1] != "()":
                text = f"({text})"
        return Splice(*self.source.span(self.node), text)

    def preceded_by(self, *lines: str) -> Splice:
        start = self.source.starts[self.line]
        return Splice(start, start, "".join(f"{self.indent}{line}\n" for line in lines))


def parameters_of(function: ast.FunctionDef) -> dict[str, ast.expr | None]:
    given = function.args
    names = [each.arg for each in (*given.posonlyargs, *given.args)]
    defaults = [*[None] * (len(names) - len(given.defaults)), *given.defaults]
    keywords = zip((each.arg for each in given.kwonlyargs), given.kw_defaults, strict=True)
    return dict(zip(names, defaults, strict=True)) | dict(keywords)


def number_in(node: ast.AST) -> float | None:
    match node:
        case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value) | float(value))):
            return -value
        case ast.BinOp(ast.Constant(10), ast.Pow(), power) if abs(n := number_in(power) or 99) < 99:
            return float(10**n)
    return None
