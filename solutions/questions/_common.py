"""What the questions share: tolerances, best actions, and random inputs."""

from typing import Any

import numpy as np

from autograder.authoring import Anything, Aspects, Close, Fragile, Rng
from environments import MDP, deterministic, random_mdp

# The contract asks for 1e-6. Twice that keeps a solution that stops right on the bound safe.
TOLERANCE = 2e-6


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
