"""Seeded random worlds, the same bit for bit on every Python and NumPy.

Python promises a stable stream only for `Random.random`, so every draw goes through it.
Probabilities are ratios of whole numbers, which don't depend on how floats are summed.
"""

from collections.abc import Hashable
from math import ceil
from random import Random

from .checks import require_count
from .episodic import TableWorld
from .mdp import MDP
from .naming import named
from .successors import Step

FAMILIES = ("dense", "sparse", "deterministic", "episodic", "negative", "ties")


class _Draws:
    def __init__(self, seed: int) -> None:
        require_count("seed", seed, least=0)
        self._uniform = Random(int(seed)).random

    def below(self, n: int) -> int:
        return int(self._uniform() * n)

    def reward(self, low: float, high: float) -> float:
        return round(low + (high - low) * self._uniform(), 2) + 0.0  # Adding 0.0 turns -0.0 to 0.0.

    def weights(self, n: int) -> list[int]:
        """Positive weights, skewed: nearly even rows would make every action look alike."""
        return [1 + self.below(1 + self.below(1 + self.below(1000))) for _ in range(n)]


@named
def random_mdp(
    family: str, states: int, actions: int, *, seed: int, rewards: tuple[float, float] = (0, 10)
) -> MDP:
    """A random world whose rewards are uniform in the range `rewards`, to two decimals.

    dense          every state can follow every action
    sparse         an action has at most two successors
    deterministic  an action has one successor
    episodic       one state is terminal, and every action reaches it with probability 0.3 or more
    negative       dense, with the rewards mirrored so that all are below 0
    ties           deterministic, and in up to two states all the actions are exact copies
    """
    if family not in FAMILIES:
        raise ValueError(f"family must be one of {', '.join(FAMILIES)}, but is {family!r}")
    require_count("states", states)
    require_count("actions", actions)
    if len(rewards) != 2 or not rewards[0] <= rewards[1]:
        raise ValueError(f"rewards must be a range (low, high), but is {rewards!r}")
    draw = _Draws(seed)
    low, high = map(float, rewards)
    R = [[draw.reward(low, high) for _ in range(actions)] for _ in range(states)]
    weights = [[_row(family, states, draw) for _ in range(states)] for _ in range(actions)]

    if family == "negative":
        R = [[-max(abs(reward), 0.01) for reward in row] for row in R]
    elif family == "episodic":
        end = draw.below(states)
        R[end] = [0.0] * actions
        for rows in weights:
            for row in rows:
                row[end] += ceil(3 * (sum(row) - row[end]) / 7)
            rows[end] = [int(t == end) for t in range(states)]
    elif family == "ties":
        for s in draw.below(states), draw.below(states):
            R[s] = [R[s][0]] * actions
            for rows in weights:
                rows[s] = weights[0][s]
    return MDP(R, [[_distribution(row) for row in rows] for rows in weights])


@named
def random_world(states: int, *, seed: int) -> TableWorld:
    """A random episodic world of this many states, all reachable, the end among them.

    States are strings and tuples, and they offer different actions. Rewards are from -10 to 10.
    Every action lists one next state twice, and ends with probability 0.25 or more.
    """
    require_count("states", states, least=2)
    draw = _Draws(seed)
    names: list[Hashable] = ["start", *(("room", i) for i in range(1, states - 1)), "end"]
    table: dict[Hashable, list[Step]] = {name: [] for name in names}
    for s, state in enumerate(names[:-1]):
        actions = ["north", "east", "south", "west"]
        for choice in range(1 + draw.below(3)):
            action = actions.pop(draw.below(len(actions)))
            # Each state's first action can move on to the next state, so that all are reachable.
            onward = names[s + 1 if choice == 0 else draw.below(states)]
            other = names[draw.below(states)]
            twentieths = [1 + draw.below(5) for _ in range(3)]
            twentieths.append(20 - sum(twentieths))
            for share, target in zip(twentieths, (onward, other, onward, "end"), strict=True):
                table[state].append(Step(action, share / 20, draw.reward(-10, 10), target))
    return TableWorld(table)


def _row(family: str, states: int, draw: _Draws) -> list[int]:
    """The weights of the next states, after one action in one state."""
    if family in ("dense", "episodic", "negative"):
        return draw.weights(states)
    tenths = 1 + draw.below(9) if family == "sparse" else 10
    row = [0] * states
    row[draw.below(states)] += tenths
    row[draw.below(states)] += 10 - tenths
    return row


def _distribution(weights: list[int]) -> list[float]:
    total = sum(weights)
    return [weight / total for weight in weights]
