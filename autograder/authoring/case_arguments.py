"""A case's arguments as plain data, and the words that describe them."""

import copy
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.authoring.question import Case
from autograder.judge.suite.model import Code
from autograder.judge.suite.plain_data import show


class Arguments:
    def __init__(self, case: Case, reference: Callable[..., Any], packages: list[str]) -> None:
        self.packages = packages
        signature = inspect.signature(reference)
        names = list(signature.parameters)
        unpacked = [list(bundle) for bundle in case.bundles]
        leading = [value for values in unpacked for value in values]
        bound = signature.bind(*leading, **case.named)
        # Defaults after the last given argument are left to the student's own signature.
        sent = max((names.index(name) + 1 for name in bound.arguments), default=0)
        bound.apply_defaults()
        self.all = [_as_data(value) for value in bound.args]
        self.sent = self.all[:sent]

        unused, setup = iter(names), ""
        for bundle, values in zip(case.bundles, unpacked, strict=True):
            setup += f"{', '.join(next(unused) for _ in values)} = {bundle!r}; "
        spelled = [*names[: len(leading)], *map(_spell, self.sent[len(leading) :])]
        self.retry = f"{setup}{reference.__name__}({', '.join(spelled)})"
        described = [f"{name}={show(_as_data(value), 12)}" for name, value in case.named.items()]
        self.label = ", ".join([*map(repr, case.bundles), *described])

    def fresh(self, *, sent: bool = False) -> list[Any]:
        """Copies of every argument, or of those that a student is sent, for code to change."""
        return fresh_copies(self.sent if sent else self.all, self.packages)


def fresh_copies(values: list[Any], packages: list[str]) -> list[Any]:
    return [
        each.value(packages) if isinstance(each, Code) else copy.deepcopy(each) for each in values
    ]


def _is_plain(value: Any) -> bool:
    if type(value) in (list, tuple):
        return all(map(_is_plain, value))
    if type(value) is dict:
        return _is_plain(list(value.items()))
    return value is None or isinstance(value, bool | int | float | str | np.ndarray)


def _as_data(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Code) or _is_plain(value):
        return value
    if " at 0x" in repr(value):
        raise TypeError(f"{value!r} isn't plain data. Give it a repr that rebuilds it, or use Code")
    return Code(repr(value))


def _spell(value: Any) -> str:
    return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)
