"""Wrong versions of backward_induction. Each docstring is the student's hint."""

from functools import partial

import numpy as np

from autograder.authoring import mistake, mistakes_in
from solutions.mistakes import _backups
from solutions.planning import backward_induction as _right

_USUAL = ["missing_discount", "discounted_reward", "transposed_transitions", "likeliest_successor"]


@mistake(backup=mistakes_in(_backups, *_USUAL))
def in_each_step(R, P, gamma, horizon, *, backup):
    V, policies = [np.zeros(len(R))], []
    for _ in range(horizon):
        Q = backup(R, P, gamma, V[-1])
        V.append(Q.max(axis=1))
        policies.append(Q.argmax(axis=1))
    return V, policies


def indexed_by_time(R, P, gamma, horizon):
    """The rows run in the order of time. They should be indexed by the steps left, fewest first."""
    V, policies = _right(R, P, gamma, horizon)
    return V[::-1], policies[::-1]


def indexed_by_time__policies(R, P, gamma, horizon):
    V, policies = _right(R, P, gamma, horizon)
    return V, policies[::-1]


def no_row_for_zero_steps(R, P, gamma, horizon):
    """V lacks its first row, for no steps left."""
    V, policies = _right(R, P, gamma, horizon)
    return V[1:], policies


def one_policy_throughout(R, P, gamma, horizon):
    """Every row holds the last policy. The best action can change with the steps left, so keep a
    separate copy of each row."""
    V, policies = _right(R, P, gamma, horizon)
    return V, [policies[-1]] * horizon


def looks_one_step_too_far(R, P, gamma, horizon):
    """Each policy is for one more step than it should be. With k steps left, an action is followed
    by only k - 1."""
    V, policies = _right(R, P, gamma, horizon + 1)
    return V[:-1], policies[1:]


def stops_when_settled(R, P, gamma, horizon):
    """It stops when the values stop changing. There should be a row for every number of steps."""
    V, policies = _right(R, P, gamma, horizon)
    rows = min(horizon, 1 + (np.abs(np.diff(V, axis=0)).max(axis=1) > 1e-9).sum())
    return V[: rows + 1], policies[:rows]


def never_negative(R, P, gamma, horizon):
    floored = partial(in_each_step, backup=lambda *step: np.maximum(_backups.right(*step), 0))
    return floored(R, P, gamma, horizon)


def changed_argument(R, P, gamma, horizon):
    P *= gamma
    return _right(R, P, 1, horizon)
