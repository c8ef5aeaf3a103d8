"""Whether each counterexample is legal, and the two that take no solver to check in full."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

SAFE_TO_SHIP = True
MOST_STATES = 30
MOST_SWEEPS = 2000
LEAST_PROBABILITY = 0.001
ROUNDING = 1e-7  # Given to the student at every margin, and far below any of them.


class Complaint(Exception):
    pass


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise Complaint(complaint)


def check(examine: Callable[..., object]) -> Callable[[Any], str | None]:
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


def _world(
    R: Any, P: Any, gamma: Any, highest: float = 0.999
) -> tuple[np.ndarray, np.ndarray, float]:
    R = numbers("R", R, 2, -100, 100)
    S, A = R.shape
    return R, distributions("P", P, (A, S, S)), float(numbers("gamma", gamma, 0, 0, highest))


def _count(name: str, value: Any) -> int:
    count = numbers(name, value, 0, 1, MOST_SWEEPS)
    require(count % 1 == 0, f"{name} should be a whole number")
    return int(count)


def _policy(name: str, value: Any, R: np.ndarray) -> np.ndarray:
    S, A = R.shape
    policy = numbers(name, value, 1, 0, A - 1)
    require(len(policy) == S and not (policy % 1).any(), f"{name} should be {S} action indices")
    return policy.astype(int)


def _chain(name: str, value: Any, states: int) -> np.ndarray:
    T = distributions(name, value, (states, states))
    rare = (T > 0) & (T < LEAST_PROBABILITY - 1e-9)
    require(not rare.any(), f"{name} should have no entry between 0 and {LEAST_PROBABILITY}")
    return T


def read_unsettled_chain(T: Any, start: Any) -> tuple[Any, ...]:
    S = len(numbers("T", T, 2, 0, 1))
    return _chain("T", T, S), distributions("start", start, (S,))


def read_misleading_residual(R: Any, P: Any, gamma: Any, k: Any) -> tuple[Any, ...]:
    return *_world(R, P, gamma), _count("k", k)


def read_misleading_values(R: Any, P: Any, gamma: Any, k: Any, policy: Any) -> tuple[Any, ...]:
    R, P, gamma = _world(R, P, gamma)
    return R, P, gamma, _count("k", k), _policy("policy", policy, R)


def read_harmful_step(R: Any, P: Any, gamma: Any, old: Any, new: Any) -> tuple[Any, ...]:
    R, P, gamma = _world(R, P, gamma)
    return R, P, gamma, _policy("old", old, R), _policy("new", new, R)


def read_changing_policy(R: Any, P: Any, gamma: Any, horizon: Any) -> tuple[Any, ...]:
    return *_world(R, P, gamma, highest=1), _count("horizon", horizon)


def read_diverging_process(R_pi: Any, P_pi: Any) -> tuple[Any, ...]:
    R_pi = numbers("R_pi", R_pi, 1, -100, 100)
    return R_pi, _chain("P_pi", P_pi, len(R_pi))


legal_unsettled_chain = check(read_unsettled_chain)
legal_misleading_residual = check(read_misleading_residual)
legal_misleading_values = check(read_misleading_values)
legal_harmful_step = check(read_harmful_step)
legal_changing_policy = check(read_changing_policy)
legal_diverging_process = check(read_diverging_process)


def _far_future(T: np.ndarray) -> np.ndarray:
    """T to the power 2**400, which outlasts the slowest chain that the rules allow."""
    for _ in range(400):
        T = T @ T
        T /= T.sum(axis=1, keepdims=True)
    return T


# In both checks the change never grows from one step to the next, so a late step speaks for all.


@check
def unsettled_chain(*parts: Any) -> None:
    T, start = read_unsettled_chain(*parts)
    late = start @ _far_future(T)
    change = round(np.abs(late @ T - late).sum(), 9)
    require(
        change >= 0.01 - ROUNDING,
        f"in the long run a step changes the distribution by {change:.3g}, not by 0.01 or more",
    )


@check
def diverging_process(*parts: Any) -> None:
    R_pi, P_pi = read_diverging_process(*parts)
    change = round(np.abs(_far_future(P_pi) @ R_pi).max(), 9)
    require(
        change >= 0.01 - ROUNDING,
        f"in the long run a sweep changes the values by {change:.3g}, not by 0.01 or more",
    )
