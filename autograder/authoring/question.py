"""How an instructor writes a question: tests made of cases, and what each call should give."""

import ast
import inspect
import random
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from autograder.authoring.mistakes import Mistake, sentence, variants
from autograder.judge.suite.matchers import Matcher
from autograder.judge.suite.model import Aspects

# Its draws are the same on every machine, which NumPy doesn't promise of its own generators.
Rng = random.Random
Expect = Callable[..., Matcher | Aspects]
OPTIONS = ("patience", "yardstick", "only_for_numbers")
Symptom = TypeVar("Symptom", bound=Callable[..., Matcher | Aspects | None])


class Fragile(Exception):
    """Raised by `expect` for a case that rounding could decide."""


class Case:
    """One call.

    Each of `bundles` unpacks into the leading arguments, and has a `repr` that rebuilds it. The
    other arguments go by the reference's names, and the student gets them by position if Python
    allows it. Three names are options instead. `patience` multiplies the time limit, or the time
    that the function `yardstick` takes. `only_for_numbers`, of version 0.1.0, has no effect.
    """

    def __init__(self, /, *bundles: Iterable[Any], **named: Any) -> None:
        self.options = {name: named.pop(name) for name in OPTIONS if name in named}
        self.bundles, self.named = bundles, named

    @property
    def patience(self) -> float:
        return float(self.options.get("patience", 1))

    @property
    def yardstick(self) -> str | None:
        return self.options.get("yardstick")

    def with_arguments(self, /, **named: Any) -> Self:
        """Adds arguments, also one that has the name of an option."""
        self.named |= named
        return self


class Script(Case):
    """Lines of Python that use the graded class or function. The last one's value is the result.

    `named` are its variables. They are what `expect` is given.
    """

    def __init__(self, text: str, /, **named: Any) -> None:
        super().__init__(**named)
        self.text = textwrap.dedent(text).strip()
        steps = ast.parse(self.text, "the script").body
        if not steps or not isinstance(steps[-1], ast.Expr):
            raise ValueError("a script's last line must be an expression, which gives its result")


Cases = Iterator[Case]
Draw = Callable[[Rng], Iterable[Case]]


@dataclass
class RowSpec:
    name: str
    title: str
    draw: Draw
    hidden: bool
    judges: list[str]
    side_effects: bool
    weight: float
    expect: Expect | None = None


def _names(given: Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


class Question:
    """The tests that grade one function or class of the reference. A file may hold several.

    `expect` takes the function's arguments and gives a matcher, or one for each aspect of the
    result; without it, the result must be the reference's. `returns` names the result, or the
    parts of a tuple. `helpers` are graded functions that it may call: a wrong one is substituted.
    `may_change` names the arguments that it is free to change.
    """

    def __init__(
        self,
        function: str,
        expect: Expect | None = None,
        *,
        returns: Sequence[str] = ("the result",),
        helpers: Sequence[str] = (),
        may_change: Sequence[str] = (),
    ) -> None:
        self.function, self.expect = function, expect
        self.returns, self.helpers = _names(returns), _names(helpers)
        self.may_change = _names(may_change)
        self.rows: list[RowSpec] = []
        self.symptoms: list[Mistake] = []
        self.conclusive: list[str] = []
        caller = inspect.stack(0)[1]
        self.place = f"{caller.filename}, line {caller.lineno}"

    def row(
        self,
        *,
        hidden: bool = False,
        judges: Sequence[str] = (),
        side_effects: bool = False,
        weight: float = 1,
        name: str = "",
        title: str = "",
        expect: Expect | None = None,
    ) -> Callable[[Draw], Draw]:
        """Makes a test of a function that yields cases, by default with its name and docstring.

        `judges` limits it to some aspects. Only a test with `side_effects` loses points for
        changed arguments and remembered state, if there is one. `weight` is its share when
        `homework.yaml` gives the question's points as one number. With an `expect` of its own, it
        makes its own calls.
        """

        def add(draw: Draw) -> Draw:
            if not (text := title or sentence(draw)):
                raise ValueError(f"{draw.__name__} needs a docstring, which is its title")
            options = hidden, _names(judges), side_effects, weight, expect
            self.rows.append(RowSpec(name or draw.__name__, text.rstrip("."), draw, *options))
            return draw

        return add

    def symptom(self, signs: Symptom) -> Symptom:
        """Adds a cause that is known by its signs, not by exact numbers. Its docstring is its hint.

        It takes a case's arguments, and gives matchers that such a wrong result would fit, or
        None where the cause can't show. It is named when it fits the failures that no known
        mistake explains, alone or with one other symptom.
        """
        self.symptoms += variants(signs.__name__, signs, sentence(signs))
        return signs

    def sure_symptom(self, signs: Symptom) -> Symptom:
        """Adds a symptom whose signs nothing else gives. It is named whenever one case fits."""
        before = len(self.symptoms)
        self.symptom(signs)
        self.conclusive += [each.name for each in self.symptoms[before:]]
        return signs
