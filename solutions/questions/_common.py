"""What the questions share: tolerances, best actions, and random inputs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.authoring import Anything, Aspects, Case, Cases, Close, Fragile, Rng
from environments import MDP, deterministic, loops, random_mdp

# The contract asks for 1e-6. Twice that keeps a solution that stops right on the bound safe.
TOLERANCE = 2e-6
VARIED = 20
SHAPES = [(3, 2), (2, 3), (4, 3), (3, 4), (5, 2)]
# Some differ so little that the best action wins by less than 0.01.
REWARDS = [(0, 10), (-10, 10), (0, 0.03), (-100, -1), (50, 100), (-1, 1), (2, 2.03)]
USUAL_CAPS = [round(n * 10**k) for k in range(1, 5) for n in (1, 1.5, 2, 2.5, 3, 4, 5, 8)]


def near(values: Any) -> Close:
    return Close(values, TOLERANCE)


def best_actions(Q: np.ndarray) -> np.ndarray:
    """A mask of each state's best actions. Refuses a gap that a right solution might misjudge."""
    size = float(np.abs(Q).max())
    gaps = Q.max(axis=1, keepdims=True) - Q
    best: np.ndarray = gaps <= 1e-13 * size
    # Far above a right solution's error, and above what `np.isclose` would call a tie.
    if (gaps[~best] < max(1e-3, 1e-4 * size)).any():
        raise Fragile(f"two actions differ by only {gaps[~best].min():.2g}")
    return best


def world(
    rng: Rng, family: str, states: int, actions: int, low: float = 0, high: float = 10
) -> MDP:
    seed = rng.randrange(10**6)
    if (low, high) == (0, 10):
        return random_mdp(family, states, actions, seed=seed)
    return random_mdp(family, states, actions, seed=seed, rewards=(low, high))


def roughly(values: Any, share: float = 0.01) -> Close:
    """For a test of the equation, where a loose stopping condition shouldn't cost points too."""
    return Close(values, share * (1 + float(np.abs(values).max())))


def varied_cases(
    rng: Rng,
    expect: Callable[..., object],
    arguments: Callable[[int, MDP], dict[str, Any]],
    families: Sequence[str] = ("dense", "sparse", "deterministic"),
) -> Cases:
    """Small worlds of every family, size and scale, to catch the faults that nobody foresaw.

    Only their numbers are random, so that the seed hardly decides what a fault costs. `arguments`
    takes a case's number and world, and gives all of `expect`'s other arguments.
    """
    for number in range(VARIED):
        shape, rewards = SHAPES[number % len(SHAPES)], REWARDS[number % len(REWARDS)]
        while True:
            mdp = world(rng, families[number % len(families)], *shape, *rewards)
            named = arguments(number, mdp)
            with suppress(Fragile):
                expect(*mdp, **named)
                break
        yield Case(mdp, **{name: value for name, value in named.items() if value is not None})


def onward(rng: Rng, states: int = 3) -> MDP:
    """No move leads back, so a sweep in place gives the same values as a right one."""
    R = [[rng.randrange(1, 40) / 4 for _ in range(2)] for _ in range(states)]
    P = np.zeros((2, states, states))
    for a, s in np.ndindex(2, states):
        cuts = sorted(rng.sample(range(1, 16), states - s - 1))
        P[a, s, s:] = np.diff([0, *cuts, 16]) / 16
    return MDP(R, P)


def separate_states(rng: Rng, states: int, low: float = 0.1, high: float = 10) -> MDP:
    """Every action stays put, so no mistake about next states can show."""
    return loops([[round(rng.uniform(low, high), 2) for _ in range(2)] for _ in range(states)])


def corridor(n: int) -> MDP:
    """Action 0 takes 1 and leaves. Only the last room pays more, and news of it moves slowly."""
    rewards = [[1, 0]] * (n - 2) + [[1, 100], [0, -1]]
    return deterministic(rewards, [[n - 1, min(s + 1, n - 1)] for s in range(n)])


def discount(rng: Rng) -> float:
    """Low, so that iteration is quick, and a loose stopping condition costs only its own tests."""
    return rng.randrange(30, 61) / 100


def random_actions(rng: Rng, states: int, actions: int) -> np.ndarray:
    """Action indices, the highest among them."""
    policy = np.array([rng.randrange(actions) for _ in range(states)])
    policy[rng.randrange(states)] = actions - 1
    return policy


def random_probabilities(rng: Rng, states: int, actions: int) -> np.ndarray:
    """Sixteenths, which sum to exactly 1."""
    cuts = [[0, *sorted(rng.sample(range(1, 16), actions - 1)), 16] for _ in range(states)]
    return np.diff(cuts) / 16


def any_failure(applies: Any) -> Aspects | None:
    """The signs of a symptom that is only "it fails on this kind of case, and on no other"."""
    return {"result": Anything()} if applies else None
