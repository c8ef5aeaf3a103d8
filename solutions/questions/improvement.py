import numpy as np

from autograder.authoring import Aspects, Case, Cases, Choice, Close, Equal, Question, Rng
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
    add_side_effect_rows,
    wrong_result,
)
from solutions.questions._common import best_actions, discount, near, random_actions, world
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


@look_ahead.row(weight=0.5)
def q_edge_cases(rng: Rng) -> Cases:
    """Q-values with one state, one action, and a discount of 0."""
    yield Case(TWO_STATES, gamma=0.0, V=np.array([2.0, 8.0]))
    yield Case(loops([[-1, -3]]), gamma=0.5, V=np.array([-2.0]))
    yield Case(chain(3), gamma=0.5, V=np.array([0.5, 1, 2]))


@look_ahead.row(hidden=True, weight=1.5)
def hidden_q_values(rng: Rng) -> Cases:
    """Q-values, on other worlds."""
    yield random_values(rng, "dense", 4, 4)
    yield random_values(rng, "sparse", 7, 3)


add_side_effect_rows(look_ahead, random_values)
add_edge_symptoms(look_ahead)


def expect_advantages(R: Array, P: Array, gamma: float, V: Array) -> Close:
    return near(advantages(R, P, gamma, V).round(7))


gains = Question("advantages", expect_advantages, returns="the advantages", helpers=["q_values"])


@gains.row()
def gains_and_losses(rng: Rng) -> Cases:
    """An advantage is an action's gain over the policy."""
    yield valued(DETOUR, 0.5, np.array([0, 1]))
    yield valued(rover(), 0.5, ALWAYS_RIGHT)
    yield random_values(rng, "dense", 3, 3)
    yield valued(loops([[100, 99.9999, 100.0001]]), 0.999, np.array([0]))


@gains.row(hidden=True)
def hidden_advantages(rng: Rng) -> Cases:
    """Advantages, on other worlds."""
    yield random_values(rng, "dense", 4, 4)
    yield random_values(rng, "sparse", 7, 3)


add_side_effect_rows(gains, random_values)


def expect_greedy(R: Array, P: Array, gamma: float, policy: Array) -> Choice:
    return Choice(best_actions(q_values(R, P, gamma, policy_evaluation(R, P, gamma, policy))))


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
    yield far_from_optimal(rng, 12)


@greedy.row(weight=0.5)
def ties_and_losses(rng: Rng) -> Cases:
    """The improvement handles negative values, small gains and ties."""
    yield Case(loops([[-4, -2], [-1, -3]]), gamma=0.5, policy=np.array([0, 1]))
    yield Case(loops([[1, 1.002, 0.5]]), gamma=0.5, policy=np.array([0]))
    yield Case(centre_grid(), gamma=0.5, policy=np.zeros(9, dtype=int))
    yield far_from_optimal(rng, 5, -10, -1)


@greedy.row(weight=0.25)
def high_discount(rng: Rng) -> Cases:
    """The old policy is evaluated fully, even at a discount of 0.999."""
    yield Case(TRICKLE, gamma=0.999, policy=np.zeros(3, dtype=int), patience=10)


@greedy.row(hidden=True, weight=1.5)
def hidden_improvement(rng: Rng) -> Cases:
    """One improvement, on other worlds."""
    yield far_from_optimal(rng, 8)
    yield far_from_optimal(rng, 12)


@greedy.row(hidden=True, weight=0.5)
def hidden_losses(rng: Rng) -> Cases:
    """One improvement, on another world with negative values."""
    yield far_from_optimal(rng, 10, -10, -1)


add_side_effect_rows(greedy, far_from_optimal)


@greedy.symptom
def evaluation_cut_short(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It is wrong only at a high discount, where values take thousands of sweeps to settle. Look
    for a cap on the sweeps, or a loose stopping condition."""
    return wrong_result(gamma > 0.99)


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


@counting.row(hidden=True, weight=0.75)
def hidden_counts(rng: Rng) -> Cases:
    """The number of policies, for other sizes."""
    yield Case(states=rng.randrange(8, 12), actions=rng.randrange(3, 7))
    yield Case(states=rng.randrange(3, 6), actions=rng.randrange(7, 20))
