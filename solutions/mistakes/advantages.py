"""Wrong versions of advantages. Each docstring is the student's hint."""

import numpy as np

from solutions.planning import advantages as _right
from solutions.planning import q_values


def measured_from_the_best(R, P, gamma, V):
    """Each action is compared with the best action, so no advantage is positive. Compare it with
    the policy's value."""
    Q = q_values(R, P, gamma, V)
    return Q - Q.max(axis=1, keepdims=True)


def measured_from_the_mean(R, P, gamma, V):
    """Each action is compared with the average action. Compare it with the policy's value."""
    Q = q_values(R, P, gamma, V)
    return Q - Q.mean(axis=1, keepdims=True)


def broadcast_over_actions(R, P, gamma, V):
    """V is lined up with the actions, where it should be lined up with the states. NumPy matches
    the last axes first."""
    return q_values(R, P, gamma, V) - V


def losses_clipped(R, P, gamma, V):
    """Losses are cut off at 0. An action that is worse than the policy has a negative advantage."""
    return np.maximum(_right(R, P, gamma, V), 0)


def sign_flipped(R, P, gamma, V):
    return -_right(R, P, gamma, V)


def changed_argument(R, P, gamma, V):
    R += gamma * (P @ V).T - V[:, None]
    return R
