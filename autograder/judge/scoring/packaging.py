"""Undoing plain mistakes in how results are packed, so that what is in them can be judged."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np

from autograder.judge.scoring.calls import Ask, Call
from autograder.judge.suite.matchers import Raises, Satisfies
from autograder.judge.suite.plain_data import Odd, is_sequence, numbers_in

ABSENT = Odd("missing")
MAX_PARTS = 5
SAMPLE = 12


def _as_it_is(value: Any) -> Any:
    return value


def _without_axis(axis: int) -> Callable[[Any], Any]:
    def squeezed(value: Any) -> Any:
        block = numbers_in(value)
        fits = block is not None and block.ndim and block.shape[axis] == 1
        return block.squeeze(axis) if block is not None and fits else value

    return squeezed


def _indices(value: Any) -> Any:
    """Rows that each share 1 among the chosen entries."""
    block = numbers_in(value)
    if block is None or block.ndim < 2 or not block.size or block.min() < 0:
        return value
    return block.argmax(axis=-1) if np.allclose(block.sum(axis=-1), 1) else value


def _values_in_order(value: Any) -> Any:
    if is_sequence(value) and len(value) and isinstance(value[0], dict):
        return [_values_in_order(each) for each in value]
    numbered = isinstance(value, dict) and value.keys() == set(range(len(value)))
    return [value[key] for key in range(len(value))] if numbered else value


def _first_of_several(value: Any) -> Any:
    several = isinstance(value, list) and 1 < len(value) <= MAX_PARTS and numbers_in(value) is None
    return value[0] if several else value


UNPACKERS: dict[Callable[[Any], Any], str] = {
    _as_it_is: "",
    _without_axis(-1): "wrong_shape",
    _without_axis(0): "wrong_shape",
    _values_in_order: "wrong_shape",
    _indices: "one_hot",
    _first_of_several: "extra_result",
}


@dataclass
class Source:
    """Where one of the results that are due is found in what was returned."""

    position: int | None
    unpack: Callable[[Any], Any] = _as_it_is
    merit: float = 0.0


class Packaging:
    def __init__(self, calls: list[Call]) -> None:
        self.sources: dict[str, Source] = {}
        self.causes: list[str] = []  # Of the mistakes that were undone.
        self.absent: list[str] = []  # The results that it never returns.
        returned = [call for call in calls if _returns_a_result(call)]
        if not returned or any(not call.first_wrong for call in returned[:SAMPLE]):
            return
        self.names = returned[0].task.returns
        sample = returned[:: len(returned) // SAMPLE + 1]
        counts = {len(self.parts(call.outcome.value)) for call in sample}
        # A bare list, such as V alone, has another length in each world.
        self.bare = len(counts) > 1 or max(counts) > MAX_PARTS or len(self.names) == 1
        self.count = 1 if self.bare else counts.pop()
        if len(self.names) <= MAX_PARTS:
            self.choose(sample)

    def parts(self, value: Any, bare: bool = False) -> list[Any]:
        return value if isinstance(value, list) and not bare else [value]

    def choose(self, sample: list[Call]) -> None:
        best = {
            (name, position): max(
                (self.source(sample, name, position, unpack) for unpack in UNPACKERS),
                key=lambda source: source.merit,
            )
            for name in self.names
            for position in range(self.count)
        }
        places = [*range(self.count), *[None] * (len(self.names) - self.count)]
        # The first of equally good orders is the one that changes least.
        sources = max(
            (
                {
                    name: Source(None) if position is None else best[name, position]
                    for name, position in zip(self.names, order, strict=True)
                }
                for order in permutations(places, len(self.names))
            ),
            key=lambda sources: sum(source.merit for source in sources.values()),
        )
        # A fit on a call or two may be chance, as when one result is all zeros there.
        if max(source.merit for source in sources.values()) < len(sample) / 3:
            return
        found = [source.position for source in sources.values() if source.position is not None]
        causes = [UNPACKERS[source.unpack] for source in sources.values()]
        causes += ["wrong_order"] * (found != sorted(found))
        causes += ["extra_result"] * (self.count > len(self.names))
        self.sources, self.causes = sources, list(dict.fromkeys(filter(None, causes)))
        self.absent = [
            name
            for name, source in sources.items()
            if all(_is_nothing(self.found(call, source), source) for call in sample)
        ]

    def source(
        self, sample: list[Call], name: str, position: int, unpack: Callable[[Any], Any]
    ) -> Source:
        source = Source(position, unpack)
        for call in sample:
            value = self.found(call, source)
            for aspect, matcher in call.case.expected.items():
                about_it = len(self.names) == 1 or aspect.partition(".")[0] == name
                if about_it and not isinstance(matcher, Satisfies):
                    # Another fault may spoil every value. Then its shape is all there is to go by.
                    source.merit += matcher.accepts(value) + matcher.has_shape(value)
        return source

    def found(self, call: Call, source: Source) -> Any:
        parts = self.parts(call.outcome.value, self.bare)
        if source.position is None or len(parts) != self.count:
            return ABSENT
        value = source.unpack(parts[source.position])
        return (
            value.item() if isinstance(value, np.ndarray | np.generic) and not value.ndim else value
        )

    def undone(self, call: Call, ask: Ask) -> Call:
        """The call, had its results been packed as the docstring says."""
        if not (self.causes or self.absent) or not _returns_a_result(call):
            return call
        parts = [self.found(call, source) for source in self.sources.values()]
        outcome = replace(call.outcome, value=parts if len(parts) > 1 else parts[0])
        return replace(call, outcome=outcome).checked_by(ask)


def _returns_a_result(call: Call) -> bool:
    should_raise = any(isinstance(each, Raises) for each in call.case.expected.values())
    return not (call.outcome.failure or should_raise or isinstance(call.outcome.value, Odd | None))


def _is_nothing(value: Any, source: Source) -> bool:
    if isinstance(value, int | float):  # Such as a list's length, in place of the list.
        return not source.merit
    return value is None or value is ABSENT or (is_sequence(value) and not len(value))
