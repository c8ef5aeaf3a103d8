import numpy as np

from autograder.authoring import Aspects, Between, Case, Cases, Close, Not, Question, Rng
from environments import MDP, chain, deterministic, dice, loops, rover
from solutions.planning import policy_evaluation
from solutions.questions._common import (
    TOLERANCE,
    any_failure,
    discount,
    near,
    random_actions,
    random_probabilities,
    world,
)
from solutions.questions._symptoms import add_edge_symptoms

Array = np.ndarray
TWO_STATES = deterministic([[1, 2], [4, 0]], [[0, 1], [1, 0]])


def expect(R: Array, P: Array, gamma: float, policy: Array) -> Close:
    return near(policy_evaluation(R, P, gamma, policy))


question = Question("policy_evaluation", expect, returns="V")


def with_actions(rng: Rng, mdp: MDP, gamma: float | None = None) -> Case:
    return Case(mdp, gamma=gamma or discount(rng), policy=random_actions(rng, *mdp.R.shape))


def with_probabilities(rng: Rng, mdp: MDP) -> Case:
    return Case(mdp, gamma=discount(rng), policy=random_probabilities(rng, *mdp.R.shape))


@question.row()
def rover_values(rng: Rng) -> Cases:
    """The rover that always goes right is worth 20 in its last state."""
    yield Case(rover(), gamma=0.5, policy=np.zeros(7, dtype=int))


@question.row()
def action_indices(rng: Rng) -> Cases:
    """A policy given as action indices."""
    yield Case(TWO_STATES, gamma=0.5, policy=np.array([1, 0]))
    yield with_actions(rng, world(rng, "dense", 2, 4))
    yield with_actions(rng, world(rng, "dense", 3, 3))
    yield with_actions(rng, world(rng, "sparse", 30, 2))


@question.row()
def probabilities(rng: Rng) -> Cases:
    """A policy given as probabilities."""
    yield Case(TWO_STATES, gamma=0.5, policy=np.array([[0.75, 0.25], [0.5, 0.5]]))
    yield Case(TWO_STATES, gamma=0.5, policy=np.array([[0.0, 1.0], [1 / 1024, 1023 / 1024]]))
    # Probabilities needn't sum to exactly 1 in floating point.
    inexact = np.array([[0.333333333333333] * 3, [0.3, 0.6, 0.1]])
    yield Case(world(rng, "dense", 2, 3), gamma=0.4, policy=inexact)
    yield with_probabilities(rng, world(rng, "sparse", 5, 2))


@question.row()
def negative_values(rng: Rng) -> Cases:
    """Values may be negative."""
    yield Case(loops([[-1, -2], [0, 0]]), gamma=0.5, policy=np.array([1, 0]))
    yield with_actions(rng, world(rng, "sparse", 4, 2, -100, 100))


@question.row()
def edge_cases(rng: Rng) -> Cases:
    """One state, one action, a discount of 0, a rare move, a terminal state."""
    yield Case(loops([[1, 3]]), gamma=0.5, policy=np.array([1]))
    yield Case(chain(3), gamma=0.5, policy=np.ones((3, 1)))
    yield Case(TWO_STATES, gamma=0.0, policy=np.array([1, 0]))
    rare = MDP([[0], [100]], [[[0.99999, 0.00001], [0.0, 1.0]]])
    yield Case(rare, gamma=0.5, policy=np.array([0, 0]))
    yield Case(dice(), gamma=0.5, policy=np.array([1, 0]))


@question.row()
def high_discount(rng: Rng) -> Cases:
    """Values are within 1e-6 even when the discount is close to 1."""
    mixing = MDP([[100], [70]], [[[0.3, 0.7], [0.6, 0.4]]])
    yield Case(mixing, gamma=0.98, policy=np.array([0, 0]), patience=2)
    yield Case(loops([[100, 1]]), gamma=0.999, policy=np.array([0]), patience=6)


@question.row(side_effects=True)
def no_side_effects(rng: Rng) -> Cases:
    """It doesn't change its arguments, and remembers nothing between calls."""
    # Each differs from an earlier call in one argument, which a careless cache would miss.
    R, P = TWO_STATES
    yield Case(TWO_STATES, gamma=0.25, policy=np.array([1, 0]))
    yield Case(MDP(R + 1, P), gamma=0.5, policy=np.array([1, 0]))
    yield Case(MDP(R, P[::-1]), gamma=0.5, policy=np.array([1, 0]))


@question.row(hidden=True)
def hidden_action_indices(rng: Rng) -> Cases:
    """Action indices, on other worlds."""
    yield with_actions(rng, world(rng, "dense", 4, 4))
    yield with_actions(rng, world(rng, "sparse", 9, 3))


@question.row(hidden=True)
def hidden_probabilities(rng: Rng) -> Cases:
    """Probabilities, on other worlds."""
    yield with_probabilities(rng, world(rng, "dense", 3, 3))
    yield with_probabilities(rng, world(rng, "sparse", 6, 4))


@question.row(hidden=True)
def hidden_edge_cases(rng: Rng) -> Cases:
    """Negative values and a discount of 0, on other worlds."""
    yield Case(world(rng, "dense", 3, 2), gamma=0.0, policy=random_actions(rng, 3, 2))
    yield with_actions(rng, world(rng, "negative", 4, 2, 1, 100))


@question.row(hidden=True)
def hidden_high_discount(rng: Rng) -> Cases:
    """A high discount, on another world."""
    mdp = world(rng, "dense", 2, 2, 1, 100)
    yield Case(mdp, gamma=0.98, policy=random_actions(rng, 2, 2), patience=2)


@question.row(hidden=True, side_effects=True)
def hidden_side_effects(rng: Rng) -> Cases:
    """No side effects, on other worlds."""
    yield with_actions(rng, world(rng, "dense", 4, 4))


@question.symptom
def stops_too_soon(R: Array, P: Array, gamma: float, policy: Array) -> Between | None:
    """The values haven't reached the right ones. If you iterate, a cap on the sweeps ends the loop
    too soon, or its stopping condition is too loose for this discount. If not, something rounds
    them."""
    V = policy_evaluation(R, P, gamma, policy)
    if gamma >= 0.9:  # Iteration from zero only rises here, and has far to go.
        return Between(V * (1 - gamma**10), V + TOLERANCE)
    slack = 0.01 * np.abs(V).max() + 0.01
    if gamma == 0 or (R < 0).any():
        return Between(V - slack, V + slack) if gamma else None
    return Between(V - slack, V + TOLERANCE)


@question.symptom
def imprecise(R: Array, P: Array, gamma: float, policy: Array) -> Close:
    """The values are nearly right, but not within 1e-6. Something rounds them, drops small terms,
    or stops too soon."""
    return Close(policy_evaluation(R, P, gamma, policy), 0.01, 1e-3)


@question.symptom
def probabilities_mishandled(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It is right for action indices, and wrong for probabilities. There, both the reward and the
    transitions are averages over the actions, and everything else is the same."""
    return any_failure(policy.ndim == 2)


@question.symptom
def inexact_sums(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It fails only where the policy's rows sum to 1 up to rounding. Don't test floats with ==."""
    return any_failure(policy.ndim == 2 and (policy.sum(axis=1) != 1).any())


@question.symptom
def one_column_policy(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It fails only for probabilities of shape (S, 1). Tell the two kinds of policy apart by their
    number of dimensions, not by their size."""
    return any_failure(policy.shape[1:] == (1,))


@question.symptom
def probabilities_mishandled__sometimes(
    R: Array, P: Array, gamma: float, policy: Array
) -> Not | None:
    return Not(expect(R, P, gamma, policy)) if policy.ndim == 2 else None


@question.symptom
def indices_mishandled(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It is right for probabilities, and wrong for action indices. There, each state takes its own
    row of R and of P, by its own action."""
    return any_failure(policy.ndim == 1)


@question.symptom
def square_policy(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It fails only when there are as many states as actions. Tell the two kinds of policy apart
    by their number of dimensions, not by their length."""
    return any_failure(policy.ndim == 1 and R.shape[0] == R.shape[1])


@question.symptom
def fails_below_zero(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It fails only where values are negative. Look for values that are cut off at 0, or a change
    that is measured without abs()."""
    return any_failure((policy_evaluation(R, P, gamma, policy) < -TOLERANCE).any())


add_edge_symptoms(question)
