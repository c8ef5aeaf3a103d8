"""Wrong versions of solve_world. Each docstring is the student's hint."""

from autograder.authoring import mistake, mistakes_in
from environments import state_order
from solutions.mistakes import _worlds
from solutions.planning import _action_values, _settled_values
from solutions.planning import solve_world as _right


@mistake(misread=mistakes_in(_worlds))
def in_world(world, *, misread):
    return _right(misread(world))


def best_starts_at_zero(world):
    """Values that should be negative never go below 0. Look for a maximum that starts at 0, or an
    action that isn't available but counts as 0."""
    return _settled_values(world, lambda state, Q: max(0, *Q.values())), _right(world)[1]


def worst_action(world):
    """It takes the smallest Q-value. These are rewards, not costs, even when they are negative."""
    return _settled_values(world, lambda state, Q: min(Q.values())), _right(world)[1]


def ends_left_out(world):
    """V has no entry for an end state. End states count too, and are worth 0."""
    V, policy = _right(world)
    return {state: V[state] for state in policy}, policy


def wrong_policy(world):
    V, policy = _right(world)
    zeros = dict.fromkeys(state_order(world), 0.0)
    rewards = {state: _action_values(world, state, zeros) for state in policy}
    return V, {state: max(Q, key=Q.get) for state, Q in rewards.items()}


def imprecise_optimum(world):
    V, policy = _right(world)
    return {state: round(value, 4) for state, value in V.items()}, policy


def zero_taken_for_nothing(world):
    """An action that is called 0 is skipped. `not 0` is true, so test with `is None`."""
    V, policy = _right(world)
    for state in policy:
        Q, best = _action_values(world, state, V), None
        for action in Q:
            if not best or Q[action] > Q[best]:
                best = action
        policy[state] = best
    return V, policy


_values = {}


def remembers_earlier_calls(world):
    V, policy = _right(world)
    return {state: _values.setdefault(state, V[state]) for state in V}, policy
