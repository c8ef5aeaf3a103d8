"""The student's starting file: the reference without its answers.

It has the graded functions and classes, whatever is marked GIVEN, and the imports and constants
that those lines or their docstrings name. Any other helper is an answer.
"""

import ast
import copy
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from autograder.authoring.solution_markers import Unsolved, first_line
from autograder.judge.submission.dependencies import Names, is_main_block
from autograder.judge.suite.model import Suite

Definition = ast.FunctionDef | ast.ClassDef
Import = ast.Import | ast.ImportFrom
BLANK = "raise NotImplementedError"


@dataclass
class Stubs:
    docstring: str
    imports: str  # With the constants and the given code.
    functions: dict[str, str]

    @property
    def script(self) -> str:
        opening = "\n\n".join(filter(None, [self.docstring, self.imports]))
        return "\n\n\n".join(filter(None, [opening, *self.functions.values()])) + "\n"


def stubs_of(suite: Suite) -> Stubs:
    return _stubs(suite.reference, suite.staff[suite.reference], tuple(suite.functions))


@cache
def _stubs(path: str, source: str, graded: tuple[str, ...]) -> Stubs:
    return _StubWriter(Unsolved(path, source), graded).stubs()


class _StubWriter:
    def __init__(self, source: Unsolved, graded: tuple[str, ...]) -> None:
        self.source, self.graded = source, graded
        self.top = [node for node in source.tree.body if not is_main_block(node)]
        self.kept: dict[ast.stmt, str] = {}
        self.used = {"np", "*", "annotations"}

    def stubs(self) -> Stubs:
        defined = {node.name: node for node in self.top if isinstance(node, Definition)}
        for name in self.graded:
            found = defined.get(name)
            if not found or not (self.is_starter(found) or _has_docstring(found)):
                problem = f"{name} needs a def with a docstring, to make its stub from"
                raise self.source.error(found.lineno if found else 1, problem)
            self.kept[found] = self.stub(found)
        functions = {name: self.kept[defined[name]] for name in self.graded}
        work = set(self.kept)
        for node in [node for node in self.top if node in work or self.source.is_given(node)]:
            self.keep(node)
        tree = self.source.tree
        docstring = self.whole(tree.body[0]) if ast.get_docstring(tree) else ""
        for name in _constants_named("\n".join([docstring, *self.kept.values()])):
            if self.is_plain(name):
                for node in self.setting(name):
                    self.keep(node)

        opening, late = "", set(self.graded)
        previous: ast.stmt | None = None
        for node in self.top:
            if node in work or not (text := self.kept.get(node) or self.needed_part(node)):
                continue
            if late & (names := _at_load(node)).reads:  # Such as a subclass of a graded class.
                late |= names.writes
                functions[self.graded[-1]] += f"\n\n\n{text}"
                continue
            apart = isinstance(node, Definition) or isinstance(previous, Definition)
            gap = 3 if apart else 1 if self.source.lines[node.lineno - 2].strip() else 2
            opening, previous = opening + "\n" * gap * bool(opening) + text, node
        return Stubs(docstring, opening, functions)

    def keep(self, node: ast.stmt) -> None:
        """Keeps a top-level statement, and those that define what it names."""
        text = self.kept.setdefault(node, self.whole(node))
        new = set() if isinstance(node, Import) else _names_in(text) - self.used - {*self.graded}
        self.used |= new
        for other in self.top:
            if other in self.kept or isinstance(other, Import):
                continue
            if named := new & self.set_by(other):
                holds_code = any(isinstance(n, Definition | ast.Lambda) for n in ast.walk(other))
                if holds_code and not self.source.is_given(other):
                    if not self.source.has_markers(other):
                        raise self.missing(node, min(named), other)
                    self.kept[other] = self.stub(other)
                self.keep(other)

    def set_by(self, node: ast.stmt) -> set[str]:
        names = Names(node, attributes=False)
        return names.writes | (names.calls_methods_of - self.imported)

    def setting(self, name: str) -> list[ast.stmt]:
        return [n for n in self.top if not isinstance(n, Import) and name in self.set_by(n)]

    def is_plain(self, name: str, seen: tuple[str, ...] = ()) -> bool:
        """Whether assignments alone make it. A function or a loop behind it could be an answer."""
        return name in seen or all(
            isinstance(node, ast.Assign | ast.AnnAssign)
            and not any(isinstance(part, ast.Lambda) for part in ast.walk(node))
            and all(self.is_plain(each, (*seen, name)) for each in _names_in(self.whole(node)))
            for node in self.setting(name)
        )

    @property
    def imported(self) -> set[str]:
        imports = (node for node in self.top if isinstance(node, Import))
        return {_bound(alias) for node in imports for alias in node.names}

    def missing(self, user: ast.stmt, name: str, helper: ast.stmt) -> Exception:
        return self.source.error(
            user.lineno,
            f"students get this code, but not {name} (line {helper.lineno}), which it uses. "
            f"Put # GIVEN above {name}, or move its use into a solution",
        )

    def needed_part(self, node: ast.stmt) -> str:
        """Of an import. One that only a solution needs would hint at the answer."""
        if not isinstance(node, Import):
            return ""
        node = copy.copy(node)
        node.names = [alias for alias in node.names if _bound(alias) in self.used]
        return ast.unparse(node) if node.names else ""

    def whole(self, node: ast.stmt) -> str:
        return self.source.text(first_line(node), node.end_lineno)

    def is_starter(self, node: ast.stmt) -> bool:
        return isinstance(node, ast.ClassDef) or self.source.has_markers(node)

    def stub(self, node: ast.stmt) -> str:
        if isinstance(node, ast.ClassDef):
            return self.class_stub(node)
        if not isinstance(node, ast.FunctionDef) or self.source.has_markers(node):
            return self.whole(node)
        # A method needs its decorators. A function's, such as a cache, are part of the answer.
        return self.opening(node, decorated=node.col_offset > 0, body=BLANK)

    def opening(self, node: Definition, *, decorated: bool, body: str = "") -> str:
        """Its first line and docstring, and then `body`."""
        margin = self.source.lines[node.lineno - 1][: node.col_offset]
        if _has_docstring(node):
            docstring = node.body[0]
            start = first_line(node) if decorated else node.lineno
            text = self.source.text(start, docstring.end_lineno)
            indent = self.source.lines[docstring.lineno - 1][: docstring.col_offset]
        else:
            (bare := copy.copy(node)).body = [ast.Pass()]
            text = textwrap.indent(ast.unparse(bare).rpartition("\n")[0], margin)
            indent = margin + (margin or "    ")
        return f"{text}\n{indent}{body}" if body else text

    def class_stub(self, node: ast.ClassDef) -> str:
        """Each method is treated as a graded function is, and a private one as a helper."""
        members, answers = [], {}
        for member in node.body[_has_docstring(node) :]:
            if self.source.is_given(member) or not isinstance(member, Definition):
                members.append((member, self.whole(member)))
            elif (
                member.name[0] != "_"
                or member.name.endswith("__")
                or self.source.has_markers(member)
            ):
                members.append((member, self.stub(member)))
            else:
                answers[member.name] = member
        members = [pair for pair in members if self.is_needed(pair[0], members)]
        text, spaced = self.opening(node, decorated=True, body="" if members else "..."), True
        for member, its_text in members:
            is_method = isinstance(member, Definition)
            text += "\n" * (1 + (spaced or is_method)) + its_text
            spaced = is_method
        for each in ast.walk(ast.parse(textwrap.dedent(text))):
            if isinstance(each, ast.Attribute) and each.attr in answers:
                raise self.missing(node, each.attr, answers[each.attr])
        return text

    def is_needed(self, member: ast.stmt, members: list[tuple[ast.stmt, str]]) -> bool:
        """A class's constant stays only if other lines name it. A field has a type, and stays."""
        if not isinstance(member, ast.Assign) or self.source.is_given(member):
            return True
        words = set(re.findall(r"\w+", " ".join(text for m, text in members if m is not member)))
        return self.source.has_markers(member) or bool(Names(member, False).writes & words)


def _has_docstring(node: Definition) -> bool:
    return bool(ast.get_docstring(node)) and node.body[0].lineno > node.lineno


def _bound(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _names_in(text: str) -> set[str]:
    """The global names that the code reads, in its annotations too."""
    tree = ast.parse(text)
    names = {name for node in tree.body for name in Names(node, attributes=False).reads}
    for node in ast.walk(tree):
        if annotation := getattr(node, "annotation", None) or getattr(node, "returns", None):
            for part in ast.walk(annotation):
                if isinstance(part, ast.Name):
                    names.add(part.id)
                elif isinstance(part, ast.Constant) and isinstance(part.value, str):
                    with suppress(SyntaxError):
                        names |= _names_in(part.value)
    return names


def _constants_named(text: str) -> list[str]:
    """The words in capitals in the code's docstrings. `V` or `gamma` there is only prose."""
    names: list[str] = []
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Module | Definition):
            inside = ast.walk(node) if isinstance(node, Definition) else ()
            parameters = {each.arg for each in inside if isinstance(each, ast.arg)}
            words = re.findall(r"\w+", ast.get_docstring(node) or "")
            names += (w for w in words if w.isupper() and len(w) > 1 and w not in parameters)
    return names


def _at_load(node: ast.stmt) -> Names:
    """What a statement does as the file loads, when no function's body runs."""
    node = copy.deepcopy(node)
    for each in ast.walk(node):
        if isinstance(each, ast.FunctionDef):
            each.body = []
    return Names(node, attributes=False)
