"""Worlds to plan in. Each unpacks as `R, P`, and its `repr` is an expression that rebuilds it.

>>> R, P = rover()
>>> R.shape, P.shape
((7, 2), (2, 7, 7))

Pictures are in `environments.drawing`, which needs Matplotlib.
"""

from .episodic import Dice, TableWorld, Tram, dice, tram
from .families import FAMILIES, random_mdp, random_world
from .grids import Grid, centre_grid, corner_grid, from_text
from .mdp import MDP
from .small import chain, deterministic, long_chain, loops, rover
from .successors import Step, World, action_order, from_successors, state_order
from .toy_text import from_gymnasium

__all__ = [
    "FAMILIES",
    "MDP",
    "Dice",
    "Grid",
    "Step",
    "TableWorld",
    "Tram",
    "World",
    "action_order",
    "centre_grid",
    "chain",
    "corner_grid",
    "deterministic",
    "dice",
    "from_gymnasium",
    "from_successors",
    "from_text",
    "long_chain",
    "loops",
    "random_mdp",
    "random_world",
    "rover",
    "state_order",
    "tram",
]
