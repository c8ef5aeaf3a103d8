from typing import Any

from autograder.authoring import Case, Cases, Code, Question, Rng
from environments import MDP, long_chain, loops, rover
from solutions.planning import stopping_threshold
from solutions.questions._bank import DETOUR, add_random_rows, add_side_effect_rows, coarse_tol
from solutions.questions._common import discount, onward, varied_cases, world
from solutions.questions._count_symptoms import add_count_symptoms, expect_counted

# On 200 states, a loop over next states can be nearly as quick as NumPy calls, so the wide chain
# decides the speed. There, in dot products for each state and action, NumPy calls take up to 6, and
# Python loops 14 or more. The yardstick makes every sweep, as building the chain is timed with it.
WIDE, STRICT, AMPLE = 1500, 11, 40

# No helper is substituted: the staff's speed would count as the student's.
question = Question("fast_value_iteration", expect_counted, returns=["V", "sweeps"])


def timed(*mdp: MDP, **arguments: Any) -> Case:
    return Case(*mdp, yardstick="solutions.checks.pace:dot_products", **arguments)


def wide_chain(gamma: float, tol: float) -> Cases:
    """A short chain first, to name any other fault. Code keeps the suite small."""
    yield Case(long_chain(6), gamma=gamma, tol=tol)
    R, P = (Code(f"long_chain({WIDE}).{name}.copy()") for name in "RP")
    yield timed(R=R, P=P, gamma=gamma, tol=tol, patience=STRICT)


def small(rng: Rng, family: str = "sparse", states: int = 4, actions: int = 2) -> Case:
    return Case(world(rng, family, states, actions, -10, 10), gamma=discount(rng), tol=0.01)


@question.row(weight=0.75)
def small_worlds(rng: Rng) -> Cases:
    """The values and the number of sweeps, on small worlds."""
    yield Case(DETOUR, gamma=0.5, tol=1.5)
    yield Case(loops([[-8, -9], [0, 1]]), gamma=0.5, tol=0.3)
    yield Case(loops([[-5, -6], [-8, -7], [2, 1]]), gamma=0.9, tol=2.0)
    yield Case(loops([[6, 1], [2, 5], [1, 0]]), gamma=0.9, tol=2.0)
    yield Case(DETOUR, gamma=0.0, tol=0.1)
    yield Case(rover(), gamma=0.9, tol=0.01)
    yield Case(onward(rng), gamma=0.9, tol=1.0)
    yield small(rng, "dense", 3, 3)
    yield small(rng, "sparse", 6, 3)


@question.row(weight=0.75)
def long_run(rng: Rng) -> Cases:
    """It takes as many sweeps as it needs."""
    yield Case(loops([[100]]), gamma=0.95, tol=1e-3)
    yield Case(loops([[90]]), gamma=0.97, tol=0.01)
    yield Case(loops([[100]]), gamma=0.999, tol=0.6, patience=4)  # It takes 5,115 sweeps.


@question.row(judges=["V"], weight=3)
def speed(rng: Rng) -> Cases:
    """A chain of 1500 states, and the 1146 sweeps on 200 states, in time."""
    yield from wide_chain(0.9, 2e-3)
    tol = stopping_threshold(1e-3, 0.99)
    yield Case(long_chain(6), gamma=0.96, tol=tol)
    yield timed(long_chain(200), gamma=0.99, tol=tol, patience=AMPLE)


@question.row(hidden=True, judges=["V"], weight=3)
def hidden_speed(rng: Rng) -> Cases:
    """The chain of 1500 states at another discount, in time."""
    gamma = rng.randrange(880, 899) / 1000
    return wide_chain(gamma, float(f"{gamma**58.5:.3g}"))  # Always 60 sweeps.


def random_worlds(rng: Rng) -> Cases:
    return varied_cases(rng, expect_counted, lambda number, mdp: coarse_tol(rng, mdp))


add_random_rows(question, random_worlds)
add_side_effect_rows(question, small, weight=0.3)
add_count_symptoms(question, lambda *arguments: arguments)
