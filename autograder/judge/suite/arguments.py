"""A case's arguments that aren't plain values, and how a call is made with them."""

import ast
import importlib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

SHARED = "environments"  # The course's package that students may import.


def names_in(packages: list[str]) -> dict[str, Any]:
    """What a `Code` or a script may use without an import."""
    return {"np": np} | (vars(importlib.import_module(SHARED)) if SHARED in packages else {})


@dataclass
class Code:
    """An argument that isn't plain data: an expression over `np` and the shared package."""

    expression: str
    imports: list[str] = field(default_factory=list)  # For what the package doesn't export.

    def __repr__(self) -> str:
        return self.expression

    def value(self, packages: list[str]) -> Any:
        names = names_in(packages)
        exec("\n".join(self.imports), names)
        return eval(self.expression, names)


@dataclass
class Keyword:
    """An argument that is passed by its name."""

    name: str
    value: Any


@dataclass
class Lines:
    """A script, which stands first among the arguments. The others are its variables."""

    text: str
    graded: str  # Its name for the function or class.
    packages: list[str]

    def run(self, graded: Any, values: dict[str, Any]) -> Any:
        *steps, last = ast.parse(self.text).body
        assert isinstance(last, ast.Expr)
        names = names_in(self.packages) | values | {self.graded: graded}
        exec(compile(ast.Module(steps, []), "<script>", "exec"), names)
        return eval(compile(ast.Expression(last.value), "<script>", "eval"), names)


def without_script(arguments: list[Any]) -> list[Any]:
    """What `expect`, a symptom or a checking function is given."""
    return [each for each in arguments if not isinstance(each, Lines)]


def remade(argument: Any, make: Callable[[Any], Any]) -> Any:
    """The argument, passed in the same way, with `make` applied to its value."""
    if isinstance(argument, Keyword):
        return replace(argument, value=make(argument.value))
    return make(argument)


def apply(function: Callable[..., Any], arguments: list[Any]) -> Any:
    positional = [each for each in arguments if not isinstance(each, Keyword)]
    named = {each.name: each.value for each in arguments if isinstance(each, Keyword)}
    if positional and isinstance(positional[0], Lines):
        return positional[0].run(function, named)
    return function(*positional, **named)
