"""Wrong versions of solve_world. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake, mistakes_in
from environments import state_order
from solutions.mistakes import _worlds
from solutions.planning import _action_values, _settled_values
from solutions.planning import solve_world as _right


@mistake(misread=mistakes_in(_worlds))
def in_world(world, *, misread):
    return _right(misread(world))


@mistake(Fault.PACKAGING)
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


@mistake(Fault.EDGE)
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


def _with_policy(world, V, choose=max):
    Q = {state: _action_values(world, state, V) for state in V if not world.is_end(state)}
    return V, {state: choose(Q[state], key=Q[state].get) for state in Q}


@mistake(Fault.SLIP)
def best_starts_at_zero(world):
    """Values that should be negative never go below 0. Look for a maximum that starts at 0, or an
    action that isn't available but counts as 0."""
    return _with_policy(world, _settled_values(world, lambda state, Q: max(0, *Q.values())))


@mistake(Fault.EQUATION)
def worst_action(world):
    """It takes the smallest Q-value. These are rewards, not costs, even when they are negative."""
    return _with_policy(world, _settled_values(world, lambda state, Q: min(Q.values())), min)


def _until(world, done, look=_action_values):
    V = dict.fromkeys(state_order(world), 0.0)
    live = [state for state in V if not world.is_end(state)]
    sweeps = 0
    while True:
        sweeps += 1
        V, old = V | {s: max(look(world, s, V).values()) for s in live}, V
        if done([V[s] - old[s] for s in V], sweeps):
            return _with_policy(world, V)


def cut_short(world):
    return _until(world, lambda changes, k: max(map(abs, changes)) < 1e-11 or k == 2000)


@mistake(Fault.SLIP)
def signed_change(world):
    """The stopping condition misses values that fall. Take each change's absolute value."""
    return _until(world, lambda changes, _: max(changes) < 1e-9)


@mistake(Fault.EQUATION)
def single_sweep(world):
    """Only the first step's reward counts. Sweep until the values settle, and compare each sweep
    with a copy of the one before."""
    return _until(world, lambda changes, sweeps: True)


@mistake(Fault.EQUATION)
def best_outcome(world):
    """The maximum is taken over single steps. Add up each action's steps first."""

    def look(world, state, V):
        steps = enumerate(world.successors(state))
        return {k: p * (r + world.discount() * V[t]) for k, (_, p, r, t) in steps}

    return _until(world, lambda changes, _: max(map(abs, changes)) < 1e-11, look)


def wrong_order(world):
    return _right(world)[::-1]
