"""Worlds given by their successors: CS221's dice game and tram, and any explicit table."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .checks import require_count, require_probability
from .mdp import MDP
from .naming import Rebuildable, named
from .successors import Step, as_steps, check_table, from_successors


@dataclass(frozen=True, repr=False)
class Dice(Rebuildable):
    """Quit, for 10, and the game ends. Or stay, for `stay`, and it ends with probability 1/3."""

    stay: float = 4

    def start(self) -> str:
        return "in"

    def is_end(self, state: str) -> bool:
        return state == "end"

    def discount(self) -> float:
        return 1.0

    def successors(self, state: str) -> list[Step]:
        if self.is_end(state):
            return []
        return [
            Step("quit", 1.0, 10, "end"),
            Step("stay", 1 / 3, self.stay, "end"),
            Step("stay", 2 / 3, self.stay, "in"),
        ]


@dataclass(frozen=True, repr=False)
class Tram(Rebuildable):
    """Get from place 1 to place `n`. Walking from i to i + 1 pays -1.

    The tram from i to 2i pays -2, and with probability `p` it fails and stays at i.
    """

    n: int = 10
    p: float = 0.4

    def __post_init__(self) -> None:
        require_count("n", self.n)
        require_probability("p", self.p)

    def start(self) -> int:
        return 1

    def is_end(self, state: int) -> bool:
        return state == self.n

    def discount(self) -> float:
        return 1.0

    def successors(self, state: int) -> list[Step]:
        if self.is_end(state):
            return []
        steps = [Step("walk", 1.0, -1, state + 1)]
        if 2 * state <= self.n:
            steps += [Step("tram", 1 - self.p, -2, 2 * state), Step("tram", self.p, -2, state)]
        return steps


@dataclass(frozen=True, repr=False)
class TableWorld(Rebuildable):
    """`table` maps each state to its (action, probability, reward, state) steps.

    The first state is the start, and a state with no steps is an end.
    """

    table: Mapping[Any, Sequence[Any]]
    gamma: float = 1.0

    def __post_init__(self) -> None:
        if not self.table:
            raise ValueError("the table must have at least one state")
        require_probability("gamma", self.gamma)
        table = {state: as_steps(state, steps) for state, steps in self.table.items()}
        check_table(table)
        object.__setattr__(self, "table", table)

    def __hash__(self) -> int:
        return hash(frozenset(self.table.items()))

    def start(self) -> Hashable:
        first: Hashable = next(iter(self.table))
        return first

    def is_end(self, state: Hashable) -> bool:
        return not self.table[state]

    def discount(self) -> float:
        return self.gamma

    def successors(self, state: Hashable) -> list[Step]:
        return list(self.table[state])


@named
def dice(stay: float = 4) -> MDP:
    """`Dice` as arrays. State 0 is in the game and 1 is the end. Action 0 quits and 1 stays."""
    return from_successors(Dice(stay))


@named
def tram(n: int = 10, p: float = 0.4) -> MDP:
    """`Tram` as arrays. State i is place i + 1. Action 0 walks, and 1 rides where it can."""
    return from_successors(Tram(n, p), limit=n)
