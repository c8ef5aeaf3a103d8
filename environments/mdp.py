"""A finite Markov decision process with S states and A actions, as two arrays.

    R[s, a]      the expected reward of action a in state s
    P[a, s, t]   the probability of state t after action a in state s

A terminal state loops to itself with reward 0. The discount is not part of the world.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .checks import SUM_TOLERANCE, finite_array, require_everywhere
from .naming import Rebuildable

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True, init=False, repr=False, eq=False)
class MDP(Rebuildable):
    """Validated rewards and transitions. `R, P = mdp` gives copies that are yours to change."""

    R: np.ndarray
    P: np.ndarray

    def __init__(self, R: ArrayLike, P: ArrayLike) -> None:
        R, P = finite_array("R", R, "SA"), finite_array("P", P, "ASS")
        S, A = R.shape
        if P.shape != (A, S, S):
            raise ValueError(
                f"R has shape (S, A) = {R.shape}, so P must have shape (A, S, S) = {(A, S, S)}, "
                f"but has {P.shape}"
            )
        _require_distributions(P)
        for name, array in ("R", R), ("P", P):
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    @property
    def terminal(self) -> np.ndarray:
        """A mask, shape (S,), of the states where every action stays put and pays 0."""
        stays = self.P.diagonal(axis1=1, axis2=2).T >= 1 - SUM_TOLERANCE
        return np.asarray((stays & (self.R == 0)).all(axis=1))

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter((self.R.copy(), self.P.copy()))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, MDP):
            return NotImplemented
        return np.array_equal(self.R, other.R) and np.array_equal(self.P, other.P)

    def __hash__(self) -> int:
        return hash(tuple(self.R.flat))


def _require_distributions(P: np.ndarray) -> None:
    require_everywhere("P", P, P >= 0, "not be negative")
    sums = P.sum(axis=2)
    wrong = np.argwhere(np.abs(sums - 1) > SUM_TOLERANCE)
    if len(wrong):
        a, s = wrong[0]
        raise ValueError(
            f"each row of P must sum to 1, but P[{a}, {s}] (action {a} in state {s}) "
            f"sums to {sums[a, s]:.12g}"
        )
