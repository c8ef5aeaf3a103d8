"""Wrong versions of advantages. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.mistakes._usual import usual_backups
from solutions.planning import advantages as _right
from solutions.planning import q_values


@mistake(Fault.EQUATION)
def measured_from_the_best(R, P, gamma, V):
    """Each action is compared with the best action, so no advantage is positive. Compare it with
    the policy's value."""
    Q = q_values(R, P, gamma, V)
    return Q - Q.max(axis=1, keepdims=True)


@mistake(Fault.EQUATION)
def measured_from_the_mean(R, P, gamma, V):
    """Each action is compared with the average action. Compare it with the policy's value."""
    Q = q_values(R, P, gamma, V)
    return Q - Q.mean(axis=1, keepdims=True)


@mistake(Fault.SLIP)
def broadcast_over_actions(R, P, gamma, V):
    """V is lined up with the actions, where it should be lined up with the states. NumPy matches
    the last axes first."""
    return q_values(R, P, gamma, V) - V


@mistake(Fault.SLIP)
def losses_clipped(R, P, gamma, V):
    """Losses are cut off at 0. An action that is worse than the policy has a negative advantage."""
    return np.maximum(_right(R, P, gamma, V), 0)


@mistake(Fault.SLIP)
def sign_flipped(R, P, gamma, V):
    return -_right(R, P, gamma, V)


def changed_argument(R, P, gamma, V):
    R += gamma * (P @ V).T - V[:, None]
    return R


@mistake(backup=usual_backups())
def in_look_ahead(R, P, gamma, V, *, backup):
    return backup(R, P, gamma, V) + 0 * R - V[:, None]


@mistake(Fault.EQUATION)
def value_not_subtracted(R, P, gamma, V):
    """These are the Q-values. An advantage is how much each exceeds the state's value."""
    return q_values(R, P, gamma, V)


@mistake(Fault.EQUATION)
def discounted_baseline(R, P, gamma, V):
    """The state's own value is discounted before it is subtracted. Subtract V[s] as it is."""
    return q_values(R, P, gamma, V) - gamma * V[:, None]


@mistake(Fault.SLIP)
def sign_dropped(R, P, gamma, V):
    """Losses come out positive. Keep the sign."""
    return abs(_right(R, P, gamma, V))


@mistake(Fault.PACKAGING)
def transposed_result(R, P, gamma, V):
    """The result has a row for each action. It should have one for each state, as R does."""
    return _right(R, P, gamma, V).T
