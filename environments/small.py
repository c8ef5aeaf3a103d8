"""Worlds small enough to work by hand: the lectures' rows of states, and two ways to make more."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from .checks import finite_array, require_count, require_everywhere
from .mdp import MDP
from .naming import named

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@named
def rover() -> MDP:
    """The Mars rover: seven states in a row. The first pays 1 and the last 10.

    Action 0 tries right and action 1 tries left. Half the time the rover stays where it is.
    """
    R = np.zeros((7, 2))
    R[0], R[6] = 1, 10
    return MDP(R, [(np.eye(7) + _shift(7, by)) / 2 for by in (+1, -1)])


@named
def chain(n: int = 5) -> MDP:
    """`n` states and one action, which moves right. The last state loops and pays 1 each step."""
    require_count("n", n)
    R = np.zeros((n, 1))
    R[-1] = 1
    return MDP(R, [_shift(n, +1)])


@named
def long_chain(n: int) -> MDP:
    """`n` states, the last terminal. The one before it pays 1. Action 0 is left and 1 is right."""
    require_count("n", n, least=2)
    R = np.zeros((n, 2))
    R[-2] = 1
    left, right = _shift(n, -1), _shift(n, +1)
    left[-1] = right[-1]  # Neither action leaves the last state.
    return MDP(R, [left, right])


@named
def loops(rewards: ArrayLike) -> MDP:
    """Action `a` in state `s` pays `rewards[s][a]` and stays in `s`."""
    R = finite_array("rewards", rewards, "SA")
    S, A = R.shape
    return MDP(R, [np.eye(S)] * A)


@named
def deterministic(rewards: ArrayLike, successors: ArrayLike) -> MDP:
    """Action `a` in state `s` pays `rewards[s][a]` and moves to state `successors[s][a]`."""
    R, targets = (
        finite_array("rewards", rewards, "SA"),
        finite_array("successors", successors, "SA"),
    )
    if targets.shape != R.shape:
        raise ValueError(
            f"successors must have the shape of rewards, {R.shape}, but has {targets.shape}"
        )
    S = len(R)
    is_state = np.isin(targets, np.arange(S))
    require_everywhere("successors", targets, is_state, f"be states from 0 to {S - 1}")
    return MDP(R, np.eye(S)[targets.T.astype(int)])


def _shift(n: int, by: int) -> np.ndarray:
    """The transitions of a sure move along a row of `n` states. A move off the end stays."""
    return np.eye(n)[np.clip(np.arange(n) + by, 0, n - 1)]
