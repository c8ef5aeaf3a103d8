"""A case's arguments as plain data, and the words that describe them."""

import ast
import builtins
import importlib
import inspect
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any

import numpy as np

from autograder.authoring.question import Case, Script
from autograder.judge.submission.program import module_name
from autograder.judge.suite.arguments import (
    SHARED,
    Code,
    Keyword,
    Lines,
    names_in,
    remade,
    without_script,
)
from autograder.judge.suite.model import packages_in
from autograder.judge.suite.plain_data import in_order, show

Parameter = inspect.Parameter


class Unusable(Exception):
    """The case can't be sent to a student's code. The message says what to do."""


class Arguments:
    def __init__(
        self, case: Case, function: str, reference: Callable[..., Any], shared: dict[str, str]
    ) -> None:
        self.shared, self.packages = shared, packages_in(shared)
        self.imports: dict[str, None] = {}
        self.names: list[str] = []  # Of each argument that is sent.
        self.sent: list[Any] = []
        self.all: list[Any] = []  # With the reference's positional defaults too.
        self.label = self.retry = ""
        if isinstance(case, Script):
            self.read_script(case, function)
        elif inspect.isclass(reference):
            raise Unusable(f"{function} is a class, so yield a Script that uses it")
        else:
            self.read_call(case, function, inspect.signature(reference))
        if "\n" in self.retry:  # It starts on a new line, so that all its lines are aligned.
            self.retry = "\n".join(["", *self.imports, self.retry])
        else:
            self.retry = "; ".join([*self.imports, self.retry])

    def read_call(self, case: Case, function: str, signature: inspect.Signature) -> None:
        for bundle in case.bundles:
            if not isinstance(bundle, Iterable):
                raise Unusable(f"give {bundle!r} its parameter's name, as in Case(n=3)")
        unpacked = [list(bundle) for bundle in case.bundles]
        leading = [value for values in unpacked for value in values]
        bound = _bind(signature, leading, case)
        given = {*bound.arguments, *case.named}
        bound.apply_defaults()
        names: list[str] = []  # Of the positional arguments.
        for name, parameter in signature.parameters.items():
            if parameter.kind is Parameter.VAR_POSITIONAL:
                names += [name] * len(bound.arguments[name])
            elif parameter.kind < Parameter.VAR_POSITIONAL:
                names.append(name)
        # Defaults after the last given argument are left to the student's own signature.
        count = max((n for n, name in enumerate(names, 1) if name in given), default=0)
        positional = [self.as_data(value) for value in bound.args[:count]]
        named = [
            Keyword(name, self.as_data(v)) for name, v in bound.kwargs.items() if name in given
        ]
        self.sent, self.names = [*positional, *named], [*names[:count], *(k.name for k in named)]
        self.all = [*positional, *bound.args[count:], *named]

        spelled, setup = list(map(_spell, self.sent)), ""
        if len(set(names[: len(leading)])) == len(leading):  # Those of `*values` share a name.
            spelled[: len(leading)], unused = names[: len(leading)], iter(names)
            for bundle, values in zip(case.bundles, unpacked, strict=True):
                targets = ", ".join(next(unused) for _ in values) + "," * (len(values) == 1)
                setup += f"{targets} = {bundle!r}; " * bool(values)
        self.retry = f"{setup}{function}({', '.join(spelled)})"
        self.label = ", ".join([*map(repr, case.bundles), *self.described(case)])

    def read_script(self, script: Script, function: str) -> None:
        for option in script.options.keys() - script.named.keys():
            if option in _names_read(script.text):
                raise _ambiguous(option)
        if function not in _names_read(script.text):
            raise Unusable(f"the script never uses {function}")
        values = [Keyword(name, self.as_data(value)) for name, value in script.named.items()]
        self.sent = self.all = [Lines(script.text, function, self.packages), *values]
        self.names = ["the script", *script.named]
        steps = ast.parse(script.text).body
        lines = [ast.unparse(step) for step in steps]
        one_line = not any("\n" in line for line in lines)
        setup = [f"{each.name} = {_spell(each.value)}" for each in values]
        self.retry = ("; " if one_line else "\n").join([*setup, *lines])
        # A loop or an `if` can't be joined into one line. "Try it" shows the whole script.
        text = f"`{'; '.join(lines)}`" if one_line else f"the script that ends in `{lines[-1]}`"
        self.label = text + f" with {', '.join(self.described(script))}" * bool(values)

    def described(self, case: Case) -> list[str]:
        return [f"{name}={show(self.as_data(value), 12)}" for name, value in case.named.items()]

    def as_data(self, value: Any) -> Any:
        if _is_plain(value):
            return _copied(value)
        if isinstance(value, Code):
            text = value.expression
        elif " at 0x" in (text := repr(value)) or text.startswith("<"):
            raise Unusable(f"{text} isn't plain data. Give it a repr that rebuilds it, or use Code")
        try:
            unknown = _names_read(text) - {*names_in(self.packages), *vars(builtins)}
            code = Code(text, [self.import_of(name) for name in sorted(unknown)])
            code.value(self.packages)
        except (SyntaxError, TypeError, ValueError, AttributeError) as error:
            raise Unusable(f"{text[:80]} doesn't rebuild the argument ({error})") from None
        self.imports |= dict.fromkeys(code.imports)
        return code

    def import_of(self, name: str) -> str:
        for module in (*map(module_name, self.shared), "collections", "fractions", "decimal"):
            if name in vars(importlib.import_module(module)):
                return f"from {module} import {name}"
        raise Unusable(
            f"an argument needs {name}, which no file in {SHARED}/ defines or imports. "
            "Put it there, so that students have it too"
        )

    def fresh(self, *, sent: bool = False) -> list[Any]:
        """Copies of every argument, or of those that a student is sent, for code to change."""
        return fresh_copies(self.sent if sent else self.all, self.packages)

    def inputs(self) -> list[Any]:
        """For `expect` and the symptoms."""
        return without_script(self.fresh())


def _bind(signature: inspect.Signature, leading: list[Any], case: Case) -> inspect.BoundArguments:
    # A case names every argument, also one that Python takes only by position.
    parameters = [
        each.replace(kind=max(each.kind, Parameter.POSITIONAL_OR_KEYWORD))
        for each in signature.parameters.values()
    ]
    signature = signature.replace(parameters=parameters)
    try:
        given = signature.bind_partial(*leading, **case.named).arguments
        for option in case.options.keys() & signature.parameters.keys() - given.keys():
            raise _ambiguous(option)
        return signature.bind(*leading, **case.named)
    except TypeError as error:
        raise Unusable(f"{error}. The parameters are {', '.join(signature.parameters)}") from None


def _ambiguous(option: str) -> Unusable:
    return Unusable(
        f"{option} is an option of the case, and also the name of an argument. "
        f"Give the argument with .with_arguments({option}=…) after the case"
    )


def _names_read(code: str) -> set[str]:
    """The names that the code uses and doesn't define."""
    nodes = list(ast.walk(ast.parse(code)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {n.id for n in names} - own - {n.id for n in names if isinstance(n.ctx, ast.Store)}


def fresh_copies(values: list[Any], packages: list[str]) -> list[Any]:
    def make(value: Any) -> Any:
        return value.value(packages) if isinstance(value, Code) else _copied(value)

    return [remade(each, make) for each in values]


def _copied(value: Any) -> Any:
    """As it comes out of a suite's file: no part is shared with another."""
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map(_copied, value))
    if type(value) is dict:
        return dict(map(_copied, value.items()))
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Enum):
        return value.value if isinstance(value, int | str) else value
    return value.copy() if isinstance(value, np.ndarray) else value


def _is_plain(value: Any) -> bool:
    if type(value) in (list, tuple, set, frozenset):
        return all(map(_is_plain, value))
    if type(value) is dict:
        return _is_plain(list(value.items()))
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biufU"
    return value is None or isinstance(value, int | float | str)


def _spell(value: Any) -> str:
    """Python for the value, which is the same in every run."""
    if isinstance(value, Keyword):
        return f"{value.name}={_spell(value.value)}"
    if isinstance(value, np.ndarray):
        return f"np.array({_spell(value.tolist())})"
    if isinstance(value, list):
        return f"[{', '.join(map(_spell, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_spell, value))}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_spell(k)}: {_spell(v)}" for k, v in value.items()) + "}"
    if isinstance(value, set | frozenset) and value:
        items = "{" + ", ".join(map(_spell, in_order(value))) + "}"
        return items if isinstance(value, set) else f"frozenset({items})"
    return f"float('{value}')" if isinstance(value, float) and value - value else repr(value)
