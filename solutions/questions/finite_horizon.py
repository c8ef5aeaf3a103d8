import numpy as np

from autograder.authoring import Aspects, Case, Cases, Choice, Not, Question, Rng
from environments import chain, deterministic, loops, rover
from solutions.planning import _q_values, backward_induction
from solutions.questions._bank import DETOUR, add_side_effect_rows
from solutions.questions._common import best_actions, near, world
from solutions.questions._symptoms import add_edge_symptoms

Array = np.ndarray
# The far reward is worth the walk only with three steps left, or more.
FAR_REWARD = deterministic([[1, 0], [2, 0], [9, 8]], [[0, 1], [0, 2], [2, 2]])


def expect(R: Array, P: Array, gamma: float, horizon: int) -> Aspects:
    V, _ = backward_induction(R, P, gamma, horizon)
    best = [best_actions(_q_values(R, P, gamma, later)) for later in V[:-1]]
    return {"V": near(V), "policies": Choice(best)}


question = Question("backward_induction", expect, returns=["V", "policies"], helpers=["q_values"])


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


add_side_effect_rows(question, changeable)
add_edge_symptoms(question)


@question.symptom
def wrong_policies(R: Array, P: Array, gamma: float, horizon: int) -> Aspects:
    """The values are right, and the policies are not. Row k - 1 should hold the actions that give
    V[k]."""
    right = expect(R, P, gamma, horizon)
    return {"V": right["V"], "policies": Not(right["policies"])}
