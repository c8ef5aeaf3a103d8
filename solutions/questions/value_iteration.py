import numpy as np

from autograder.authoring import AnyOf, Aspects, Case, Cases, Choice, Fragile, Length, Question, Rng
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
from solutions.questions._common import best_actions, corridor, discount, near, world
from solutions.questions._sweep_symptoms import add_sweep_symptoms

Array = np.ndarray
SWAP = deterministic([[1, 0], [0, 2]], [[1, 0], [1, 0]])
# Waiting for the far reward is best at a discount of 0.9 or more, and not at 0.5.
PATIENCE = deterministic([[6, 0], [8, 9], [0, 0]], [[2, 1], [2, 2], [2, 2]])


def expect(R: Array, P: Array, gamma: float, tol: float, max_sweeps: int | None) -> Aspects:
    V, _, residuals = value_iteration(R, P, gamma, tol, max_sweeps)
    if 0.999 <= gamma < 1 and tol <= 1e-9 and not max_sweeps:
        return {"V": near(V)}  # Rounding decides the last sweep here, but hardly moves V.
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
        "policy": AnyOf([*greedy]),
    }


question = Question("value_iteration", expect, returns=["V", "policy", "residuals"])


def separate_states(rng: Rng, states: int) -> MDP:
    """No state reads another's value, so the order of updates can't cost these tests."""
    return loops([[rng.randrange(10, 1000) / 100 for _ in range(2)] for _ in range(states)])


@question.row(judges=["V"])
def rover_second_sweep(rng: Rng) -> Cases:
    """After two sweeps, the rover's sixth state is worth 2.5."""
    yield Case(rover(), gamma=0.5, max_sweeps=2)


@question.row(judges=["V"])
def grid_optimal_values(rng: Rng) -> Cases:
    """The 3×3 grid's corners are worth 4, and its sides 10."""
    yield Case(centre_grid(), gamma=0.5)


@question.row(judges=["V"])
def synchronous_sweeps(rng: Rng) -> Cases:
    """From zeros, each sweep reads only the previous sweep's values."""
    yield Case(SWAP, gamma=0.5, max_sweeps=1)
    yield Case(chain(3), gamma=0.5, max_sweeps=2)
    yield Case(world(rng, "dense", 3, 3), gamma=0.8, max_sweeps=3)
    yield Case(world(rng, "sparse", 30, 2), gamma=0.7, max_sweeps=4)


@question.row(judges=["residuals.count"])
def chain_1146_sweeps(rng: Rng) -> Cases:
    """The long chain takes 1146 sweeps at a discount of 0.99."""
    yield Case(long_chain(3), gamma=0.99, tol=stopping_threshold(1e-3, 0.99), patience=2)


@question.row(judges=["V"])
def optimal_values(rng: Rng) -> Cases:
    """The values converge to the optimal ones."""
    yield Case(PATIENCE, gamma=0.9)
    yield Case(world(rng, "dense", 2, 4), gamma=0.3)
    yield Case(world(rng, "sparse", 5, 3), gamma=0.5)


@question.row(judges=["policy"])
def greedy_policy(rng: Rng) -> Cases:
    """The policy is greedy. Where actions tie, any best one is accepted."""
    yield Case(PATIENCE, gamma=0.5)
    yield Case(PATIENCE, gamma=0.9)
    yield Case(loops([[1, 1.002, 0.5], [1.002, 1, 0.5]]), gamma=0.5, max_sweeps=2)
    yield Case(corridor(7), gamma=0.5, max_sweeps=3)  # Each sweep has another greedy policy.
    yield Case(centre_grid(), gamma=0.5)
    yield Case(world(rng, "sparse", 12, 3), gamma=0.6, tol=1e-4)


@question.row(judges=["residuals"])
def residuals(rng: Rng) -> Cases:
    """Each sweep adds one residual: its largest change."""
    yield Case(loops([[1, 0], [4, 2], [2, 3]]), gamma=0.5, max_sweeps=3)
    yield Case(loops([[1, 0], [4, 2], [2, 3]]), gamma=0.75, tol=1.5)


@question.row(judges=["V", "residuals.count"])
def stopping_rule(rng: Rng) -> Cases:
    """It stops at tol or at max_sweeps, whichever comes first."""
    two = loops([[8, 1], [2, 3]])
    yield Case(two, gamma=0.5, tol=1.5, max_sweeps=10)
    yield Case(two, gamma=0.5, tol=50.0)
    yield Case(two, gamma=0.2)
    yield Case(two, gamma=0.1, tol=3e-12)
    yield Case(two, gamma=0.25, tol=0.0, max_sweeps=20)
    yield Case(two, gamma=0.98, tol=0.01, max_sweeps=260)  # Past 256, `is` no longer acts as `==`.


@question.row(judges=["V", "policy"])
def negative_values(rng: Rng) -> Cases:
    """Values may be negative, and may fall from sweep to sweep."""
    yield Case(loops([[-4, -2], [-1, -3]]), gamma=0.5, max_sweeps=3)
    yield Case(loops([[-8, -9], [0, 1]]), gamma=0.5, tol=0.3)
    yield Case(world(rng, "negative", 3, 2), gamma=0.3)
    yield Case(loops([[-100, -90]]), gamma=0.999, max_sweeps=125)


@question.row(judges=["V", "policy"])
def edge_cases(rng: Rng) -> Cases:
    """Discounts of 0 and 1, no rewards at all, and a rare move."""
    yield Case(SWAP, gamma=0.0)
    yield Case(loops([[0, 0], [0, 0]]), gamma=0.5)
    yield Case(MDP([[0], [100]], [[[0.99999, 0.00001], [0.0, 1.0]]]), gamma=0.2)
    yield Case(dice(), gamma=1.0)
    yield Case(tram(6), gamma=1.0)


@question.row(judges=["V", "residuals.count"])
def long_run(rng: Rng) -> Cases:
    """It takes as many sweeps as it needs."""
    yield Case(loops([[100]]), gamma=0.999, tol=0.6, patience=4)


@question.row(side_effects=True)
def no_side_effects(rng: Rng) -> Cases:
    """It doesn't change its arguments, and remembers nothing between calls."""
    # Each differs from an earlier call in one argument, which a careless cache would miss.
    R, P = SWAP
    yield Case(SWAP, gamma=0.5, max_sweeps=3)
    yield Case(MDP(R + 1, P), gamma=0.5, max_sweeps=3)
    yield Case(MDP(R, P[::-1]), gamma=0.5, max_sweeps=3)


@question.row(hidden=True, judges=["V"])
def hidden_sweeps(rng: Rng) -> Cases:
    """The values after a few sweeps, on other worlds."""
    yield Case(world(rng, "dense", 4, 4), gamma=discount(rng), max_sweeps=2)
    yield Case(world(rng, "sparse", 8, 3), gamma=0.95, max_sweeps=5)


@question.row(hidden=True, judges=["V"])
def hidden_optimal_values(rng: Rng) -> Cases:
    """Optimal values, on other worlds."""
    yield Case(world(rng, "dense", 3, 5), gamma=discount(rng))
    yield Case(world(rng, "sparse", 7, 2), gamma=discount(rng))


@question.row(hidden=True, judges=["policy"])
def hidden_greedy_policy(rng: Rng) -> Cases:
    """A greedy policy, on other worlds."""
    yield Case(world(rng, "ties", 15, 3), gamma=discount(rng), tol=1e-5)


@question.row(hidden=True, judges=["V", "residuals"])
def hidden_stopping_rule(rng: Rng) -> Cases:
    """Residuals and stopping, on other worlds."""
    yield Case(separate_states(rng, 3), gamma=discount(rng), tol=0.01, max_sweeps=30)
    yield Case(separate_states(rng, 4), gamma=0.9, tol=0.01, max_sweeps=rng.randrange(3, 9))


@question.row(hidden=True, judges=["V", "policy"])
def hidden_edge_cases(rng: Rng) -> Cases:
    """Negative values and discounts of 0 and 1, on other worlds."""
    yield Case(world(rng, "dense", 3, 2), gamma=0.0)
    yield Case(world(rng, "episodic", 4, 2, -100, -1), gamma=1.0, tol=1e-8)


@question.row(hidden=True, side_effects=True)
def hidden_side_effects(rng: Rng) -> Cases:
    """No side effects, on other worlds."""
    yield Case(world(rng, "dense", 4, 4), gamma=discount(rng), max_sweeps=2)


add_sweep_symptoms(question)
