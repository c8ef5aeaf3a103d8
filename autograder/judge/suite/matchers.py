"""What a result must look like, as data. A matcher knows answers, never how to find them."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from operator import contains
from typing import Any

import numpy as np

from autograder.judge.suite.plain_data import (
    alike,
    as_lists,
    contrast,
    is_sequence,
    numbers_in,
    show,
)


class Matcher:
    is_numeric = False  # Whether it measures numbers, which can hardly be right by chance.

    def __init_subclass__(cls) -> None:
        if cls.__module__ != __name__:  # Its code wouldn't be where the suite is judged.
            raise TypeError("a course can't define a matcher. Use Satisfies, with a function")

    def complaint(self, value: Any, name: str) -> str | None:
        """What is wrong with `value`, which the student knows as `name`; None if it is right."""
        raise NotImplementedError

    def wanted(self, digits: int = 6) -> str | None:
        """The expected value, to print beside the actual one."""
        return None

    def imitation(self, wrong: Any) -> "Matcher":
        """A matcher for results that are wrong in the way that `wrong` is."""
        block = numbers_in(wrong)
        return Equal(as_lists(wrong), 1e-6) if block is None else Close(block, 1e-6, 1e-6)

    def accepts(self, value: Any) -> bool:
        return self.complaint(value, "") is None

    def has_shape(self, value: Any) -> bool:
        """Whether `value` is the right kind of thing, even if it is wrong."""
        return False


def _block(value: Any, name: str, shape: tuple[int, ...]) -> np.ndarray | str:
    """`value` as numbers of the given shape, or a complaint."""
    block = numbers_in(value)
    if block is not None and block.shape == shape:
        return block
    if block is not None and block.size == 0 == np.prod(shape):
        return block.reshape(shape)
    if block is None or not shape:
        kind = f"numbers of shape {shape}" if shape else "a number"
        return f"{name} should be {kind} but is {show(value)}"
    if block.ndim == len(shape) == 1:
        return f"{name} should have length {shape[0]} but has length {len(block)}"
    return f"{name} should have shape {shape} but has shape {block.shape}"


def _all(good: Any) -> bool:
    return bool(np.count_nonzero(good) == good.size)  # On a few numbers, far quicker than `all`.


def _first_false(good: np.ndarray, name: str) -> tuple[tuple[int, ...], str]:
    index = tuple(int(i) for i in np.argwhere(~good)[0])
    return index, f"{name}{list(index)}" if index else name


@dataclass
class Close(Matcher):
    """These numbers, each within `atol + rtol * |expected|`."""

    expected: Any
    atol: float = 1e-9
    rtol: float = 0.0
    is_numeric = True

    def __post_init__(self) -> None:
        self.expected = np.asarray(self.expected, dtype=float)

    @cached_property
    def _bounds(self) -> tuple[Any, Any]:
        finite = np.where(np.isfinite(self.expected), self.expected, 0)
        slack = self.atol + self.rtol * np.abs(finite)
        return self.expected - slack, self.expected + slack

    def _good(self, block: np.ndarray) -> Any:
        low, high = self._bounds
        return (low <= block) & (block <= high)

    def accepts(self, value: Any) -> bool:
        block = _block(value, "", self.expected.shape)
        return not isinstance(block, str) and _all(self._good(block))

    def has_shape(self, value: Any) -> bool:
        return not isinstance(_block(value, "", self.expected.shape), str)

    def complaint(self, value: Any, name: str) -> str | None:
        block = _block(value, name, self.expected.shape)
        if isinstance(block, str):
            return block
        good = self._good(block)
        if _all(good):
            return None
        index, place = _first_false(good, name)
        dust = 1e-13 * np.abs(self.expected[np.isfinite(self.expected)]).max(initial=0)
        due = self.expected[index] if abs(self.expected[index]) >= dust else 0.0
        expected, actual = contrast(due, block[index])
        return f"{place} should be {expected} but is {actual}"

    def wanted(self, digits: int = 6) -> str | None:
        return show(self.expected, digits) if self.expected.ndim else None

    def imitation(self, wrong: Any) -> Matcher:
        block = numbers_in(wrong)
        if block is None or block.shape != self.expected.shape or not np.isfinite(block).all():
            return super().imitation(wrong)
        # Loose enough for another way to compute it, and tight beside the error itself.
        error, size = np.abs(block - self.expected).max(), np.abs(block).max()
        return Close(block, max(self.atol, float(min(error / 50, size / 300))))


@dataclass
class Between(Matcher):
    """Numbers from `low` to `high`, entry by entry."""

    low: Any
    high: Any

    def __post_init__(self) -> None:
        self.low, self.high = np.broadcast_arrays(
            np.asarray(self.low, dtype=float), np.asarray(self.high, dtype=float)
        )

    def complaint(self, value: Any, name: str) -> str | None:
        block = _block(value, name, self.low.shape)
        if isinstance(block, str):
            return block
        good = (self.low <= block) & (block <= self.high)
        if _all(good):
            return None
        index, place = _first_false(good, name)
        low, high, actual = (show(array[index]) for array in (self.low, self.high, block))
        return f"{place} should be between {low} and {high} but is {actual}"


@dataclass
class Equal(Matcher):
    """This, with each float in it within `tolerance`. Lists, tuples and arrays are one kind."""

    expected: Any
    tolerance: float = 0.0

    def has_shape(self, value: Any) -> bool:
        return isinstance(self.expected, int | float) and isinstance(value, int | float)

    def complaint(self, value: Any, name: str) -> str | None:
        if alike(as_lists(value), as_lists(self.expected), self.tolerance):
            return None
        digits = 12 if self.tolerance else 17
        return f"{name} should be {show(self.expected, digits)} but is {show(value, digits)}"


@dataclass
class Choice(Matcher):
    """Indices: entry `i` may be any `j` for which `mask[i, j]` is true.

    A complaint shows `worth[i]`, if that is given: the numbers that the choice was to be made by.
    """

    mask: Any
    worth: Any = None

    def __post_init__(self) -> None:
        self.mask = np.asarray(self.mask, dtype=bool)

    def accepts(self, value: Any) -> bool:
        if type(value) is np.ndarray and value.ndim == 1 and value.shape == self.mask.shape[:-1]:
            return all(map(contains, self._allowed, value.tolist()))  # Quicker, on a few numbers.
        return super().accepts(value)

    @cached_property
    def _allowed(self) -> list[set[int]]:
        return [set(np.flatnonzero(row).tolist()) for row in self.mask]

    def taken(self, indices: Any) -> Any:
        chosen = np.asarray(indices)[..., None] == np.arange(self.mask.shape[-1])
        return (self.mask & chosen).any(axis=-1)

    def complaint(self, value: Any, name: str) -> str | None:
        block = _block(value, name, self.mask.shape[:-1])
        if isinstance(block, str):
            return block
        if _all(taken := self.taken(block)):
            return None
        index, place = _first_false(taken, name)
        options = " or ".join(map(str, np.flatnonzero(self.mask[index])))
        why = (
            "" if self.worth is None else f". The choices there are worth {show(self.worth[index])}"
        )
        return f"{place} should be {options} but is {show(block[index])}{why}"

    def has_shape(self, value: Any) -> bool:
        block = _block(value, "", self.mask.shape[:-1])
        return not isinstance(block, str) and _all(np.isin(block, range(self.mask.shape[-1])))

    def wanted(self, digits: int = 6) -> str | None:
        return _options(self.mask)


def _options(mask: np.ndarray) -> str:
    if mask.ndim == 1:
        return " or ".join(map(str, np.flatnonzero(mask)))
    return f"[{', '.join(map(_options, mask))}]"


@dataclass
class Steps(Matcher):
    """A list of choices that follows `masks`, then up to `spare` more that fit `final`.

    `worth` is as in `Choice`, for each step after the first.
    """

    masks: Any
    final: Any
    spare: int = 0
    worth: Any = None

    def __post_init__(self) -> None:
        self.masks, self.final = np.asarray(self.masks, bool), np.asarray(self.final, bool)

    @cached_property
    def _choices(self) -> list[Choice]:
        return [*map(Choice, self.masks), Choice(self.final)]

    def accepts(self, value: Any) -> bool:
        *steps, final = self._choices
        if not is_sequence(value) or not len(steps) <= len(value) <= len(steps) + self.spare:
            return False
        return all(map(Choice.accepts, chain(steps, repeat(final)), value))

    def complaint(self, value: Any, name: str) -> str | None:
        if not is_sequence(value):
            return f"{name} should be a list but is {show(value)}"
        least, count = len(self.masks), min(len(value), len(self.masks) + self.spare)
        masks = [*self.masks, *[self.final] * (count - least)][:count]
        if count and not Choice(masks).accepts(value[:count]):
            worth = [None, *([] if self.worth is None else self.worth), *[None] * count]
            return Each(list(map(Choice, masks, worth))).complaint(value[:count], name)
        if least <= len(value) <= least + self.spare:
            return None
        complaint = f"{name} should have length {least} but has length {len(value)}"
        if 0 < count < least and self.worth is not None:  # It ends as if nothing had changed.
            step = Choice(self.masks[count], self.worth[count - 1])
            if unchanged := step.complaint(value[-1], f"{name}[{count}]"):
                complaint += f". {re.sub(r' but is [0-9]+', '', unchanged)}"
        return complaint

    def has_shape(self, value: Any) -> bool:
        return is_sequence(value) and len(value) > 0 and Choice(self.final).has_shape(value[0])

    def wanted(self, digits: int = 6) -> str | None:
        return _options(self.masks) if self.masks.size <= 100 else None

    def imitation(self, wrong: Any) -> Matcher:
        block = numbers_in(wrong)
        if block is None or not block.ndim:
            return super().imitation(wrong)
        # The spare entry is a free choice in a wrong list too.
        return AnyOf([Close(block), Close(np.concatenate([block, block[-1:]]))])


@dataclass
class Each(Matcher):
    """A list or a dict whose entries fit these matchers."""

    matchers: list[Matcher] | dict[Any, Matcher]
    other_keys: bool = True  # Whether a dict may have more entries.

    def __post_init__(self) -> None:
        parts = self.matchers.values() if isinstance(self.matchers, dict) else self.matchers
        self.is_numeric = any(each.is_numeric for each in parts)

    def complaint(self, value: Any, name: str) -> str | None:
        if isinstance(self.matchers, dict):
            if not isinstance(value, dict):
                return f"{name} should be a dict but is {show(value)}"
            for key in self.matchers:
                if key not in value:
                    return f"{name} has no entry for {show(key)}"
            if not self.other_keys and len(value) > len(self.matchers):
                return f"{name} should have {len(self.matchers)} entries but has {len(value)}"
            entries = list(self.matchers.items())
        else:
            if complaint := Length(len(self.matchers)).complaint(value, name):
                return complaint
            entries = list(enumerate(self.matchers))
        complaints = (each.complaint(value[key], f"{name}[{key!r}]") for key, each in entries)
        return next(filter(None, complaints), None)

    def imitation(self, wrong: Any) -> Matcher:
        if not isinstance(wrong, dict) or not isinstance(right := self.matchers, dict):
            return super().imitation(wrong)
        if self.other_keys and right.keys() <= wrong.keys():  # Its other entries may be anything.
            return Each({key: each.imitation(wrong[key]) for key, each in right.items()})
        return Each({key: right.get(key, Anything()).imitation(wrong[key]) for key in wrong}, False)


@dataclass
class AnyOf(Matcher):
    """Any one of these. The first does the complaining."""

    matchers: list[Matcher]

    def __post_init__(self) -> None:
        self.is_numeric = self.matchers[0].is_numeric

    def complaint(self, value: Any, name: str) -> str | None:
        first = self.matchers[0].complaint(value, name)
        return first if first and not any(m.accepts(value) for m in self.matchers[1:]) else None

    def wanted(self, digits: int = 6) -> str | None:
        return self.matchers[0].wanted(digits)

    def has_shape(self, value: Any) -> bool:
        return self.matchers[0].has_shape(value)

    def accepts(self, value: Any) -> bool:
        return any(each.accepts(value) for each in self.matchers)

    def imitation(self, wrong: Any) -> Matcher:
        return self.matchers[0].imitation(wrong)


@dataclass
class Not(Matcher):
    matcher: Matcher

    def complaint(self, value: Any, name: str) -> str | None:
        return f"{name} should not be {show(value)}" if self.matcher.accepts(value) else None


@dataclass
class Length(Matcher):
    """A list of length `least`, or up to `most` if that is given."""

    least: int
    most: int | None = None

    def complaint(self, value: Any, name: str) -> str | None:
        if not is_sequence(value):
            return f"{name} should be a list but is {show(value)}"
        most = self.least if self.most is None else self.most
        if self.least <= len(value) <= most:
            return None
        length = f"{self.least} to {most}" if most != self.least else most
        return f"{name} should have length {length} but has length {len(value)}"

    def imitation(self, wrong: Any) -> Matcher:
        return Length(len(wrong)) if is_sequence(wrong) else super().imitation(wrong)


@dataclass
class At(Matcher):
    """A list whose entry at `index` fits `matcher`."""

    index: int
    matcher: Matcher

    def __post_init__(self) -> None:
        self.is_numeric = self.matcher.is_numeric

    def accepts(self, value: Any) -> bool:
        has_entry = is_sequence(value) and -len(value) <= self.index < len(value)
        return has_entry and self.matcher.accepts(value[self.index])

    def imitation(self, wrong: Any) -> Matcher:
        if not At(self.index, Anything()).accepts(wrong):
            return Anything()
        return At(self.index, self.matcher.imitation(wrong[self.index]))

    def complaint(self, value: Any, name: str) -> str | None:
        if not is_sequence(value) or not -len(value) <= self.index < len(value):
            return f"{name} has no entry {self.index}: it is {show(value)}"
        return self.matcher.complaint(value[self.index], f"{name}[{self.index}]")


@dataclass
class Every(Matcher):
    """A list that isn't empty, and whose entries all fit `matcher`."""

    matcher: Matcher

    def complaint(self, value: Any, name: str) -> str | None:
        count = len(value) if is_sequence(value) else 0
        return Each([self.matcher] * max(1, count)).complaint(value, name)


@dataclass
class LastOf(Matcher):
    """A tuple whose part at `item` is the last entry of its part at `among`."""

    item: int
    among: int
    otherwise: str

    def imitation(self, wrong: Any) -> Matcher:
        return Not(self)

    def complaint(self, value: Any, name: str) -> str | None:
        if not is_sequence(value) or len(value) <= max(self.item, self.among):
            return self.otherwise
        return (
            None if At(-1, Equal(value[self.item])).accepts(value[self.among]) else self.otherwise
        )


@dataclass
class Anything(Matcher):
    """Any result, and in a symptom any failure too."""

    def complaint(self, value: Any, name: str) -> str | None:
        return None


@dataclass
class Raises(Matcher):
    """The call raises this exception, or a subclass of it."""

    exception: str

    def complaint(self, value: Any, name: str) -> str | None:
        return f"it should raise {self.exception} but returned {show(value)}"


@dataclass
class Satisfies(Matcher):
    """A course's function `check(result, *arguments)` finds nothing to complain of.

    The judge asks it in a child of its own, since the student chooses what it works on.
    """

    check: str  # "module:function"

    def complaint(self, value: Any, name: str) -> str | None:
        raise TypeError("Satisfies stands for a whole result, not inside another matcher")
