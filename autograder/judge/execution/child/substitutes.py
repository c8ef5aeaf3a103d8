"""Putting the staff's version of a wrong helper in its place, so that one fault costs once."""

import copy
import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.judge.execution import wire
from autograder.judge.execution.protocol import Substitute

Ask = Callable[[str, list[Any]], Any]
TRIAL_CALLS = 20


class StandIn:
    """Answers as the staff's helper does, unless the fault is in how the caller calls it."""

    def __init__(self, name: str, own: Any, helper: Substitute, ask: Ask) -> None:
        self.name, self.own, self.helper, self.ask = name, own, helper, ask
        self.calls, self.last_asked = 0, b""
        self.answer: Any = None

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        self.calls += 1
        given, extras = self.split(arguments, options)
        if self.helper.always_returns and self.calls <= TRIAL_CALLS:
            # Arguments that the student's own version refuses are the caller's fault.
            self.own(*copy.deepcopy(arguments), **copy.deepcopy(options))
        if (asked := wire.encode(given)) != self.last_asked:  # A loop that is stuck repeats itself.
            self.last_asked, self.answer = asked, self.ask(self.name, given)
        right = copy.deepcopy(self.answer)
        if extras and self.helper.always_returns:
            # So is an extra argument, such as a loose tolerance, that makes the answer worse.
            with suppress(Exception):
                plain = self.own(*copy.deepcopy(given))
                tuned = self.own(*copy.deepcopy(given), **extras)
                if _distance(tuned, right) > 2 * _distance(plain, right):
                    return tuned
        return right

    def split(
        self, arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> tuple[list[Any], dict[str, Any]]:
        """The stub's arguments, and any others. The student may have renamed or added some."""
        names = self.helper.parameters
        try:
            bound = inspect.signature(self.own).bind(*arguments, **options)
        except (TypeError, ValueError):
            given, extras = list(arguments), {}
        else:
            added = list(bound.signature.parameters)[len(names) :]
            extras = {name: value for name, value in bound.arguments.items() if name in added}
            bound.apply_defaults()
            given = list(bound.args)
        given += [options[name] for name in names[len(given) :] if name in options]
        return given[: len(names)], extras


def _distance(one: Any, other: Any) -> float:
    return float(np.abs(np.subtract(one, other)).max())


def _forward(*arguments: Any, _stand_in: Any, **options: Any) -> Any:
    return _stand_in(*arguments, **options)


def substitute(
    name: str, helper: Substitute, main: ModuleType, modules: Iterable[ModuleType], ask: Ask
) -> None:
    own = getattr(main, name, None)
    stand_in = StandIn(name, own, helper, ask)
    if isinstance(own, FunctionType) and not own.__closure__:
        # Changing the function itself reaches it wherever it is held, as in a default argument.
        stand_in.own = FunctionType(own.__code__, own.__globals__, name, own.__defaults__)
        stand_in.own.__kwdefaults__ = own.__kwdefaults__
        own.__code__, own.__defaults__ = _forward.__code__, None
        own.__kwdefaults__ = {"_stand_in": stand_in}
        return
    for module in modules:
        aliases = [key for key, value in vars(module).items() if value is own] if own else []
        vars(module).update(dict.fromkeys(aliases or [name], stand_in))
