"""What can be told of wrong sweeps that return `(V, sweeps)`, where no known mistake matches."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from autograder.authoring import (
    AnyOf,
    Aspects,
    Between,
    Close,
    Equal,
    Fault,
    Not,
    Question,
    mistake,
)
from solutions.planning import backward_induction, fast_value_iteration, value_iteration
from solutions.questions._bank import require_clear_stop, wrong_result
from solutions.questions._common import USUAL_CAPS, any_failure, near
from solutions.questions._symptoms import wrong_look_ahead

Array = np.ndarray
SMALL = 10  # States. A larger world is for timing, and a small one like it comes first.


def expect_counted(R: Array, P: Array, gamma: float, tol: float) -> Aspects:
    V, _, residuals = value_iteration(R, P, gamma, tol)
    require_clear_stop(V, residuals, tol)
    return {"V": near(V), "sweeps": Equal(len(residuals))}


def iteration_cap(R: Array, P: Array, gamma: float, tol: float) -> Aspects | None:
    """It stops at a fixed number of sweeps, while the values still change by more than tol. Only
    tol may end the loop."""
    _, sweeps = fast_value_iteration(R, P, gamma, tol)
    if sweeps < 2000:
        return None
    V, _ = backward_induction(R, P, gamma, sweeps)
    ends = [cap + k for cap in USUAL_CAPS for k in (-1, 0, 1) if cap + 1 < sweeps]
    return {"V": AnyOf([near(V[k]) for k in ends])}


@mistake(Fault.EDGE)
def zero_discount(R: Array, P: Array, gamma: float, tol: float) -> Aspects | None:
    """It fails only when gamma is 0. That is a valid discount, so don't divide by it."""
    return any_failure(gamma == 0)


@mistake(Fault.SLIP)
def miscounted(R: Array, P: Array, gamma: float, tol: float) -> Aspects:
    """The values are right, and the count is not. Count every sweep once, the last included."""
    V, sweeps = fast_value_iteration(R, P, gamma, tol)
    return {"V": near(V), "sweeps": Not(Equal(sweeps))}


@mistake(Fault.SLIP)
def wrong_values_returned(R: Array, P: Array, gamma: float, tol: float) -> Aspects:
    """The count is right, but V is not the last sweep's values. Check which array is returned, and
    what is done to it after the loop."""
    V, sweeps = fast_value_iteration(R, P, gamma, tol)
    return {"V": Not(near(V)), "sweeps": Equal(sweeps)}


@mistake(Fault.SLIP)
def wrong_stop(R: Array, P: Array, gamma: float, tol: float) -> Aspects:
    """The sweeps are right, but it stops after the wrong one. Stop after the first sweep whose
    largest absolute change is at most tol."""
    V, sweeps = fast_value_iteration(R, P, gamma, tol)
    if sweeps > 15:  # Too many to list.
        return {"V": Between(V - np.inf, np.inf)}
    path, _ = backward_induction(R, P, gamma, sweeps + 20)
    limit, _ = fast_value_iteration(R, P, gamma, 1e-9)
    return {"V": AnyOf([*map(near, path), Close(limit, np.abs(limit - path[-1]).max() + 1e-6)])}


@mistake(Fault.EQUATION)
def wrong_equation(R: Array, P: Array, gamma: float, tol: float) -> Aspects | None:
    """It is right when gamma is 0 and wrong otherwise, so check how a sweep works out the future
    value: gamma times the sum, over every next state, of its probability times its old value."""
    V, sweeps = fast_value_iteration(R, P, gamma, tol)
    return wrong_look_ahead(P, gamma, V) if sweeps > 1 else None


def add_count_symptoms(question: Question, as_world: Callable[..., tuple[Any, ...]]) -> None:
    """`as_world` turns the function's arguments into `(R, P, gamma, tol)`."""

    def on_small_worlds(signs: Callable[..., Aspects | None]) -> Callable[..., Aspects | None]:
        @wraps(signs)
        def symptom(*arguments: Any) -> Aspects | None:
            if len(arguments[0]) > SMALL:  # It may fail here too, in any way.
                return None if signs in (iteration_cap, zero_discount) else wrong_result(True)
            return signs(*as_world(*arguments))

        return symptom

    question.sure_symptom(on_small_worlds(iteration_cap))
    for signs in zero_discount, miscounted, wrong_values_returned, wrong_stop, wrong_equation:
        question.symptom(on_small_worlds(signs))
