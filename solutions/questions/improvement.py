from typing import Any

import numpy as np

from autograder.authoring import (
    Aspects,
    Case,
    Cases,
    Choice,
    Close,
    Equal,
    Fault,
    Question,
    Rng,
    mistake,
)
from environments import MDP, centre_grid, chain, deterministic, loops, rover
from solutions.planning import (
    advantages,
    count_policies,
    policy_evaluation,
    policy_iteration,
    q_values,
)
from solutions.questions._bank import (
    DETOUR,
    EVALUATION,
    LOOK_AHEAD,
    TWO_STATES,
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
    random_actions,
    varied_cases,
    world,
)
from solutions.questions._symptoms import add_edge_symptoms

Array = np.ndarray
# At a discount of 0.999, a trickle for ever is worth just more than the lump sum.
TRICKLE = deterministic([[99.88, 0.0], [0.1, -1.0], [0.0, -1.0]], [[2, 1], [1, 1], [2, 2]])
ALWAYS_RIGHT = np.zeros(7, dtype=int)


def valued(mdp: MDP, gamma: float, policy: Array) -> Case:
    """A case whose V is the policy's value, rounded so that it is the same on every machine."""
    V = policy_evaluation(mdp.R, mdp.P, gamma, policy)
    return Case(mdp, gamma=gamma, V=V.round(8) + 0.0)


def random_values(rng: Rng, family: str = "dense", states: int = 3, actions: int = 2) -> Case:
    mdp = world(rng, family, states, actions, -10, 10)
    return valued(mdp, discount(rng), random_actions(rng, states, actions))


def expect_q(R: Array, P: Array, gamma: float, V: Array) -> Close:
    return near(q_values(R, P, gamma, V))


look_ahead = Question("q_values", expect_q, returns="Q")


@look_ahead.row()
def lecture_q_values(rng: Rng) -> Cases:
    """Q-values are one step of look-ahead."""
    yield Case(TWO_STATES, gamma=0.5, V=np.array([2.0, 8.0]))
    yield valued(rover(), 0.5, ALWAYS_RIGHT)
    yield Case(centre_grid(), gamma=0.5, V=np.array([4.0, 10, 4, 10, 0, 10, 4, 10, 4]))
    yield random_values(rng, "dense", 3, 3)
    for states in (2, 3):
        yield valued(onward(rng, states), 0.9, np.zeros(states, dtype=int))


@look_ahead.row(weight=0.75)
def q_edge_cases(rng: Rng) -> Cases:
    """Q-values with one state, one action, and a discount of 0."""
    yield Case(TWO_STATES, gamma=0.0, V=np.array([2.0, 8.0]))
    yield Case(loops([[-1, -3]]), gamma=0.5, V=np.array([-2.0]))
    yield Case(chain(3), gamma=0.5, V=np.array([0.5, 1, 2]))
    yield Case(
        MDP([[0], [100]], [[[0.9999, 0.0001], [0.0, 1.0]]]), gamma=0.5, V=np.array([0, 200.0])
    )


@look_ahead.row(hidden=True, weight=1.5)
def hidden_q_values(rng: Rng) -> Cases:
    """Q-values, on other worlds."""
    for size in (2, 3, 4):
        yield random_values(rng, "dense", size, size)
    yield random_values(rng, "sparse", 7, 3)


def with_values(rng: Rng) -> Cases:
    def arguments(number: int, mdp: MDP) -> dict[str, Any]:
        # A fixed discount is usually 0.9, so there other faults show apart from that one.
        gamma = discount(rng) if number % 4 else 0.9
        return valued(mdp, gamma, random_actions(rng, *mdp.R.shape)).named

    return varied_cases(rng, expect_q, arguments)


def wrong_look_ahead(R: Array, P: Array, gamma: float, V: Array) -> Aspects | None:
    """It is right when gamma is 0 and wrong otherwise, so check the future value. It is gamma
    times the sum over every t of P[a, s, t] * V[t], and the reward is added to it once."""
    return wrong_result(gamma > 0)


def add_look_ahead_tests(question: Question) -> None:
    add_random_rows(question, with_values)
    add_side_effect_rows(question, random_values)
    add_edge_symptoms(question)
    question.symptom(mistake(Fault.EQUATION)(wrong_look_ahead))


add_look_ahead_tests(look_ahead)


def expect_advantages(R: Array, P: Array, gamma: float, V: Array) -> Close:
    return near(advantages(R, P, gamma, V).round(7))


gains = Question("advantages", expect_advantages, returns="the advantages", helpers=["q_values"])


@gains.row()
def gains_and_losses(rng: Rng) -> Cases:
    """An advantage is an action's gain over the policy."""
    yield valued(DETOUR, 0.5, np.array([0, 1]))
    yield valued(rover(), 0.5, ALWAYS_RIGHT)
    yield random_values(rng, "dense", 3, 3)
    yield valued(DETOUR, 0.0, np.array([0, 0]))
    yield valued(loops([[4, 1, 7], [2, 3, 0]]), 0.0, np.array([0, 0]))
    yield valued(onward(rng), 0.9, np.zeros(3, dtype=int))
    yield valued(loops([[100, 99.9999, 100.0001]]), 0.999, np.array([0]))


@gains.row(hidden=True)
def hidden_advantages(rng: Rng) -> Cases:
    """Advantages, on other worlds."""
    for size in (2, 3, 4):
        yield random_values(rng, "dense", size, size)
    yield random_values(rng, "sparse", 7, 3)


add_look_ahead_tests(gains)


def expect_greedy(R: Array, P: Array, gamma: float, policy: Array) -> Choice:
    Q = q_values(R, P, gamma, policy_evaluation(R, P, gamma, policy))
    return Choice(best_actions(Q), Q)


greedy = Question(
    "greedy_improvement", expect_greedy, returns="the policy", helpers=[*EVALUATION, *LOOK_AHEAD]
)


def far_from_optimal(rng: Rng, states: int = 4, low: int = 0, high: int = 10) -> Case:
    """A policy that one improvement doesn't make optimal."""
    while True:
        mdp, policy = world(rng, "sparse", states, 3, low, high), random_actions(rng, states, 3)
        if len(policy_iteration(mdp.R, mdp.P, 0.8, policy)[2]) > 2:
            return Case(mdp, gamma=0.8, policy=policy, patience=2)


@greedy.row(weight=1.5)
def one_improvement(rng: Rng) -> Cases:
    """One improvement makes every state greedy for the old policy's value."""
    yield Case(DETOUR, gamma=0.5, policy=np.array([0, 0]))
    yield Case(DETOUR, gamma=0.5, policy=np.array([0, 1]))
    yield Case(DETOUR, gamma=0.2, policy=np.array([1, 1]))
    yield Case(rover(), gamma=0.5, policy=ALWAYS_RIGHT)
    yield Case(rover(), gamma=0.9, policy=1 - ALWAYS_RIGHT, patience=2)
    for states in (6, 8, 10, 12):
        yield far_from_optimal(rng, states)
    yield Case(loops([[1, 2, 3], [5, 6, 4], [8, 7, 9]]), gamma=0.0, policy=np.array([0, 2, 1]))


@greedy.row(weight=0.5)
def ties_and_losses(rng: Rng) -> Cases:
    """The improvement handles negative values, small gains and ties."""
    yield Case(loops([[-4, -2], [-1, -3]]), gamma=0.5, policy=np.array([0, 1]))
    yield Case(loops([[1, 1.002, 0.5]]), gamma=0.5, policy=np.array([0]))
    yield Case(centre_grid(), gamma=0.5, policy=np.zeros(9, dtype=int))
    yield far_from_optimal(rng, 5, -10, -1)


@greedy.row(weight=0.5)
def high_discount(rng: Rng) -> Cases:
    """The old policy is evaluated fully, even at a discount of 0.999."""
    yield Case(TRICKLE, gamma=0.999, policy=np.zeros(3, dtype=int), patience=10)


@greedy.row(hidden=True, weight=1.5)
def hidden_improvement(rng: Rng) -> Cases:
    """One improvement, on other worlds."""
    for states in (6, 8, 10, 12):
        yield far_from_optimal(rng, states)


@greedy.row(hidden=True, weight=0.5)
def hidden_losses(rng: Rng) -> Cases:
    """One improvement, on another world with negative values."""
    yield far_from_optimal(rng, 10, -10, -1)


def random_policies(rng: Rng) -> Cases:
    def arguments(number: int, mdp: MDP) -> dict[str, Any]:
        return {"gamma": rng.randrange(50, 81) / 100, "policy": random_actions(rng, *mdp.R.shape)}

    return varied_cases(rng, expect_greedy, arguments)


add_random_rows(greedy, random_policies)
add_side_effect_rows(greedy, far_from_optimal)
add_edge_symptoms(greedy)


@greedy.symptom
@mistake(Fault.EDGE)
def evaluation_cut_short(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It is wrong only at a high discount, where values take thousands of sweeps to settle. Look
    for a cap on the sweeps, or a loose stopping condition."""
    return wrong_result(gamma > 0.99)


@greedy.symptom
@mistake(Fault.EQUATION)
def wrong_q_values(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It is right when gamma is 0, so it can pick a best action, but it goes wrong when the future
    counts. Evaluate the given policy fully, once. Then look one step ahead on those values."""
    return wrong_result(gamma > 0)


def expect_count(states: int, actions: int) -> Equal:
    return Equal(count_policies(states, actions))


counting = Question("count_policies", expect_count, returns="the count")


@counting.row(weight=0.5)
def small_counts(rng: Rng) -> Cases:
    """The rover has 128 policies."""
    yield Case(states=7, actions=2)
    yield Case(states=2, actions=3)
    yield Case(states=5, actions=1)


@counting.row(weight=0.25)
def large_counts(rng: Rng) -> Cases:
    """The count is exact however large it is."""
    yield Case(states=30, actions=5)
    yield Case(states=45, actions=3)


@counting.row(hidden=True, weight=0.75)
def hidden_counts(rng: Rng) -> Cases:
    """The number of policies, for other sizes."""
    yield Case(states=rng.randrange(8, 12), actions=rng.randrange(3, 7))
    yield Case(states=rng.randrange(3, 6), actions=rng.randrange(7, 20))


@counting.symptom
def inexact(states: int, actions: int) -> Aspects | None:
    return any_failure(actions**states > 2**63)
