"""Reading and showing the plain values that come back from a child."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

SHOWN_ITEMS = 10
SHOWN_CHARACTERS = 200
BRACKETS: dict[type, tuple[str, str]] = {list: ("[", "]"), tuple: ("(", ")"), dict: ("{", "}")}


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
    if not isinstance(value, dict) and not is_sequence(value):
        return str(value)
    if isinstance(value, np.ndarray) and value.dtype == float and value.size and digits < 15:
        # What is left of a 0 after rounding, such as 4e-17 beside 20, would only distract.
        size = np.abs(value[np.isfinite(value)]).max(initial=0)
        value = np.where(np.abs(value) < 1e-13 * size, 0.0, value)
    shown: list[str] = []
    for item in islice(value, SHOWN_ITEMS):
        if room <= 0:
            break
        text = _show(item, digits, room)
        if isinstance(value, dict):
            text += f": {_show(value[item], digits, room)}"
        shown.append(text)
        room -= len(text) + 2
    if len(shown) < len(value):
        shown.append(f"… {len(value)} in all")
    opening, closing = BRACKETS.get(type(value), BRACKETS[list])
    return opening + ", ".join(shown) + closing


def contrast(expected: Any, actual: Any) -> tuple[str, str]:
    """Two values, with enough digits to tell them apart."""
    digits = next((d for d in (6, 9, 12) if show(expected, d) != show(actual, d)), 17)
    return show(expected, digits), show(actual, digits)
