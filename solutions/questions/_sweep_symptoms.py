"""What can be told of a wrong value iteration that matches no known mistake digit for digit."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, wraps

import numpy as np

from autograder.authoring import (
    AnyOf,
    Aspects,
    At,
    Between,
    Fault,
    Length,
    Matcher,
    Not,
    Question,
    Raises,
    mistake,
)
from solutions.planning import value_iteration
from solutions.questions._common import TOLERANCE, USUAL_CAPS, any_failure, near
from solutions.questions._symptoms import add_edge_symptoms, wrong_look_ahead


@dataclass
class Run:
    """A case, and what a right solution makes of it."""

    P: np.ndarray
    gamma: float
    tol: float
    max_sweeps: int | None
    V: np.ndarray
    residuals: list[float]

    @property
    def sweeps(self) -> int:
        return len(self.residuals)

    @property
    def like_residuals(self) -> Matcher:
        """A long list is known by its last entry, so that the suite holds it only once."""
        last = At(self.sweeps - 1, near(self.residuals[-1]))
        return near(self.residuals) if self.sweeps < 100 else last


def one_residual_out(run: Run) -> Aspects:
    """The values are right, but `residuals` has one entry too many or too few. It needs exactly one
    for each sweep, including the last."""
    count = AnyOf([Length(run.sweeps - 1), Length(run.sweeps + 1)])
    return {"V": near(run.V), "residuals": count}


def iteration_cap(run: Run) -> Aspects | None:
    """It stops at a fixed number of sweeps, while the residual is still above tol. With no
    max_sweeps, only tol may end the loop."""
    caps = [Length(cap - 1, cap + 1) for cap in USUAL_CAPS if cap + 1 < run.sweeps]
    return {"residuals.count": AnyOf([*caps]), **stops_too_soon(run)} if caps else None


def iteration_cap__long_run(run: Run) -> Aspects | None:
    return iteration_cap(run) if run.sweeps > 1000 else None


def none_mishandled(run: Run) -> Aspects | None:
    """It fails when max_sweeps is None, which means that there is no limit. Test for None before
    you compare or count with it."""
    return {"V": Raises("TypeError")} if run.max_sweeps is None else None


@mistake(Fault.SLIP)
def stops_too_soon(run: Run) -> Aspects:
    """It stops while the residual is still above tol, and before max_sweeps. Check what the
    stopping condition compares, and with what."""
    above = At(-1, Between(run.tol, math.inf))
    return {"residuals": above, "residuals.short": Length(1, run.sweeps - 1)}


def stops_too_late(run: Run) -> Aspects:
    """The sweeps are right, but they go on after the one that should be the last. Check both
    limits: tol and max_sweeps."""
    last = At(run.sweeps - 1, near(run.residuals[-1]))
    return {"residuals": last, "residuals.count": Length(run.sweeps + 1, 10**9)}


def policy_not_greedy(run: Run) -> Aspects:
    """The values and residuals are right, and the policy is not. Compute Q as in a sweep, then take
    the best action's index instead of its value."""
    return {"V": near(run.V), "residuals": run.like_residuals}


@mistake(Fault.SLIP)
def wrong_values_returned(run: Run) -> Aspects:
    """Every residual is right, but V is not the last sweep's values. Check which array is
    returned, and what is done to it after the loop."""
    return {"residuals": run.like_residuals, "V": Not(near(run.V))}


@mistake(Fault.SLIP)
def wrong_residuals(run: Run) -> Aspects:
    """The sweeps give the right values, but `residuals` is not each sweep's largest absolute
    change."""
    signs: Aspects = {"residuals": Not(run.like_residuals)}
    # Unless tol decides the last sweep, and visibly, the values must be right all the same.
    if run.residuals[-1] > run.tol or run.tol <= 1e-9:
        signs["V"] = near(run.V)
    return signs


@mistake(Fault.SLIP)
def too_high_below_zero(run: Run) -> Aspects | None:
    """It fails only where values are negative, and they come out too high. Look for a maximum that
    starts at 0, or a change that is measured without abs()."""
    return {"V": Between(run.V - TOLERANCE, math.inf)} if (run.V < 0).any() else None


def undiscounted_worlds(run: Run) -> Aspects | None:
    """It fails only when gamma is 1, which is allowed here for worlds that end. Don't refuse it, or
    divide by 1 - gamma."""
    return any_failure(run.gamma == 1)


@mistake(Fault.EQUATION)
def wrong_equation(run: Run) -> Aspects | None:
    """It is right when gamma is 0 and wrong otherwise, so check the look-ahead. For each action it
    is R[s, a], plus gamma times the sum over every t of P[a, s, t] * V[t]."""
    return wrong_look_ahead(run.P, run.gamma, run.V) if run.sweeps > 1 else None


def _for_arguments(signs: Callable[[Run], Aspects | None]) -> Callable[..., Aspects | None]:
    @wraps(signs)
    def symptom(R: np.ndarray, P: np.ndarray, *rest: float | None) -> Aspects | None:
        return signs(_run(R.tobytes(), P.tobytes(), R.shape, *rest))

    return symptom


@lru_cache(maxsize=1)  # Every symptom asks about the same case in turn.
def _run(
    R: bytes, P: bytes, shape: tuple[int, int], gamma: float, tol: float, most: int | None
) -> Run:
    S, A = shape
    arrays = np.frombuffer(R).reshape(S, A), np.frombuffer(P).reshape(A, S, S)
    V, _, residuals = value_iteration(*arrays, gamma, tol, most)
    return Run(arrays[1], gamma, tol, most, V, residuals)


def add_sweep_symptoms(question: Question) -> None:
    question.sure_symptom(_for_arguments(iteration_cap__long_run))
    add_edge_symptoms(question)
    for signs in (
        none_mishandled,
        undiscounted_worlds,
        one_residual_out,
        iteration_cap,
        stops_too_soon,
        stops_too_late,
        policy_not_greedy,
        wrong_values_returned,
        too_high_below_zero,
        wrong_residuals,
        wrong_equation,
    ):
        question.symptom(_for_arguments(signs))
