"""Wrong versions of greedy_improvement. Each docstring is the student's hint."""

import numpy as np

from solutions.planning import greedy_improvement as _right
from solutions.planning import policy_evaluation, policy_iteration, q_values


def _q(R, P, gamma, policy):
    return q_values(R, P, gamma, policy_evaluation(R, P, gamma, policy))


def greedy_for_rewards(R, P, gamma, policy):
    """It picks the largest immediate reward. The next state's value counts too."""
    return R.argmax(axis=1)


def reward_left_out(R, P, gamma, policy):
    """It picks the action with the best next state, and leaves out that action's own reward."""
    return (_q(R, P, gamma, policy) - R).argmax(axis=1)


def improves_to_the_end(R, P, gamma, policy):
    """It goes on to the optimal policy. Make one improvement only."""
    return policy_iteration(R, P, gamma, policy)[1]


def worst_action(R, P, gamma, policy):
    """It picks the action with the smallest Q-value."""
    return _q(R, P, gamma, policy).argmin(axis=1)


def one_state_only(R, P, gamma, policy):
    """It stops at the first state that can improve. Every state should become greedy."""
    greedy, new = _right(R, P, gamma, policy), policy.copy()
    first = (greedy != policy).argmax()
    new[first] = greedy[first]
    return new


def best_starts_at_zero(R, P, gamma, policy):
    """It goes wrong where every Q-value is negative. Look for a maximum that starts at 0."""
    return np.maximum(_q(R, P, gamma, policy), 0).argmax(axis=1)


def changed_argument(R, P, gamma, policy):
    policy[:] = _right(R, P, gamma, policy)
    return policy


def evaluation_cut_short(R, P, gamma, policy):
    states = np.arange(len(R))
    V = policy_evaluation(R, P, gamma, policy)
    after_1000_sweeps = V - np.linalg.matrix_power(gamma * P[policy, states], 1000) @ V
    return q_values(R, P, gamma, after_1000_sweeps).argmax(axis=1)
