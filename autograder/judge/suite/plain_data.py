"""Reading and showing the plain values that come back from a child."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

SHOWN_ITEMS = 10
SHOWN_CHARACTERS = 200
BRACKETS: dict[type, str] = {list: "[]", tuple: "()", dict: "{}", set: "{}", frozenset: "{}"}


@dataclass(frozen=True)
class Odd:
    """Stands for a value that isn't plain data."""

    what: str


def numbers_in(value: Any) -> np.ndarray | None:
    """`value` as an array of floats, or None if it isn't a regular block of numbers."""
    if isinstance(value, np.ndarray):
        return value.astype(float, copy=False)
    if not _all_numbers(value):
        return None
    try:
        return np.array(value, dtype=float)
    except ValueError:  # Ragged.
        return None


def _all_numbers(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_all_numbers, value))
    return isinstance(value, int | float | np.ndarray | np.number)


def is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | np.ndarray)


def as_lists(value: Any) -> Any:
    """The same data with lists for arrays and tuples, so that `==` and `repr` are plain."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [as_lists(item) for item in value]
    if isinstance(value, dict):
        return {key: as_lists(item) for key, item in value.items()}
    return value


def leaves(value: Any) -> Iterator[Any]:
    """All that is in `value`, at any depth, and isn't a container."""
    value = as_lists(list(value.items()) if isinstance(value, dict) else value)
    if isinstance(value, list | set | frozenset):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def in_order(items: Iterable[Any]) -> list[Any]:
    """A set's items, in an order that is the same in every process."""
    return sorted(items, key=lambda x: (0, x) if isinstance(x, int) else (1, show(x, 17)))


def alike(value: Any, expected: Any, tolerance: float) -> bool:
    """Whether they are equal, but for an error in each float that is expected."""
    if isinstance(expected, float) and isinstance(value, int | float):
        near = math.isclose(value, expected, rel_tol=tolerance, abs_tol=tolerance)
        return near or (math.isnan(value) and math.isnan(expected))
    if isinstance(expected, list | tuple) and isinstance(value, list | tuple):
        pairs = zip(value, expected, strict=False)
        return len(value) == len(expected) and all(alike(*pair, tolerance) for pair in pairs)
    if isinstance(expected, set | frozenset) and isinstance(value, set | frozenset):
        return alike(dict.fromkeys(value), dict.fromkeys(expected), tolerance)
    if not (isinstance(expected, dict) and isinstance(value, dict) and len(value) == len(expected)):
        return bool(value == expected)
    spare = [pair for pair in value.items() if pair[0] not in expected]
    for key, item in expected.items():
        if key in value:
            if not alike(value[key], item, tolerance):
                return False
        elif float in map(type, leaves(key)) and (
            found := next((pair for pair in spare if alike(pair, (key, item), tolerance)), None)
        ):
            spare.remove(found)
        else:
            return False
    return True


def show(value: Any, digits: int = 6) -> str:
    """A short line for any plain value."""
    text = _show(value, digits, SHOWN_CHARACTERS)
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "…"


def _show(value: Any, digits: int, room: int) -> str:
    if isinstance(value, Odd):
        return value.what
    if isinstance(value, float | np.floating):
        return f"{value + 0.0:.{digits}g}"
    if isinstance(value, str):
        return repr(value[:SHOWN_CHARACTERS])
    is_set = isinstance(value, set | frozenset) and bool(value)
    if not (isinstance(value, dict) or is_sequence(value) or is_set):
        return str(value)
    if isinstance(value, np.ndarray) and value.dtype == float and value.size and digits < 15:
        # What is left of a 0 after rounding, such as 4e-17 beside 20, would only distract.
        size = np.abs(value[np.isfinite(value)]).max(initial=0)
        value = np.where(np.abs(value) < 1e-13 * size, 0.0, value)
    shown: list[str] = []
    for item in islice(in_order(value) if is_set else value, SHOWN_ITEMS):
        if room <= 0:
            break
        text = _show(item, digits, room)
        if isinstance(value, dict):
            text += f": {_show(value[item], digits, room)}"
        shown.append(text)
        room -= len(text) + 2
    if len(shown) < len(value):
        shown.append(f"… {len(value)} in all")
    brackets = BRACKETS.get(type(value), BRACKETS[list])
    return brackets[0] + ", ".join(shown) + brackets[1]


def contrast(expected: Any, actual: Any) -> tuple[str, str]:
    """Two values, with enough digits to tell them apart."""
    digits = next((d for d in (6, 9, 12) if show(expected, d) != show(actual, d)), 17)
    return show(expected, digits), show(actual, digits)
