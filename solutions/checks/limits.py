"""Counterexamples about the very long run, and ways to read what a student has built."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

SAFE_TO_SHIP = True
MOST_STATES = 30
LEAST_PROBABILITY = 0.001
ROUNDING = 1e-7  # Given to the student at every margin, and far below any of them.


class Complaint(Exception):
    pass


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise Complaint(complaint)


def check(examine: Callable[..., None]) -> Callable[[Any], str | None]:
    """Makes a checking function of one that takes the result's parts, and raises a Complaint."""

    @wraps(examine)
    def first_complaint(result: Any) -> str | None:
        try:
            examine(*result)
        except Complaint as complaint:
            return str(complaint)
        return None

    return first_complaint


def numbers(name: str, value: Any, axes: int, low: float, high: float) -> np.ndarray:
    kind = f"a {axes}-dimensional array of numbers" if axes else "a number"
    try:
        array = np.array(value, dtype=float).round(14)  # So that 1 - 0.9 - 0.1 is 0.
    except (TypeError, ValueError, OverflowError):
        raise Complaint(f"{name} should be {kind}") from None
    require(array.ndim == axes and array.size, f"{name} should be {kind}")
    longest = max(array.shape, default=0)
    require(longest <= MOST_STATES, f"{name} should have no axis longer than {MOST_STATES}")
    in_range = (low <= array) & (array <= high + ROUNDING)
    require(in_range.all(), f"{name} should be from {low} to {high}")
    return array


def distributions(name: str, value: Any, shape: tuple[int, ...]) -> np.ndarray:
    array = numbers(name, value, len(shape), 0, 1)
    require(array.shape == shape, f"{name} should have shape {shape} but has {array.shape}")
    sums = array.sum(axis=-1, keepdims=True)
    require(np.abs(sums - 1).max() <= 1e-9, f"each distribution in {name} should sum to 1")
    # Exactly, or a little probability made or lost at each step would add up.
    exact: np.ndarray = array / sums
    return exact


def _far_future(name: str, T: np.ndarray) -> np.ndarray:
    """T to the power 2**400, which outlasts the slowest chain that the rules allow."""
    rare = (T > 0) & (T < LEAST_PROBABILITY - 1e-9)
    require(not rare.any(), f"{name} should have no entry between 0 and {LEAST_PROBABILITY}")
    for _ in range(400):
        T = T @ T
        T /= T.sum(axis=1, keepdims=True)
    return T


# In both checks the change never grows from one step to the next, so a late step speaks for all.


@check
def unsettled_chain(T: Any, start: Any) -> None:
    S = len(numbers("T", T, 2, 0, 1))
    T, start = distributions("T", T, (S, S)), distributions("start", start, (S,))
    late = start @ _far_future("T", T)
    change = round(np.abs(late @ T - late).sum(), 9)
    require(
        change >= 0.01 - ROUNDING,
        f"in the long run a step changes the distribution by {change:.3g}, not by 0.01 or more",
    )


@check
def diverging_process(R_pi: Any, P_pi: Any) -> None:
    R_pi = numbers("R_pi", R_pi, 1, -100, 100)
    P_pi = distributions("P_pi", P_pi, (len(R_pi), len(R_pi)))
    change = round(np.abs(_far_future("P_pi", P_pi) @ R_pi).max(), 9)
    require(
        change >= 0.01 - ROUNDING,
        f"in the long run a sweep changes the values by {change:.3g}, not by 0.01 or more",
    )
