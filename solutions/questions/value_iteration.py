from typing import Any

import numpy as np

from autograder.authoring import (
    AnyOf,
    Aspects,
    At,
    Case,
    Cases,
    Choice,
    Fragile,
    Length,
    Question,
    Rng,
)
from environments import (
    MDP,
    centre_grid,
    chain,
    deterministic,
    dice,
    long_chain,
    loops,
    rover,
    tram,
)
from solutions.planning import _q_values, stopping_threshold, value_iteration
from solutions.questions._common import (
    best_actions,
    corridor,
    discount,
    near,
    onward,
    separate_states,
    varied_cases,
    world,
)
from solutions.questions._sweep_symptoms import add_sweep_symptoms

Array = np.ndarray
SWAP = deterministic([[1, 0], [0, 2]], [[1, 0], [1, 0]])
# Waiting for the far reward is best at a discount of 0.9 or more, and not at 0.5.
PATIENCE = deterministic([[6, 0], [8, 9], [0, 0]], [[2, 1], [2, 2], [2, 2]])
RING = deterministic([[5, 1], [1, 3], [2, 4]], [[2, 1], [2, 0], [0, 1]])
# Each state can take 6 and leave, or pay its way to a prize. A higher discount makes more go on.
TOLLS = deterministic(
    [[6, 0], [6, 1], [3, 6], [5, 6], [8, 9], [0, 0]],
    [[5, 4], [5, 4], [4, 5], [4, 5], [5, 5], [5, 5]],
)


def expect(R: Array, P: Array, gamma: float, tol: float, max_sweeps: int | None) -> Aspects:
    V, _, residuals = value_iteration(R, P, gamma, tol, max_sweeps)
    rounding = 100 * np.spacing(np.abs(V).max()) + 1e-7 * tol
    if np.abs(np.array(residuals) - tol).min() <= rounding:
        raise Fragile("a residual is too close to tol")
    sweeps = len(residuals)
    before = value_iteration(R, P, gamma, tol, sweeps - 1)[0] if sweeps > 1 else 0 * V
    greedy = [Choice(best_actions(_q_values(R, P, gamma, values))) for values in (V, before)]
    return {
        "V": near(V),
        "residuals": near(residuals),
        "residuals.count": Length(sweeps),
        # These two are the same however the loop ends, so they show other faults apart from that.
        **{f"residuals.{k}": At(k, near(residuals[k])) for k in range(min(2, sweeps))},
        "policy": AnyOf([*greedy]),
    }


question = Question(
    "value_iteration",
    expect,
    returns=["V", "policy", "residuals"],
    helpers=["q_values", "advantages", "greedy_improvement"],
)
WHOLE = ["V", "policy", "residuals"]
# Most cases give max_sweeps, so that a crash on None leaves the other faults to be seen. Many have
# a discount of 0.9 or more, which a helper's default often is.
PLENTY = 200


@question.row(judges=["V"])
def rover_second_sweep(rng: Rng) -> Cases:
    """After two sweeps, the rover's sixth state is worth 2.5."""
    yield Case(rover(), gamma=0.5, max_sweeps=2)


@question.row(judges=["V"], weight=0.5)
def grid_optimal_values(rng: Rng) -> Cases:
    """The 3×3 grid's corners are worth 4, and its sides 10."""
    yield Case(centre_grid(), gamma=0.5)


@question.row(judges=["V"])
def synchronous_sweeps(rng: Rng) -> Cases:
    """From zeros, each sweep reads only the previous sweep's values."""
    yield Case(SWAP, gamma=0.5, max_sweeps=1)
    yield Case(chain(3), gamma=0.5, max_sweeps=2)
    for gamma, sweeps in (0.9, 1), (0.9, 2), (0.95, 1), (0.99, 1):
        yield Case(SWAP, gamma=gamma, max_sweeps=sweeps)
        yield Case(RING, gamma=gamma, max_sweeps=sweeps)
    yield Case(world(rng, "sparse", 30, 2), gamma=0.7, max_sweeps=4)


@question.row(judges=["V"])
def expectation(rng: Rng) -> Cases:
    """The look-ahead is the reward plus the discounted average over next states."""
    yield Case(loops([[3, 1]]), gamma=0.5, max_sweeps=2)
    yield Case(loops([[1, 5]]), gamma=0.25, max_sweeps=3)
    for states, gamma, sweeps in (2, 0.5, 2), (2, 0.9, 2), (3, 0.9, 1), (3, 0.9, 2), (3, 0.9, 3):
        yield Case(onward(rng, states), gamma=gamma, max_sweeps=sweeps)


@question.row(judges=["residuals.count"], weight=0.5)
def chain_1146_sweeps(rng: Rng) -> Cases:
    """The long chain takes 1146 sweeps at a discount of 0.99."""
    yield Case(long_chain(3), gamma=0.99, tol=0.7)
    yield Case(long_chain(3), gamma=0.99, tol=stopping_threshold(1e-3, 0.99), patience=2)


@question.row(judges=["V"])
def optimal_values(rng: Rng) -> Cases:
    """The values converge to the optimal ones."""
    yield Case(PATIENCE, gamma=0.9)
    yield Case(world(rng, "dense", 2, 4), gamma=0.3, max_sweeps=PLENTY)
    yield Case(world(rng, "dense", 3, 3), gamma=0.2, max_sweeps=PLENTY)


@question.row(judges=["policy"], weight=1.5)
def greedy_policy(rng: Rng) -> Cases:
    """The policy is greedy. Where actions tie, any best one is accepted."""
    yield Case(PATIENCE, gamma=0.5, max_sweeps=PLENTY)
    yield Case(PATIENCE, gamma=0.9, max_sweeps=PLENTY)
    yield Case(loops([[1, 1.002, 0.5], [1.002, 1, 0.5]]), gamma=0.5, max_sweeps=2)
    yield Case(loops([[1, 2, 3], [5, 6, 4], [8, 7, 9]]), gamma=0.9, max_sweeps=2)
    yield Case(corridor(7), gamma=0.5, max_sweeps=3)  # Each sweep has another greedy policy.
    for gamma in (0.25, 0.6):
        yield Case(TOLLS, gamma=gamma, max_sweeps=PLENTY)
    yield Case(centre_grid(), gamma=0.5)


@question.row(judges=["residuals"], weight=1.5)
def residuals(rng: Rng) -> Cases:
    """Each sweep adds one residual: its largest change."""
    yield Case(loops([[1, 0], [4, 2], [2, 3]]), gamma=0.5, max_sweeps=3)
    yield Case(loops([[1, 0], [4, 2], [2, 3]]), gamma=0.75, tol=1.5)
    yield Case(loops([[2, -7], [5, 2], [1, 3]]), gamma=0.9, max_sweeps=1)
    yield Case(loops([[6, 1], [-9, 2], [4, 3]]), gamma=0.9, max_sweeps=2)


@question.row(judges=["V", "residuals.count"], weight=2)
def stopping_rule(rng: Rng) -> Cases:
    """It stops at tol or at max_sweeps, whichever comes first."""
    two = loops([[8, 1], [2, 3]])
    yield Case(two, gamma=0.5, tol=1.5, max_sweeps=10)
    yield Case(two, gamma=0.5, tol=50.0)
    yield Case(two, gamma=0.2)
    yield Case(two, gamma=0.1, tol=3e-12)
    yield Case(two, gamma=0.25, tol=0.0, max_sweeps=20)
    for reward, tol, sweeps in (8, 6.0, 10), (7, 4.0, 10), (5, 0.1, 3), (9, 0.1, 4):
        yield Case(loops([[reward, 1]]), gamma=0.9, tol=tol, max_sweeps=sweeps)
    yield Case(two, gamma=0.98, tol=0.01, max_sweeps=260)  # Past 256, `is` no longer acts as `==`.


@question.row(judges=["V", "policy"], weight=2)
def negative_values(rng: Rng) -> Cases:
    """Values may be negative, and may fall from sweep to sweep."""
    yield Case(loops([[-4, -2], [-1, -3]]), gamma=0.5, max_sweeps=3)
    yield Case(loops([[-8, -9], [0, 1]]), gamma=0.5, tol=0.3)
    yield Case(loops([[-6, -3], [2, 1]]), gamma=0.9, max_sweeps=1)
    yield Case(loops([[1, 4], [-7, -5], [3, 2]]), gamma=0.9, max_sweeps=1)
    yield Case(deterministic([[9, 8], [-5, -6]], [[1, 1], [1, 1]]), gamma=0.9, max_sweeps=3)
    yield Case(world(rng, "negative", 3, 2), gamma=0.3)
    for rewards in ([-100, -90], [-95, -99]):
        yield Case(loops([rewards]), gamma=0.999, max_sweeps=125)


@question.row(judges=["V", "policy"], weight=2)
def edge_cases(rng: Rng) -> Cases:
    """Discounts of 0 and 1, no rewards at all, and a rare move."""
    yield Case(SWAP, gamma=0.0)
    yield Case(PATIENCE, gamma=0.0, max_sweeps=PLENTY)
    yield Case(loops([[0, 0], [0, 0]]), gamma=0.5)
    yield Case(MDP([[0], [100]], [[[0.99999, 0.00001], [0.0, 1.0]]]), gamma=0.2)
    yield Case(dice(), gamma=1.0)
    yield Case(tram(6), gamma=1.0)


@question.row(judges=["V", "residuals.count"], weight=2)
def long_run(rng: Rng) -> Cases:
    """It takes as many sweeps as it needs."""
    yield Case(loops([[100]]), gamma=0.999, tol=99.75)
    yield Case(loops([[100]]), gamma=0.999, tol=0.6, patience=4)  # It takes 5,115 sweeps.


@question.row(side_effects=True)
def no_side_effects(rng: Rng) -> Cases:
    """It doesn't change its arguments, and remembers nothing between calls."""
    # Each differs from an earlier call in one argument, which a careless cache would miss.
    R, P = SWAP
    yield Case(SWAP, gamma=0.5, max_sweeps=3)
    yield Case(MDP(R + 1, P), gamma=0.5, max_sweeps=3)
    yield Case(MDP(R, P[::-1]), gamma=0.5, max_sweeps=3)


@question.row(judges=WHOLE, weight=2)
def random_worlds(rng: Rng) -> Cases:
    """The whole result, on many small worlds."""

    def arguments(number: int, mdp: MDP) -> dict[str, Any]:
        tol = float(f"{np.abs(mdp.R).max() / rng.choice([20, 50, 200]):.2g}") or 0.01
        most = [rng.randrange(2, 6), None, PLENTY, None][number % 4]
        return {"gamma": discount(rng), "tol": tol, "max_sweeps": most}

    yield from varied_cases(rng, expect, arguments)


# These judge the same hidden worlds, so that a fault in one part costs only that part's share.
for name, weight, parts, title in (
    ("hidden_random_worlds", 3, WHOLE, "The whole result, on other worlds"),
    ("hidden_optimal_values", 2, ["V"], "The values, on other worlds"),
    ("hidden_greedy_policy", 2, ["policy"], "A greedy policy, on other worlds"),
):
    question.row(hidden=True, judges=parts, weight=weight, name=name, title=title)(random_worlds)


@question.row(hidden=True, judges=["V", "policy"], weight=3)
def hidden_sweeps(rng: Rng) -> Cases:
    """The values and the policy after a few sweeps, on other worlds."""
    for states, gamma, sweeps in (3, 0.9, 1), (3, 0.9, 2), (4, 0.9, 3), (3, discount(rng), 2):
        yield Case(onward(rng, states), gamma=gamma, max_sweeps=sweeps)
    yield Case(corridor(rng.randrange(8, 12)), gamma=rng.randrange(70, 90) / 100, max_sweeps=4)


@question.row(hidden=True, judges=["V", "residuals"], weight=2.5)
def hidden_stopping_rule(rng: Rng) -> Cases:
    """Residuals and stopping, on other worlds."""
    yield Case(separate_states(rng, 3), gamma=discount(rng), tol=0.01, max_sweeps=30)
    yield Case(separate_states(rng, 4), gamma=0.9, tol=0.01, max_sweeps=rng.randrange(3, 9))
    yield Case(separate_states(rng, 1, 6, 10), gamma=0.9, tol=4.0, max_sweeps=30)
    yield Case(separate_states(rng, 2, 50, 100), gamma=0.25)


@question.row(hidden=True, judges=["V", "policy"], weight=2.5)
def hidden_edge_cases(rng: Rng) -> Cases:
    """Negative values and discounts of 0 and 1, on other worlds."""
    for states in (2, 3, 4):
        yield Case(world(rng, "dense", states, 2), gamma=0.0, max_sweeps=PLENTY)
    yield Case(world(rng, "episodic", 4, 2, -100, -1), gamma=1.0, tol=0.1)
    yield Case(separate_states(rng, 1, -100, -90), gamma=0.999, max_sweeps=125)


@question.row(hidden=True, side_effects=True)
def hidden_side_effects(rng: Rng) -> Cases:
    """No side effects, on other worlds."""
    yield Case(world(rng, "dense", 4, 4), gamma=discount(rng), max_sweeps=2)


add_sweep_symptoms(question)
