from typing import Any

import numpy as np

from autograder.authoring import Aspects, Case, Cases, Close, Equal, Not, Question, Rng
from environments import MDP, chain, loops, rover
from solutions.planning import induced_process, solve_process, value_iteration
from solutions.questions._bank import TWO_STATES, add_side_effect_rows, require_clear_stop
from solutions.questions._common import (
    any_failure,
    discount,
    near,
    random_actions,
    random_probabilities,
    world,
)

Array = np.ndarray
SWAP = MDP([[1], [4]], [[[0, 1], [1, 0]]])
LEAK = MDP([[3], [0]], np.array([[[0.5, 0.5], [0, 1]]]))


def expect_induced(R: Array, P: Array, policy: Array) -> Aspects:
    R_pi, P_pi = induced_process(R, P, policy)
    return {"R_pi": near(R_pi), "P_pi": near(P_pi)}


induced = Question("induced_process", expect_induced, returns=["R_pi", "P_pi"])


def with_actions(rng: Rng, mdp: MDP) -> Case:
    return Case(mdp, policy=random_actions(rng, *mdp.R.shape))


def with_probabilities(rng: Rng, mdp: MDP) -> Case:
    return Case(mdp, policy=random_probabilities(rng, *mdp.R.shape))


@induced.row()
def action_indices(rng: Rng) -> Cases:
    """The process of a policy given as action indices."""
    yield Case(TWO_STATES, policy=np.array([1, 0]))
    yield Case(loops([[1, 3]]), policy=np.array([1]))
    yield Case(loops([[1, 3, 5], [2, 4, 6]]), policy=np.array([1, 0]))  # No state takes the last.
    yield with_actions(rng, world(rng, "dense", 3, 3))
    yield with_actions(rng, world(rng, "sparse", 5, 2, -10, 10))


@induced.row()
def probabilities(rng: Rng) -> Cases:
    """The process of a policy given as probabilities."""
    yield Case(TWO_STATES, policy=np.array([[0.75, 0.25], [0.5, 0.5]]))
    yield Case(chain(3), policy=np.ones((3, 1)))
    yield Case(rover(), policy=np.full((7, 2), 0.5))
    yield with_probabilities(rng, world(rng, "dense", 3, 3))
    yield with_probabilities(rng, world(rng, "sparse", 2, 4, -10, 10))


@induced.row(hidden=True)
def hidden_action_indices(rng: Rng) -> Cases:
    """The process of action indices, on other worlds."""
    yield with_actions(rng, world(rng, "dense", 4, 4))
    yield with_actions(rng, world(rng, "sparse", 7, 3, -10, 10))


@induced.row(hidden=True)
def hidden_probabilities(rng: Rng) -> Cases:
    """The process of probabilities, on other worlds."""
    yield with_probabilities(rng, world(rng, "dense", 4, 4))
    yield with_probabilities(rng, world(rng, "sparse", 3, 5, -10, 10))


add_side_effect_rows(induced, lambda rng: with_probabilities(rng, world(rng, "dense", 3, 2)))


@induced.symptom
def indices_unhandled(R: Array, P: Array, policy: Array) -> Aspects | None:
    """It fails only when the policy is action indices, shape (S,)."""
    return any_failure(policy.ndim == 1)


@induced.symptom
def probabilities_unhandled(R: Array, P: Array, policy: Array) -> Aspects | None:
    """It fails only when the policy is probabilities, shape (S, A)."""
    return any_failure(policy.ndim == 2)


def process(mdp: MDP, gamma: float, **more: Any) -> Case:
    """The process that always takes action 0."""
    R, P = mdp
    return Case(R_pi=R[:, 0], P_pi=P[0], gamma=gamma, **more)


def expect_solved(R_pi: Array, P_pi: Array, gamma: float) -> Close:
    return near(solve_process(R_pi, P_pi, gamma))


solved = Question("solve_process", expect_solved, returns="V")


@solved.row()
def solved_values(rng: Rng) -> Cases:
    """A process's value, by a solve."""
    yield process(LEAK, 0.5)
    yield process(SWAP, 0.5)
    yield process(rover(), 0.5)
    yield process(world(rng, "sparse", 4, 1, -10, 10), 0.6)


@solved.row(weight=0.5)
def extreme_discounts(rng: Rng) -> Cases:
    """The solve is exact at discounts of 0, 0.9 and 0.999."""
    yield process(SWAP, 0.0)
    yield process(chain(), 0.9)
    yield process(loops([[-100]]), 0.999, patience=4)


@solved.row(hidden=True, weight=1.5)
def hidden_solved_values(rng: Rng) -> Cases:
    """The value by a solve, of other processes."""
    yield process(world(rng, "dense", 4, 1), discount(rng))
    yield process(world(rng, "sparse", 8, 1, -10, 10), discount(rng))


add_side_effect_rows(solved, lambda rng: process(world(rng, "sparse", 3, 1), 0.5))


@solved.symptom
def imprecise_values(R_pi: Array, P_pi: Array, gamma: float) -> Aspects:
    """The values are nearly right, so sweeps stop too soon, or something rounds them. At a high
    discount, the error is many times the last change."""
    return {"V": Close(solve_process(R_pi, P_pi, gamma), 1e-4, 1e-4)}


def expect_iterated(R_pi: Array, P_pi: Array, gamma: float, tol: float) -> Aspects:
    V, _, residuals = value_iteration(R_pi[:, None], P_pi[None], gamma, tol)
    require_clear_stop(V, residuals, tol)
    return {"V": near(V), "sweeps": Equal(len(residuals))}


iterated = Question("iterate_process", expect_iterated, returns=["V", "sweeps"])


@iterated.row(judges=["V"])
def iterated_values(rng: Rng) -> Cases:
    """Sweeps start from zeros, and each reads only the previous sweep's values."""
    yield process(SWAP, 0.5, tol=3.0)
    yield process(chain(), 0.9, tol=0.85)
    yield process(world(rng, "sparse", 4, 1), 0.6, tol=0.1)


@iterated.row()
def stopping_rule(rng: Rng) -> Cases:
    """It counts sweeps, and stops after the first that changes no value by more than tol."""
    yield process(loops([[8], [6]]), 0.5, tol=1.5)
    yield process(loops([[8], [6]]), 0.5, tol=50.0)
    yield process(loops([[-8], [1]]), 0.5, tol=0.3)
    yield process(loops([[3], [2]]), 0.0, tol=0.1)
    yield process(loops([[1]]), 0.95, tol=1e-3)
    yield process(loops([[1]]), 0.995, tol=1e-3)


@iterated.row(hidden=True, judges=["V"])
def hidden_iterated_values(rng: Rng) -> Cases:
    """The values by iteration, of other processes."""
    yield process(world(rng, "dense", 4, 1), discount(rng), tol=0.1)
    yield process(world(rng, "sparse", 8, 1), discount(rng), tol=0.01)


@iterated.row(hidden=True)
def hidden_stopping_rule(rng: Rng) -> Cases:
    """The number of sweeps, on other processes."""
    for gamma in discount(rng), 0.9:
        rewards = [[rng.randrange(-1000, 500) / 100] for _ in range(4)]
        yield process(loops(rewards), gamma, tol=0.01)


add_side_effect_rows(iterated, lambda rng: process(world(rng, "sparse", 3, 1), 0.5, tol=0.1))


@iterated.symptom
def miscounted(R_pi: Array, P_pi: Array, gamma: float, tol: float) -> Aspects:
    """The values are right, and the count is not. Count every sweep once, the last included."""
    right = expect_iterated(R_pi, P_pi, gamma, tol)
    return {"V": right["V"], "sweeps": Not(right["sweeps"])}
