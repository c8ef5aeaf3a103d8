"""Wrong versions of evaluate_world. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake, mistakes_in
from environments import state_order
from solutions.mistakes import _worlds
from solutions.planning import _action_values, solve_world
from solutions.planning import evaluate_world as _right


@mistake(misread=mistakes_in(_worlds))
def in_world(world, policy, *, misread):
    return _right(misread(world), policy)


@mistake(Fault.EQUATION)
def policy_ignored(world, policy):
    """These are the optimal values. Follow the policy's action, even where another is better."""
    return solve_world(world)[0]


@mistake(Fault.PACKAGING)
def ends_left_out(world, policy):
    """V has no entry for an end state. End states count too, and are worth 0."""
    return {state: value for state, value in _right(world, policy).items() if state in policy}


@mistake(Fault.SLIP)
def policys_states_only(world, policy):
    """V has only the states that the policy leads to. Include those that any action leads to."""
    V, found = _right(world, policy), [world.start()]
    for state in found:
        steps = world.successors(state)
        found += {step.state for step in steps if step.action == policy[state]} - set(found)
    return {state: V[state] for state in V if state in found}


@mistake(Fault.EQUATION)
def single_sweep(world, policy):
    """Only the first step's reward counts. Sweep until the values settle."""
    zeros = dict.fromkeys(state_order(world), 0.0)
    return zeros | {state: _action_values(world, state, zeros)[policy[state]] for state in policy}


def changed_argument(world, policy):
    policy.update({state: None for state in state_order(world) if world.is_end(state)})
    return _right(world, policy)


def _until(world, policy, done):
    V = dict.fromkeys(state_order(world), 0.0)
    sweeps = 0
    while True:
        sweeps += 1
        V, old = V | {s: _action_values(world, s, V)[a] for s, a in policy.items()}, V
        if done([V[s] - old[s] for s in V], sweeps):
            return V


def imprecise_values(world, policy):
    return _until(world, policy, lambda changes, _: max(map(abs, changes)) < 1e-3)


def cut_short(world, policy):
    return _until(world, policy, lambda changes, k: max(map(abs, changes)) < 1e-11 or k == 2000)


@mistake(Fault.SLIP)
def signed_change(world, policy):
    """The stopping condition misses values that fall. Take each change's absolute value."""
    return _until(world, policy, lambda changes, _: max(changes) < 1e-9)
