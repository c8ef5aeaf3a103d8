"""A course's known mistakes: each public function or class of `solutions/mistakes/<name>.py`.

A docstring is the student's hint, and `name__variant` is another way to make the mistake `name`.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from types import ModuleType
from typing import Any, TypeVar

from autograder.judge.suite.faults import Fault
from autograder.judge.suite.model import cause_of

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass
class Mistake:
    name: str
    cause: str
    hint: str
    function: Callable[..., Any]
    fault: Fault | None = None  # One form of a cause gives the kind for all its forms.


def mistake(
    fault: Fault | None = None, /, **parameters: Sequence[Any]
) -> Callable[[Function], Function]:
    """Gives a cause its kind of fault, and so its price.

    It also makes one mistake for each value of the function's keyword-only parameters.
    A value from `mistakes_in` is passed as its function, and brings its own cause and hint.
    """

    def mark(function: Function) -> Function:
        for name, values in parameters.items():
            keyword_only = name in inspect.getfullargspec(function).kwonlyargs
            if not (keyword_only and isinstance(values, Sequence) and values):
                raise TypeError(f"{name} needs a list of values, and a place after * in the def")
        function._mistake = parameters, fault  # type: ignore[attr-defined]
        return function

    return mark


def mistakes_in(module: ModuleType, *names: str) -> list[Mistake]:
    """The mistakes that a module's public functions make, or only the functions named."""
    functions = {
        name: each
        for name, each in vars(module).items()
        if inspect.isfunction(each) or inspect.isclass(each)
        if each.__module__ == module.__name__ and name[0] != "_"
    }
    hints = {cause_of(name): sentence(each) for name, each in functions.items() if each.__doc__}
    return [
        each
        for name in names or functions
        for each in variants(name, functions[name], hints.get(cause_of(name), ""))
    ]


def variants(name: str, function: Callable[..., Any], hint: str) -> Iterator[Mistake]:
    parameters, fault = vars(function).get("_mistake", ({}, None))
    for choice in product(*map(enumerate, parameters.values())):
        made, keywords = Mistake(name, cause_of(name), hint, function, fault), {}
        for key, (number, value) in zip(parameters, choice, strict=True):
            if isinstance(value, Mistake):
                made, value = replace(value, name=f"{value.name}__{made.name}"), value.function
            else:  # Another object's repr may differ from run to run.
                made.name += f"__{key}={value if isinstance(value, int | float) else number}"
            keywords[key] = value
        yield replace(made, function=partial(function, **keywords) if keywords else function)


def sentence(function: Callable[..., Any]) -> str:
    return " ".join((function.__doc__ or "").split())
