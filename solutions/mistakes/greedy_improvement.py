"""Wrong versions of greedy_improvement. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake, mistakes_in
from solutions.mistakes import _backups
from solutions.planning import greedy_improvement as _right
from solutions.planning import policy_evaluation, policy_iteration, q_values


def _q(R, P, gamma, policy):
    return q_values(R, P, gamma, policy_evaluation(R, P, gamma, policy))


@mistake(Fault.EQUATION)
def greedy_for_rewards(R, P, gamma, policy):
    """It picks the largest immediate reward. The next state's value counts too."""
    return R.argmax(axis=1)


@mistake(Fault.EQUATION)
def reward_left_out(R, P, gamma, policy):
    """It picks the action with the best next state, and leaves out that action's own reward."""
    return (_q(R, P, gamma, policy) - R).argmax(axis=1)


@mistake(Fault.OTHER_ALGORITHM)
def improves_to_the_end(R, P, gamma, policy):
    """It goes on to the optimal policy. Make one improvement only."""
    return policy_iteration(R, P, gamma, policy)[1]


@mistake(Fault.EQUATION)
def worst_action(R, P, gamma, policy):
    """It picks the action with the smallest Q-value."""
    return _q(R, P, gamma, policy).argmin(axis=1)


@mistake(Fault.SLIP)
def one_state_only(R, P, gamma, policy):
    """It stops at the first state that can improve. Every state should become greedy."""
    greedy, new = _right(R, P, gamma, policy), policy.copy()
    first = (greedy != policy).argmax()
    new[first] = greedy[first]
    return new


@mistake(Fault.SLIP)
def best_starts_at_zero(R, P, gamma, policy):
    """It goes wrong where every Q-value is negative. Look for a maximum that starts at 0."""
    return np.maximum(_q(R, P, gamma, policy), 0).argmax(axis=1)


def changed_argument(R, P, gamma, policy):
    policy[:] = _right(R, P, gamma, policy)
    return policy


def _after(R, P, gamma, policy, sweeps):
    V = policy_evaluation(R, P, gamma, policy)
    return V - np.linalg.matrix_power(gamma * P[policy, np.arange(len(R))], sweeps) @ V


@mistake(sweeps=[100, 2000])
def evaluation_cut_short(R, P, gamma, policy, *, sweeps):
    return q_values(R, P, gamma, _after(R, P, gamma, policy, sweeps)).argmax(axis=1)


@mistake(Fault.EQUATION)
def single_sweep(R, P, gamma, policy):
    """The policy's value is taken to be its first reward, as after one sweep. Evaluate it fully."""
    return q_values(R, P, gamma, _after(R, P, gamma, policy, 1)).argmax(axis=1)


@mistake(Fault.SLIP)
def fixed_discount(R, P, gamma, policy):
    """A fixed discount is used in place of gamma. Pass gamma to every helper, so that none uses a
    default value."""
    return _right(R, P, 0.9, policy)


def fixed_discount__in_evaluation(R, P, gamma, policy):
    return q_values(R, P, gamma, policy_evaluation(R, P, 0.9, policy)).argmax(axis=1)


_LOOK_AHEADS = [
    "missing_discount",
    "transposed_transitions",
    "likeliest_successor",
    "unweighted_successors",
]


@mistake(backup=mistakes_in(_backups, *_LOOK_AHEADS))
def in_look_ahead(R, P, gamma, policy, *, backup):
    return backup(R, P, gamma, policy_evaluation(R, P, gamma, policy)).argmax(axis=1)


def transposed_transitions__in_evaluation(R, P, gamma, policy):
    V = np.linalg.solve(
        np.eye(len(R)) - gamma * P[policy, range(len(R))].T, R[range(len(R)), policy]
    )
    return q_values(R, P, gamma, V).argmax(axis=1)


def best_starts_at_zero__keeps_action(R, P, gamma, policy):
    Q = _q(R, P, gamma, policy)
    return np.where(Q.max(axis=1) > 0, Q.argmax(axis=1), policy)


def _gains(R, P, gamma, policy):
    Q = _q(R, P, gamma, policy)
    return Q - Q[np.arange(len(R)), policy, None]


@mistake(Fault.SLIP)
def first_better_action(R, P, gamma, policy):
    """A state takes the first or last action that beats its old one, which may not be the best."""
    better = _gains(R, P, gamma, policy) > 1e-9
    return np.where(better.any(axis=1), better.argmax(axis=1), policy)


def first_better_action__last(R, P, gamma, policy):
    last = len(P) - 1
    return last - first_better_action(R[:, ::-1], P[::-1], gamma, last - policy)


@mistake(Fault.SLIP)
def small_gains_ignored(R, P, gamma, policy):
    """A better action is taken only when it is much better. A margin for rounding errors should be
    far below 0.001."""
    gains = _gains(R, P, gamma, policy)
    return np.where(gains.max(axis=1) > 0.01, gains.argmax(axis=1), policy)


@mistake(Fault.SLIP)
def evaluates_between_states(R, P, gamma, policy):
    """The policy is evaluated again after each state changes. Use the old policy's value for every
    state."""
    policy = policy.copy()
    for s in range(len(R)):
        policy[s] = _right(R, P, gamma, policy)[s]
    return policy


@mistake(Fault.MISSING)
def values_for_actions(R, P, gamma, policy):
    """These are the best Q-values. Return the index of each best action: argmax, not max."""
    return _q(R, P, gamma, policy).max(axis=1)


@mistake(Fault.SLIP)
def best_over_states(R, P, gamma, policy):
    """The argmax runs over the states. It should run over the actions, Q's second axis."""
    return _q(R, P, gamma, policy).argmax(axis=0)


def one_hot(R, P, gamma, policy):
    return np.eye(len(P))[_right(R, P, gamma, policy)]
