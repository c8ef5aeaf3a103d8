"""Reprs that rebuild a world, so that feedback can say how to try a failing case again."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np


class Rebuildable:
    """A dataclass that prints as the call that made it, or failing that as its fields."""

    _call: str | None = None

    def __repr__(self) -> str:
        try:
            return _spell(self)
        except _NoSpelling:
            return _spell_call(type(self).__name__, (), _fields_of(self), repr)


Arguments = ParamSpec("Arguments")
Built = TypeVar("Built", bound=Rebuildable)


def named(build: Callable[Arguments, Built]) -> Callable[Arguments, Built]:
    """Make what `build` returns print as the call to `build`, if that call can be written out."""

    @wraps(build)
    def build_and_name(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Built:
        world = build(*args, **kwargs)
        with suppress(_NoSpelling):
            object.__setattr__(world, "_call", _spell_call(build.__name__, args, kwargs, _spell))
        return world

    return build_and_name


class _NoSpelling(Exception):
    """The value can't be written with literals and this package's names alone."""


def _spell(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or type(value) in (bool, int, float, str):
        return repr(value)
    if isinstance(value, list):
        return f"[{', '.join(map(_spell, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(_spell, value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_spell(k)}: {_spell(v)}" for k, v in value.items()) + "}"
    if isinstance(value, Rebuildable) and type(value).__module__.startswith(f"{__package__}."):
        return value._call or _spell_call(type(value).__name__, (), _fields_of(value), _spell)
    raise _NoSpelling


def _spell_call(
    name: str, args: Sequence[object], kwargs: Mapping[str, object], spell: Callable[[object], str]
) -> str:
    arguments = [*map(spell, args), *(f"{key}={spell(value)}" for key, value in kwargs.items())]
    return f"{name}({', '.join(arguments)})"


def _fields_of(world: Any) -> dict[str, object]:
    assert is_dataclass(world)
    return {field.name: getattr(world, field.name) for field in fields(world)}
