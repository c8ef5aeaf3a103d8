"""Checks on the arguments that worlds are built from. Each error names the broken constraint."""

from __future__ import annotations

from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# How far from 1 a distribution's sum may be: enough for rounding, too little for 0.333 * 3.
SUM_TOLERANCE = 1e-9


def require_count(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but is {value!r}")


def require_probability(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise ValueError(f"{name} must be from 0 to 1, but is {value}")


def require_everywhere(name: str, array: np.ndarray, holds: np.ndarray, constraint: str) -> None:
    """Complain about the first entry of `array` where `holds` is false."""
    if not holds.all():
        place = np.argwhere(~holds)[0].tolist()
        raise ValueError(f"{name} must {constraint}, but {name}{place} is {array[tuple(place)]}")


def finite_array(name: str, values: ArrayLike, axes: str) -> np.ndarray:
    """Copy `values` to a float64 array that has one non-empty axis for each letter of `axes`."""
    shape = f"({', '.join(axes)})"
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers, shape {shape}") from error
    if array.ndim != len(axes) or array.size == 0:
        raise ValueError(f"{name} must have a non-empty shape {shape}, but has {array.shape}")
    require_everywhere(name, array, np.isfinite(array), "be finite")
    return array
