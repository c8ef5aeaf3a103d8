from typing import Any

import numpy as np

from autograder.authoring import Aspects, Case, Cases, Code, Equal, Not, Question, Rng
from environments import MDP, long_chain, loops, rover
from solutions.planning import stopping_threshold, value_iteration
from solutions.questions._bank import DETOUR, add_side_effect_rows, require_clear_stop
from solutions.questions._common import discount, near, world

Array = np.ndarray
# The yardstick makes a quarter of the sweeps, so this allows 20 dot products' time for each state
# and action. The slowest way with NumPy calls takes about 7, and a loop over 200 next states 50.
PATIENCE = 80


def expect(R: Array, P: Array, gamma: float, tol: float) -> Aspects:
    V, _, residuals = value_iteration(R, P, gamma, tol)
    require_clear_stop(V, residuals, tol)
    return {"V": near(V), "sweeps": Equal(len(residuals))}


# No helper is substituted: the staff's speed would count as the student's.
question = Question("fast_value_iteration", expect, returns=["V", "sweeps"])


def timed(*mdp: MDP, **arguments: Any) -> Case:
    return Case(
        *mdp, patience=PATIENCE, yardstick="solutions.checks.pace:dot_products", **arguments
    )


def wide_chain(states: int, gamma: float) -> Case:
    """So wide that even a loop over plain lists is too slow. Code keeps the suite small."""
    R, P = (Code(f"long_chain({states}).{name}.copy()") for name in "RP")
    return timed(R=R, P=P, gamma=gamma, tol=stopping_threshold(1e-3, gamma))


def small(rng: Rng, family: str = "sparse", states: int = 4, actions: int = 2) -> Case:
    return Case(world(rng, family, states, actions, -10, 10), gamma=discount(rng), tol=0.01)


@question.row()
def small_worlds(rng: Rng) -> Cases:
    """The values and the number of sweeps, on small worlds."""
    yield Case(DETOUR, gamma=0.5, tol=1.5)
    yield Case(loops([[-8, -9], [0, 1]]), gamma=0.5, tol=0.3)
    yield Case(DETOUR, gamma=0.0, tol=0.1)
    yield Case(rover(), gamma=0.9, tol=0.01)
    yield small(rng, "dense", 3, 3)
    yield small(rng, "sparse", 6, 3)


@question.row(weight=2.5)
def two_hundred_states(rng: Rng) -> Cases:
    """The 1146 sweeps on 200 states, in time."""
    yield timed(long_chain(200), gamma=0.99, tol=stopping_threshold(1e-3, 0.99))


@question.row(weight=1.5)
def a_thousand_states(rng: Rng) -> Cases:
    """The 88 sweeps on 1000 states, in time."""
    yield wide_chain(1000, 0.9)


@question.row(hidden=True)
def hidden_small_worlds(rng: Rng) -> Cases:
    """The values and the number of sweeps, on other small worlds."""
    yield small(rng, "dense", 4, 4)
    yield small(rng, "sparse", 8, 3)


@question.row(hidden=True, weight=4)
def hidden_large_world(rng: Rng) -> Cases:
    """Another world of 200 states, in time."""
    yield timed(world(rng, "sparse", 200, 2, 0, 1), gamma=0.99, tol=rng.randrange(10, 20) / 10**6)


add_side_effect_rows(question, small)


@question.symptom
def miscounted(R: Array, P: Array, gamma: float, tol: float) -> Aspects:
    """The values are right, and the count is not. Count every sweep once, the last included."""
    right = expect(R, P, gamma, tol)
    return {"V": right["V"], "sweeps": Not(right["sweeps"])}
