"""Which of a program's top-level statements each graded function depends on.

This goes by names, across all of the program's modules. It can miss a link (`setattr`, a file, a
setting of a library), so a function that fails is also tried with more of the file: see `Scope`.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache, cached_property

from autograder.judge.submission.parse import Broken, defined_by, gist, gists, is_stub, statements
from autograder.judge.submission.program import Place, Program

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
DEFINITIONS = (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom, Broken)
ANY_NAME = "*"
CAN_BIND_ANY_NAME = {"globals", "locals", "vars", "exec"}


class Scope(Enum):
    """How much of a program is run, from least to most."""

    NEEDED = 1  # Definitions, and what the graded functions depend on.
    NO_EXPERIMENTS = 2  # All but the other statements that call a graded function.
    WHOLE = 3


class Names:
    """What one top-level statement does with global names."""

    def __init__(self, node: ast.stmt | Broken, attributes: bool) -> None:
        self.reads: set[str] = set()
        self.writes: set[str] = set()  # Binds them, or stores into their values.
        self.calls_methods_of: set[str] = set()  # And drops the result, so it may change them.
        self.changes_when_called: set[str] = set()
        self._attributes = attributes
        if isinstance(node, Broken):
            self.writes = {node.name} if node.name else set(re.findall(r"\w+", node.text))
            return
        for function in self._read_block([node]):
            self._read_function(function)
        if isinstance(node, ast.ClassDef):
            self.writes = {node.name}
        elif not isinstance(node, DEFINITIONS) and self.reads & CAN_BIND_ANY_NAME:
            self.writes.add(ANY_NAME)

    def _read_block(self, nodes: list[ast.AST]) -> Iterator[ast.AST]:
        """Yields the functions in the block, without going into them."""
        while nodes:
            match node := nodes.pop():
                case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                    self.writes.add(getattr(node, "name", "<lambda>"))
                    nodes += [*getattr(node, "decorator_list", []), *node.args.defaults]
                    nodes += filter(None, node.args.kw_defaults)
                    yield node
                    continue
                case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                    inside = list(ast.walk(node))  # Its loop's names are its own.
                    own = (n.target for n in inside if isinstance(n, ast.comprehension))
                    self.reads |= _loaded(inside) - _names(p for n in own for p in ast.walk(n))
                    self.reads |= self._attributes_in(inside)
                    continue
                case ast.Name(name, ast.Load()):
                    self.reads.add(name)
                case ast.Name(name) | ast.ClassDef(name) | ast.MatchAs(name=str(name)):
                    self.writes.add(name)
                case ast.alias(name, alias):
                    self.reads.add(name)
                    self.writes.add(alias or name.partition(".")[0])
                case ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant("run"), *_]):
                    self.writes.add(ANY_NAME)
            self.writes.update(_stored_into(node))
            self.calls_methods_of.update(_method_called_on(node))
            self.reads |= self._attributes_in([node])
            nodes += ast.iter_child_nodes(node)

    def _read_function(self, function: ast.AST) -> None:
        inside = list(ast.walk(function))
        declared = {name for n in inside if isinstance(n, ast.Global) for name in n.names}
        local = _names(n for n in inside if not isinstance(getattr(n, "ctx", None), ast.Load))
        local = (local | {n.arg for n in inside if isinstance(n, ast.arg)}) - declared
        imported = {n.name for n in inside if isinstance(n, ast.alias)}
        self.reads |= (_loaded(inside) - local) | imported | self._attributes_in(inside)
        changed = {name for n in inside for name in (*_stored_into(n), *_method_called_on(n))}
        self.changes_when_called |= declared | (changed - local)

    def _attributes_in(self, nodes: list[ast.AST]) -> set[str]:
        """`helpers.look_ahead` reads a global name of another module."""
        return {n.attr for n in nodes if self._attributes and isinstance(n, ast.Attribute)}


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name)}


def _loaded(nodes: Iterable[ast.AST]) -> set[str]:
    return _names(node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Load))


def _root(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return _names([node])


def _stored_into(node: ast.AST) -> Iterable[str]:
    stores = isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
    return _root(node) if stores else ()


def _method_called_on(node: ast.AST) -> Iterable[str]:
    match node:
        case ast.Expr(ast.Call(ast.Attribute() as method)):
            return _root(method)
    return ()


class Statement:
    def __init__(self, label: str, node: ast.stmt | Broken, program: Program, main: bool) -> None:
        self.place, self.node = Place(label, node.lineno, node.col_offset), node
        self._program = program
        self.in_main_block = is_main_block(node) and not (main and program.notebook)
        docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        self.is_free = isinstance(node, DEFINITIONS) or docstring or self.in_main_block

    @cached_property
    def names(self) -> Names:
        return Names(self.node, attributes=len(self._program.modules) > 1)


def is_main_block(node: ast.stmt | Broken) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return not node.orelse
    return False


class Outline:
    """A program's top-level statements, and the links between them."""

    def __init__(self, program: Program, graded: Iterable[str], starter: str = "") -> None:
        self.program, self.graded, self.starter = program, set(graded), starter
        self._modules: dict[str, list[Statement]] = {}
        self.left_out = cache(self._left_out)

    def of_module(self, path: str) -> list[Statement]:
        if path not in self._modules:
            self._modules[path] = [
                Statement(cell.label, node, self.program, path == self.program.main)
                for cell in self.program.modules[path]
                if not cell.ignored
                for node in _one_import_each(statements(cell))
            ]
        return self._modules[path]

    @cached_property
    def statements(self) -> list[Statement]:
        """In the order that they most likely run: the main module's last."""
        paths = sorted(self.program.modules, key=lambda path: path == self.program.main)
        return [statement for path in paths for statement in self.of_module(path)]

    def _left_out(self, scope: Scope) -> set[Place]:
        if scope is Scope.WHOLE or all(each.is_free for each in self.statements):
            return set()
        costly = set(self.statements if scope is Scope.NEEDED else self._callers(self.graded))
        return {each.place for each in costly - self.needed_by(*self.graded) if not each.is_free}

    def needed_by(self, *functions: str) -> set[Statement]:
        needed: set[Statement] = set()
        names = {ANY_NAME, *functions}
        called: set[str] = set(self.graded)  # What these change is a leftover, not a setting.
        unread = list(names)
        while unread:
            name = unread.pop()
            changers = {n for each in self._changers[name] for n in each.names.writes}
            followed = {*self.writers[name], *self._callers(changers - called, called)} - needed
            needed |= followed
            new = {read for each in followed for read in each.names.reads} - names
            names |= new
            unread += new
        return needed

    def uses(self, function: str, helper: str) -> bool:
        """Whether `function` can reach `helper`, under that name or the one that it was given."""
        aliases = {helper}
        for statement in self.writers[helper]:
            match statement.node:
                case ast.Assign(value=ast.Name(name) | ast.Attribute(attr=name)):
                    aliases.add(name)
                case ast.ImportFrom(names=imported):
                    aliases.update(each.name for each in imported if each.asname == helper)
        return any(each.names.reads & aliases for each in self.needed_by(function))

    def has_work_on(self, function: str) -> bool:
        nodes = (each.node for each in self.statements if not isinstance(each.node, Broken))
        own = (node for node in nodes if function in defined_by(node) and not is_stub(node))
        return any(gist(node) not in gists(self.starter) for node in own)

    def is_untouched(self, function: str) -> bool:
        """Whether the function, and all that it uses of its file, is as it was handed out."""
        needed = self.needed_by(function).intersection(self.of_module(self.program.main))
        nodes = [
            each.node for each in needed if not isinstance(each.node, ast.Import | ast.ImportFrom)
        ]
        is_defined = any(isinstance(n, ast.stmt) and function in defined_by(n) for n in nodes)
        return is_defined and all(
            isinstance(n, ast.stmt) and gist(n) in gists(self.starter) for n in nodes
        )

    def loop_around(self, label: str, lines: set[int]) -> int | None:
        """The line of the loop that holds these lines: the innermost `while`, or else a `for`."""
        trees = (s.node for s in self.statements if s.place.label == label)
        loops = [
            (-node.lineno if isinstance(node, ast.While) else node.lineno)
            for tree in trees
            if not isinstance(tree, Broken)
            for node in ast.walk(tree)
            if isinstance(node, ast.While | ast.For)
            if node.lineno <= min(lines) and max(lines) <= (node.end_lineno or 0)
        ]
        return abs(min(loops)) if loops else None

    def _callers(self, functions: set[str], seen: set[str] | None = None) -> Iterator[Statement]:
        """The statements that run these functions as the file loads, but not through `seen`."""
        seen = set() if seen is None else seen
        unread = list(functions)
        seen |= functions
        while unread:
            for statement in self._readers[unread.pop()]:
                if isinstance(statement.node, DEFINITIONS):
                    unread += statement.names.writes - seen
                    seen |= statement.names.writes
                else:
                    yield statement

    @cached_property
    def _running(self) -> list[Statement]:
        return [each for each in self.statements if not each.in_main_block]

    @cached_property
    def _imported(self) -> set[str]:
        """Calling `np.save` or `plt.show` doesn't change `np` or `plt`."""
        trees = (each.node for each in self._running if not isinstance(each.node, Broken))
        nodes = (n for tree in trees if not isinstance(tree, FUNCTIONS) for n in ast.walk(tree))
        return {n.asname or n.name.partition(".")[0] for n in nodes if isinstance(n, ast.alias)}

    @cached_property
    def writers(self) -> dict[str, list[Statement]]:
        return self._index(lambda names: names.writes | (names.calls_methods_of - self._imported))

    @cached_property
    def _readers(self) -> dict[str, list[Statement]]:
        return self._index(lambda names: names.reads)

    @cached_property
    def _changers(self) -> dict[str, list[Statement]]:
        return self._index(lambda names: names.changes_when_called - self._imported)

    def _index(self, keys: Callable[[Names], set[str]]) -> dict[str, list[Statement]]:
        index = defaultdict(list)
        for statement in self._running:
            for name in keys(statement.names):
                index[name].append(statement)
        return index


def _one_import_each(nodes: list[ast.stmt | Broken]) -> Iterator[ast.stmt | Broken]:
    """Splits `import a, b`, so that a missing `a` doesn't take `b` with it."""
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), alias) for alias in node.names)
        else:
            yield node
