"""CS221's way to define a world, by each state's successors, and its translation to arrays."""

from collections import deque
from collections.abc import Hashable, Mapping, Sequence
from math import fsum, isfinite
from typing import Any, NamedTuple, Protocol

import numpy as np

from .checks import SUM_TOLERANCE, require_probability
from .mdp import MDP
from .naming import named

STATE_LIMIT = 2000  # P is dense: at this size it takes 32 MB an action.


class Step(NamedTuple):
    """With this probability, the action pays this reward and leads to this state."""

    action: Hashable
    probability: float
    reward: float
    state: Hashable


class World(Protocol):
    """States are any hashable values, and the actions on offer may differ from state to state."""

    def start(self) -> Hashable: ...

    def is_end(self, state: Any, /) -> bool: ...

    def discount(self) -> float: ...

    def successors(self, state: Any, /) -> list[Step]:
        """Every outcome of every action on offer. An action may list a next state twice."""


Table = Mapping[Any, Sequence[Step]]  # An end state has no steps.


@named
def from_successors(world: World, *, limit: int = STATE_LIMIT) -> MDP:
    """The arrays of `world`, indexed as in `state_order` and `action_order`."""
    return from_table(_explore(world, limit))


def state_order(world: World, *, limit: int = STATE_LIMIT) -> list[Hashable]:
    """The states that the start leads to: ascending if all are integers, else nearest first."""
    return list(_explore(world, limit))


def action_order(world: World, *, limit: int = STATE_LIMIT) -> list[Hashable]:
    """The actions, in the order in which the states of `state_order` first offer them."""
    return _actions_in(_explore(world, limit))


def from_table(table: Table) -> MDP:
    """The arrays of a table of steps, with states in the table's order."""
    check_table(table)
    index = {state: s for s, state in enumerate(table)}
    actions = _actions_in(table)
    S, A = len(index), max(len(actions), 1)
    R, P = np.zeros((S, A)), np.zeros((A, S, S))
    for s, steps in enumerate(table.values()):
        if not steps:
            P[:, s, s] = 1
            continue
        offered = _by_action(steps)
        # An action that isn't on offer copies the first that is. A free self-loop in its place
        # would beat every action that costs something.
        for a, action in enumerate(actions):
            for step in offered.get(action, offered[steps[0].action]):
                P[a, s, index[step.state]] += step.probability
                R[s, a] += step.probability * step.reward
    return MDP(R, P)


def check_table(table: Table) -> None:
    """Require each action's steps to be a distribution over the table's states."""
    for state, steps in table.items():
        for action, outcomes in _by_action(steps).items():
            place = f"action {action!r} in state {state!r}"
            for step in outcomes:
                require_probability(f"each probability of {place}", step.probability)
                if not isfinite(step.reward):
                    raise ValueError(f"rewards must be finite, but {place} pays {step.reward}")
                if step.state not in table:
                    raise ValueError(f"{place} leads to {step.state!r}, which is not in the table")
            total = fsum(step.probability for step in outcomes)
            if abs(total - 1) > SUM_TOLERANCE:
                raise ValueError(f"the probabilities of {place} must sum to 1, not {total:.12g}")


def as_steps(state: Hashable, entries: Sequence[Sequence[Any]]) -> tuple[Step, ...]:
    """Accept plain tuples where steps are meant."""
    try:
        return tuple(Step(*entry) for entry in entries)
    except TypeError as error:
        raise ValueError(
            f"the successors of state {state!r} must be a list of "
            f"(action, probability, reward, state), but are {entries!r}"
        ) from error


def _explore(world: World, limit: int) -> Table:
    table: dict[Any, Sequence[Step]] = {}
    waiting = deque([world.start()])
    while waiting:
        state = waiting.popleft()
        if state in table:
            continue
        if len(table) >= limit:
            raise ValueError(
                f"the world has more than {limit} states: bound it, or pass a larger limit"
            )
        if world.is_end(state):
            table[state] = ()
            continue
        table[state] = as_steps(state, world.successors(state))
        if not table[state]:
            raise ValueError(f"state {state!r} is not an end, so it must offer an action")
        waiting.extend(step.state for step in table[state])
    if all(isinstance(state, int | np.integer) for state in table):
        return dict(sorted(table.items()))
    return table


def _actions_in(table: Table) -> list[Hashable]:
    return list(dict.fromkeys(step.action for steps in table.values() for step in steps))


def _by_action(steps: Sequence[Step]) -> dict[Hashable, list[Step]]:
    grouped: dict[Hashable, list[Step]] = {}
    for step in steps:
        grouped.setdefault(step.action, []).append(step)
    return grouped
