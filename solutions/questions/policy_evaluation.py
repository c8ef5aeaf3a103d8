from typing import Any

import numpy as np

from autograder.authoring import (
    AnyOf,
    Anything,
    Aspects,
    Between,
    Case,
    Cases,
    Close,
    Fault,
    Not,
    Question,
    Rng,
    mistake,
)
from environments import MDP, chain, deterministic, dice, loops, rover
from solutions.planning import policy_evaluation
from solutions.questions._common import (
    TOLERANCE,
    USUAL_CAPS,
    any_failure,
    discount,
    near,
    onward,
    random_actions,
    random_probabilities,
    roughly,
    separate_states,
    varied_cases,
    world,
)
from solutions.questions._symptoms import add_edge_symptoms, wrong_look_ahead

Array = np.ndarray
TWO_STATES = deterministic([[1, 2], [4, 0]], [[0, 1], [1, 0]])


def expect(R: Array, P: Array, gamma: float, policy: Array) -> Aspects:
    V = policy_evaluation(R, P, gamma, policy)
    return {"V": near(V), "V.roughly": roughly(V)}


question = Question("policy_evaluation", expect, returns="V", helpers=["q_values"])
ROUGHLY, EXACTLY = ["V.roughly"], ["V"]


def with_actions(rng: Rng, mdp: MDP, gamma: float | None = None) -> Case:
    return Case(mdp, gamma=gamma or discount(rng), policy=random_actions(rng, *mdp.R.shape))


def with_probabilities(rng: Rng, mdp: MDP, gamma: float | None = None) -> Case:
    return Case(mdp, gamma=gamma or discount(rng), policy=random_probabilities(rng, *mdp.R.shape))


# Several cases have a discount of 0.9, which a helper's default often is, so that another fault
# can be seen apart from that one.
@question.row(judges=ROUGHLY)
def rover_values(rng: Rng) -> Cases:
    """The rover that always goes right is worth 20 in its last state."""
    yield Case(rover(), gamma=0.5, policy=np.zeros(7, dtype=int))


@question.row(judges=ROUGHLY, weight=1.5)
def action_indices(rng: Rng) -> Cases:
    """A policy given as action indices."""
    yield Case(TWO_STATES, gamma=0.5, policy=np.array([1, 0]))
    yield with_actions(rng, world(rng, "dense", 2, 4))
    yield with_actions(rng, world(rng, "dense", 3, 3), 0.9)
    yield with_actions(rng, world(rng, "sparse", 3, 2), 0.9)
    yield with_actions(rng, world(rng, "sparse", 30, 2))


@question.row(judges=ROUGHLY, weight=1.5)
def probabilities(rng: Rng) -> Cases:
    """A policy given as probabilities."""
    yield Case(TWO_STATES, gamma=0.5, policy=np.array([[0.75, 0.25], [0.5, 0.5]]))
    # Probabilities needn't sum to exactly 1 in floating point.
    inexact = np.array([[0.333333333333333] * 3, [0.3, 0.6, 0.1]])
    yield Case(world(rng, "dense", 2, 3), gamma=0.4, policy=inexact)
    yield with_probabilities(rng, loops([[1, 6]]), 0.9)
    yield with_probabilities(rng, onward(rng, 2), 0.9)
    yield with_probabilities(rng, world(rng, "sparse", 5, 2))


@question.row(judges=ROUGHLY, weight=1.5)
def negative_values(rng: Rng) -> Cases:
    """Values may be negative."""
    yield Case(loops([[-1, -2], [0, 0]]), gamma=0.5, policy=np.array([1, 0]))
    yield Case(loops([[-3, -5]]), gamma=0.9, policy=np.array([1]))
    yield Case(loops([[-7, -1]]), gamma=0.9, policy=np.array([[0.5, 0.5]]))
    yield with_actions(rng, world(rng, "sparse", 4, 2, -100, 100))


@question.row(judges=ROUGHLY, weight=1.5)
def edge_cases(rng: Rng) -> Cases:
    """One state, one action, a discount of 0, a terminal state."""
    yield Case(loops([[1, 3]]), gamma=0.5, policy=np.array([1]))
    yield Case(chain(3), gamma=0.5, policy=np.ones((3, 1)))
    yield Case(TWO_STATES, gamma=0.0, policy=np.array([1, 0]))
    yield Case(TWO_STATES, gamma=0.0, policy=np.array([[0.25, 0.75], [0.5, 0.5]]))
    yield Case(onward(rng), gamma=0.0, policy=np.array([0, 1, 1]))
    yield Case(dice(), gamma=0.5, policy=np.array([1, 0]))


@question.row(judges=EXACTLY, weight=1.5)
def precision(rng: Rng) -> Cases:
    """Values are within 1e-6, and rare moves and actions count."""
    yield Case(loops([[2, 5]]), gamma=0.7, policy=np.array([1]))
    for reward in (3, 70):
        yield Case(loops([[1, reward]]), gamma=0.9, policy=np.array([1]))
        yield Case(loops([[reward, reward]]), gamma=0.9, policy=np.array([[0.5, 0.5]]))
    yield Case(loops([[9.0, 9.0], [0.001, 0.001]]), gamma=0.9, policy=np.array([0, 0]))
    rare = MDP([[0], [100]], [[[0.99999, 0.00001], [0.0, 1.0]]])
    yield Case(rare, gamma=0.5, policy=np.array([0, 0]))
    yield Case(TWO_STATES, gamma=0.5, policy=np.array([[0.0, 1.0], [1 / 1024, 1023 / 1024]]))


@question.row(judges=EXACTLY, weight=1.5)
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


@question.row(judges=EXACTLY, weight=2)
def random_worlds(rng: Rng) -> Cases:
    """Exact values, on many small worlds."""

    def arguments(number: int, mdp: MDP) -> dict[str, Any]:
        policy = random_probabilities if number % 2 else random_actions
        return {"gamma": discount(rng), "policy": policy(rng, *mdp.R.shape)}

    yield from varied_cases(rng, expect, arguments)


question.row(
    hidden=True,
    judges=EXACTLY,
    weight=2,
    name="hidden_random_worlds",
    title="Exact values, on other worlds",
)(random_worlds)


@question.row(hidden=True, judges=ROUGHLY, weight=2.5)
def hidden_action_indices(rng: Rng) -> Cases:
    """Action indices, on other worlds."""
    yield with_actions(rng, world(rng, "dense", 4, 4))
    yield with_actions(rng, world(rng, "dense", 3, 2), 0.9)
    yield with_actions(rng, world(rng, "sparse", 9, 3))


@question.row(hidden=True, judges=ROUGHLY, weight=3)
def hidden_probabilities(rng: Rng) -> Cases:
    """Probabilities, on other worlds."""
    yield with_probabilities(rng, world(rng, "dense", 3, 3))
    yield with_probabilities(rng, world(rng, "dense", 2, 3), 0.9)
    yield with_probabilities(rng, world(rng, "sparse", 6, 4))


@question.row(hidden=True, judges=ROUGHLY, weight=2)
def hidden_edge_cases(rng: Rng) -> Cases:
    """Negative values, one state and a discount of 0, on other worlds."""
    for states in (2, 3, 4):
        yield Case(world(rng, "dense", states, 2), gamma=0.0, policy=random_actions(rng, states, 2))
    yield with_actions(rng, world(rng, "negative", 4, 2, 1, 100))
    for policy in (with_actions, with_actions, with_probabilities):
        yield policy(rng, separate_states(rng, 1), 0.9)


@question.row(hidden=True, judges=EXACTLY, weight=1.5)
def hidden_high_discount(rng: Rng) -> Cases:
    """A high discount, on another world."""
    mdp = world(rng, "dense", 2, 2, 50, 100)
    yield Case(mdp, gamma=0.99, policy=random_actions(rng, 2, 2), patience=2)


@question.row(hidden=True, side_effects=True)
def hidden_side_effects(rng: Rng) -> Cases:
    """No side effects, on other worlds."""
    yield with_actions(rng, world(rng, "dense", 4, 4))


@question.sure_symptom
def iteration_cap(R: Array, P: Array, gamma: float, policy: Array) -> AnyOf | None:
    """The loop ends after a fixed number of sweeps, before the values have settled. Loop until the
    change is small enough, or solve the linear equations."""
    if gamma < 0.999:
        return None
    V = policy_evaluation(R, P, gamma, policy)
    counts = (cap + more for cap in USUAL_CAPS if cap <= 20_000 for more in (-1, 0, 1))
    return AnyOf([near(V * (1 - gamma**count)) for count in counts])


@question.symptom
def last_change_is_not_error(R: Array, P: Array, gamma: float, policy: Array) -> Close:
    """The loop ends at a last change of about 1e-6, which is not an error of 1e-6. The error can be
    gamma / (1 - gamma) times the last change, so scale the tolerance by the discount."""
    return Close(policy_evaluation(R, P, gamma, policy), TOLERANCE + 1.1e-6 / (1 - gamma))


@question.symptom
def stops_too_soon(R: Array, P: Array, gamma: float, policy: Array) -> Between | None:
    """The values haven't reached the right ones. If you iterate, a cap on the sweeps ends the loop
    too soon, or its stopping condition is too loose for this discount. If not, something rounds
    them."""
    V = policy_evaluation(R, P, gamma, policy)
    if gamma > 0.9:  # Iteration from zero only rises here, and has far to go.
        return Between(V * (1 - gamma**10), V + TOLERANCE)
    slack = 0.01 * np.abs(V).max() + 0.1 * gamma / (1 - gamma)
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
@mistake(Fault.EDGE)
def one_column_policy(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It fails only for probabilities of shape (S, 1). Tell the two kinds of policy apart by their
    number of dimensions, not by their size."""
    return any_failure(policy.shape[1:] == (1,))


@question.symptom
def probabilities_mishandled__sometimes(
    R: Array, P: Array, gamma: float, policy: Array
) -> Not | None:
    return Not(expect(R, P, gamma, policy)["V"]) if policy.ndim == 2 else None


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
def square_policy__probabilities(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    return any_failure(policy.ndim == 2 and R.shape[1] in (1, len(R)))


@question.symptom
@mistake(Fault.SLIP)
def fails_below_zero(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It fails only where values are negative. Look for values that are cut off at 0, or a change
    that is measured without abs()."""
    return any_failure((policy_evaluation(R, P, gamma, policy) < -TOLERANCE).any())


add_edge_symptoms(question)


@question.symptom
@mistake(Fault.EQUATION)
def no_exact_expectation(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It is about right where every move is certain, and wrong where chance plays a part. Add up
    all next states and actions exactly, each times its probability. Sampling is not exact."""
    V = policy_evaluation(R, P, gamma, policy)
    if (P.max(axis=2) == 1).all() and (policy.ndim == 1 or (policy.max(axis=1) == 1).all()):
        return {"V": roughly(V, 0.99 if gamma > 0.9 else gamma**20)}
    return {"V": Between(V - np.inf, np.inf)} | (
        {"result": Anything()} if gamma and P.all() and len(V) > 2 else {}
    )


@question.symptom
@mistake(Fault.EQUATION)
def wrong_equation(R: Array, P: Array, gamma: float, policy: Array) -> Aspects | None:
    """It is right when gamma is 0 and wrong otherwise, so check the look-ahead. For each action it
    is R[s, a], plus gamma times the sum over every t of P[a, s, t] * V[t]."""
    return wrong_look_ahead(P, gamma, policy_evaluation(R, P, gamma, policy))


@question.symptom
def iteration_cap__anywhere(R: Array, P: Array, gamma: float, policy: Array) -> Between | None:
    V = policy_evaluation(R, P, gamma, policy)
    return Between(V / 20, V + TOLERANCE) if gamma > 0.9 else None
