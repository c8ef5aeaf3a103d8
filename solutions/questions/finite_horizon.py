from typing import Any

import numpy as np

from autograder.authoring import (
    Aspects,
    At,
    Case,
    Cases,
    Choice,
    Fault,
    Not,
    Question,
    Rng,
    mistake,
)
from environments import MDP, chain, deterministic, loops, rover
from solutions.planning import _q_values, backward_induction
from solutions.questions._bank import (
    DETOUR,
    LOOK_AHEAD,
    add_random_rows,
    add_side_effect_rows,
    wrong_result,
)
from solutions.questions._common import (
    any_failure,
    best_actions,
    discount,
    near,
    onward,
    varied_cases,
    world,
)
from solutions.questions._symptoms import add_edge_symptoms

Array = np.ndarray
# The far reward is worth the walk only with three steps left, or more.
FAR_REWARD = deterministic([[1, 0], [2, 0], [9, 8]], [[0, 1], [0, 2], [2, 2]])


def expect(R: Array, P: Array, gamma: float, horizon: int) -> Aspects:
    V, _ = backward_induction(R, P, gamma, horizon)
    Q = np.array([_q_values(R, P, gamma, later) for later in V[:-1]])
    return {
        "V": near(V),
        # This is the same without the row of zeros, so it shows other faults apart from that one.
        "V.last": At(-1, near(V[-1])),
        "policies": Choice([*map(best_actions, Q)], Q),
    }


question = Question("backward_induction", expect, returns=["V", "policies"], helpers=LOOK_AHEAD)


def changeable(rng: Rng, states: int = 3, gamma: float = 0.9, low: int = 0, high: int = 10) -> Case:
    """A random world whose best policy changes with the steps left."""
    while True:
        mdp = world(rng, "sparse", states, 3, low, high)
        _, policies = backward_induction(mdp.R, mdp.P, gamma, 4)
        if len(np.unique(policies, axis=0)) > 2:
            return Case(mdp, gamma=gamma, horizon=4)


@question.row(judges=["V"])
def lecture_values(rng: Rng) -> Cases:
    """The rover's and the chain's values, for each number of steps left."""
    yield Case(rover(), gamma=0.5, horizon=2)
    yield Case(chain(), gamma=0.9, horizon=7)


@question.row(judges=["V"])
def values(rng: Rng) -> Cases:
    """Each row of values is one backup of the row before."""
    yield Case(DETOUR, gamma=0.5, horizon=2)
    yield changeable(rng, 3)
    yield changeable(rng, 6, 0.7)
    for states in (2, 3):
        yield Case(onward(rng, states), gamma=0.9, horizon=3)


@question.row(judges=["policies"], weight=2)
def policies(rng: Rng) -> Cases:
    """The best action depends on the steps left."""
    yield Case(DETOUR, gamma=0.5, horizon=2)
    yield Case(FAR_REWARD, gamma=0.9, horizon=4)
    yield Case(rover(), gamma=0.9, horizon=4)
    yield changeable(rng, 6)


@question.row()
def edge_cases(rng: Rng) -> Cases:
    """One step, discounts of 0 and 1, negative values, and a long horizon."""
    yield Case(DETOUR, gamma=0.5, horizon=1)
    yield Case(DETOUR, gamma=0.0, horizon=3)
    yield Case(FAR_REWARD, gamma=1.0, horizon=3)
    yield Case(loops([[-4, -2], [-1, -3]]), gamma=0.5, horizon=2)
    yield Case(loops([[1, 2]]), gamma=0.5, horizon=2)
    yield Case(loops([[-6, -3], [2, 1]]), gamma=0.9, horizon=1)
    yield Case(loops([[1, 4], [-7, -5], [3, 2]]), gamma=0.9, horizon=1)
    yield Case(loops([[1, 2], [4, 3]]), gamma=0.5, horizon=60)


@question.row(hidden=True, judges=["V"], weight=2)
def hidden_values(rng: Rng) -> Cases:
    """The values, on other worlds."""
    yield changeable(rng, 4, 0.8)
    yield changeable(rng, 8, 0.95)


@question.row(hidden=True, judges=["policies"], weight=2)
def hidden_policies(rng: Rng) -> Cases:
    """The policies, on other worlds."""
    yield changeable(rng, 5, 0.8)
    yield changeable(rng, 10, 0.95)


@question.row(hidden=True)
def hidden_edge_cases(rng: Rng) -> Cases:
    """Negative values without a discount, on another world."""
    yield changeable(rng, 5, 1.0, -10, -1)


def random_worlds(rng: Rng) -> Cases:
    def arguments(number: int, mdp: MDP) -> dict[str, Any]:
        return {"gamma": discount(rng) if number % 4 else 1.0, "horizon": rng.randrange(2, 5)}

    return varied_cases(rng, expect, arguments)


add_random_rows(question, random_worlds, weight=2)
add_side_effect_rows(question, changeable, weight=0.5)
add_edge_symptoms(question)


@question.symptom
@mistake(Fault.SLIP)
def wrong_policies(R: Array, P: Array, gamma: float, horizon: int) -> Aspects:
    """The values are right, and the policies are not. Row k - 1 should hold the actions that give
    V[k]."""
    right = expect(R, P, gamma, horizon)
    return {"V": right["V"], "policies": Not(right["policies"])}


@question.symptom
@mistake(Fault.SLIP)
def wrong_values_returned(R: Array, P: Array, gamma: float, horizon: int) -> Aspects:
    """The policies are right, and V is not. V needs horizon + 1 separate rows: zeros first, and
    then the best Q-values for each number of steps left."""
    right = expect(R, P, gamma, horizon)
    return {"policies": right["policies"], "V": Not(right["V"])}


@question.symptom
@mistake(Fault.EDGE)
def undiscounted_worlds(R: Array, P: Array, gamma: float, horizon: int) -> Aspects | None:
    """It fails only when gamma is 1, which is allowed here. Don't refuse it, or divide by
    1 - gamma."""
    return any_failure(gamma == 1)


@question.symptom
@mistake(Fault.EQUATION)
def wrong_equation(R: Array, P: Array, gamma: float, horizon: int) -> Aspects | None:
    """It is right when the future doesn't count, and wrong otherwise. With k steps left, an action
    is worth R[s, a], plus gamma times the sum over every t of P[a, s, t] * V[k - 1, t]."""
    return wrong_result(gamma > 0 and horizon > 1)
