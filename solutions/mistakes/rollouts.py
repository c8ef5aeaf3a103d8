"""Wrong versions of rollouts. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import rollouts as _right


def _likeliest(distributions):
    return np.eye(distributions.shape[-1])[distributions.argmax(axis=-1)]


def _even(distributions):
    return (distributions > 0) / (distributions > 0).sum(axis=-1, keepdims=True)


@mistake(Fault.SLIP)
def start_ignored(R, P, policy, start, steps, episodes, seed):
    """Episodes begin in state 0, whatever `start` is."""
    return _right(R, P, policy, 0, steps, episodes, seed)


@mistake(Fault.SLIP)
def records_the_next_state(R, P, policy, start, steps, episodes, seed):
    """Each step records the next state. It should record the state where the action is taken."""
    states, actions, rewards = _right(R, P, policy, start, steps + 1, episodes, seed)
    return states[:, 1:], actions[:, :-1], rewards[:, :-1]


@mistake(Fault.SLIP)
def next_state_reward(R, P, policy, start, steps, episodes, seed):
    """The reward is taken from the next state. R[s, a] belongs to the state that you act in."""
    states, actions, _ = _right(R, P, policy, start, steps + 1, episodes, seed)
    return states[:, :-1], actions[:, :-1], R[states[:, 1:], actions[:, :-1]]


@mistake(Fault.SLIP)
def no_reset(R, P, policy, start, steps, episodes, seed):
    """An episode begins where the one before it ended. Each should begin at `start`."""
    parts = _right(R, P, policy, start, steps * episodes, 1, seed)
    return [part.reshape(episodes, steps) for part in parts]


@mistake(Fault.PACKAGING)
def swapped_axes(R, P, policy, start, steps, episodes, seed):
    """The arrays have a row for each step. They should have one for each episode."""
    return [part.T for part in _right(R, P, policy, start, steps, episodes, seed)]


def actions_misdrawn(R, P, policy, start, steps, episodes, seed):
    return _right(R, P, _likeliest(policy), start, steps, episodes, seed)


def actions_misdrawn__evenly(R, P, policy, start, steps, episodes, seed):
    return _right(R, P, _even(policy), start, steps, episodes, seed)


def moves_misdrawn(R, P, policy, start, steps, episodes, seed):
    return _right(R, _likeliest(P), policy, start, steps, episodes, seed)


def moves_misdrawn__evenly(R, P, policy, start, steps, episodes, seed):
    return _right(R, _even(P), policy, start, steps, episodes, seed)


def chance_mishandled(R, P, policy, start, steps, episodes, seed):
    return [part.repeat(episodes, axis=0) for part in _right(R, P, policy, start, steps, 1, seed)]


@mistake(Fault.EQUATION)
def never_moves(R, P, policy, start, steps, episodes, seed):
    """The agent never leaves its first state. Go on from the next state that you draw."""
    return _right(R, np.eye(len(R)) + 0 * P, policy, start, steps, episodes, seed)


@mistake(Fault.EQUATION)
def transitions_ignore_action(R, P, policy, start, steps, episodes, seed):
    """The next state doesn't depend on the action that was drawn. Draw it from P[a, s]."""
    return _right(R, P[:1] + 0 * P, policy, start, steps, episodes, seed)


@mistake(Fault.SLIP)
def first_states_policy(R, P, policy, start, steps, episodes, seed):
    """Every action is chosen as in the first state. Use the policy's row for the current state."""
    return _right(R, P, policy[start] + 0 * policy, start, steps, episodes, seed)


@mistake(Fault.SLIP)
def integer_rewards(*arguments):
    """The rewards are kept in an array of integers, which drops their fractions."""
    states, actions, rewards = _right(*arguments)
    return states, actions, rewards.astype(int)


@mistake(Fault.PACKAGING)
def last_state_recorded(R, P, policy, start, steps, episodes, seed):
    """`states` has one step too many. Leave out the state after the last action."""
    states, actions, rewards = _right(R, P, policy, start, steps + 1, episodes, seed)
    return states, actions[:, :-1], rewards[:, :-1]


def wrong_order(*arguments):
    states, actions, rewards = _right(*arguments)
    return states, rewards, actions
