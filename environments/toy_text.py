"""Gymnasium's toy-text tables as arrays. Gymnasium itself is not needed."""

from collections.abc import Mapping, Sequence

from .mdp import MDP
from .successors import Step, from_table

Outcome = tuple[float, int, float, bool]  # Probability, next state, reward, terminated.


def from_gymnasium(table: Mapping[int, Mapping[int, Sequence[Outcome]]]) -> MDP:
    """The arrays of `env.unwrapped.P`, keeping its numbers for states and actions.

    Some tables end an episode in a state that could be left again, as CliffWalking's goal can.
    Such transitions lead instead to one extra terminal state, which comes last.
    """
    _require_numbering(table)
    end = len(table)
    terminal = {s for s in table if _is_terminal(s, table[s])}
    steps = {
        s: [
            Step(a, probability, reward, end if terminated and t not in terminal else t)
            for a in range(len(table[s]))
            for probability, t, reward, terminated in table[s][a]
        ]
        for s in range(len(table))
    }
    if any(step.state == end for row in steps.values() for step in row):
        steps[end] = []
    return from_table(steps)


def _is_terminal(s: int, actions: Mapping[int, Sequence[Outcome]]) -> bool:
    return all(t == s and reward == 0 for row in actions.values() for _, t, reward, _ in row)


def _require_numbering(table: Mapping[int, Mapping[int, Sequence[Outcome]]]) -> None:
    if not isinstance(table, Mapping) or not table or set(table) != set(range(len(table))):
        raise ValueError("the table must be a dict of states 0, 1, 2, ..., as env.unwrapped.P is")
    actions = set(range(len(table[0])))
    for s, row in table.items():
        if not isinstance(row, Mapping) or set(row) != actions:
            raise ValueError(f"state {s} must be a dict of the actions 0 to {len(actions) - 1}")
        for a, outcomes in row.items():
            if not outcomes or any(len(o) != 4 or o[1] not in table for o in outcomes):
                raise ValueError(
                    f"action {a} in state {s} must list (probability, next state, reward, "
                    f"terminated) with next states from the table, but has {outcomes!r}"
                )
