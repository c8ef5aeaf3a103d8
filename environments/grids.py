"""Grid worlds. States are the cells in row order, so `V.reshape(grid.shape)` looks like the map."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .checks import require_count, require_probability
from .mdp import MDP
from .naming import named

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))  # Up, right, down, left, as (row, column) steps.
OPEN, WALL = ".", "#"


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Grid(MDP):
    """An MDP that remembers its map: `rows` has one string a row and one symbol a state."""

    rows: tuple[str, ...]

    def __init__(self, R: ArrayLike, P: ArrayLike, rows: Sequence[str]) -> None:
        super().__init__(R, P)
        if len(set(map(len, rows))) != 1 or self.R.shape != (len("".join(rows)), len(MOVES)):
            raise ValueError("a grid must have equally long rows, one state a cell and 4 actions")
        object.__setattr__(self, "rows", tuple(rows))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])


@named
def from_text(
    drawing: str, *, exits: Mapping[str, float] | None = None, step: float = 0, slip: float = 0
) -> Grid:
    """A grid drawn one row a line: `.` is an open cell and `#` a wall. Spaces are ignored.

    `exits` gives each terminal cell's symbol and the reward for entering it. By default a goal `G`
    pays 1 and a pit `X` pays -1. Any other move pays `step`. Actions 0 to 3 are up, right, down and
    left. A move veers to either side with probability `slip / 2`, and stays if it meets a wall or
    the edge. A wall is a terminal state that nothing enters.
    """
    exits = {"G": 1, "X": -1} if exits is None else exits
    require_probability("slip", slip)
    rows = _read_rows(drawing, exits)
    cells = "".join(rows)
    R, P = np.zeros((len(cells), 4)), np.zeros((4, len(cells), len(cells)))
    for s, symbol in enumerate(cells):
        if symbol != OPEN:
            P[:, s, s] = 1
            continue
        for a in range(4):
            for turn, probability in (0, 1 - slip), (-1, slip / 2), (+1, slip / 2):
                t = _destination(rows, s, MOVES[(a + turn) % 4])
                P[a, s, t] += probability
                R[s, a] += probability * exits.get(cells[t], step)
    return Grid(R, P, rows)


@named
def centre_grid() -> Grid:
    """The 3×3 grid. Entering the goal in the centre pays 10, and any other step pays -1."""
    return from_text("...\n.G.\n...", exits={"G": 10}, step=-1)


@named
def corner_grid(size: int, slip: float = 0.0) -> Grid:
    """A square grid. Entering the goal in the last corner pays 1, and nothing else pays."""
    require_count("size", size)
    rows = [OPEN * size] * (size - 1) + [OPEN * (size - 1) + "G"]
    return from_text("\n".join(rows), slip=slip)


def _read_rows(drawing: str, exits: Mapping[str, float]) -> list[str]:
    for symbol in exits:
        if len(symbol) != 1 or symbol in (OPEN, WALL):
            raise ValueError(f"an exit must be one symbol other than '.' and '#', not {symbol!r}")
    rows = ["".join(line.split()) for line in drawing.splitlines() if line.strip()]
    if not rows:
        raise ValueError("the drawing must have at least one cell")
    known = [OPEN, WALL, *exits]
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise ValueError(
                f"rows must be equally long, but row 1 has {len(rows[0])} cells "
                f"and row {number} has {len(row)}"
            )
        for column, symbol in enumerate(row, start=1):
            if symbol not in known:
                raise ValueError(
                    f"unknown symbol {symbol!r} in row {number}, column {column}: "
                    f"use one of {' '.join(known)}, or add it to exits"
                )
    return rows


def _destination(rows: Sequence[str], s: int, move: tuple[int, int]) -> int:
    height, width = len(rows), len(rows[0])
    row, column = s // width + move[0], s % width + move[1]
    is_free = 0 <= row < height and 0 <= column < width and rows[row][column] != WALL
    return row * width + column if is_free else s
