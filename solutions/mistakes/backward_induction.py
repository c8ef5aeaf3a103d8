"""Wrong versions of backward_induction. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.mistakes import _backups
from solutions.mistakes._usual import usual_backups
from solutions.planning import backward_induction as _right


@mistake(backup=usual_backups())
def in_each_step(R, P, gamma, horizon, *, backup):
    V, policies = [np.zeros(len(R))], []
    for _ in range(horizon):
        Q = backup(R, P, gamma, V[-1]) + 0 * R
        V.append(Q.max(axis=1))
        policies.append(Q.argmax(axis=1))
    return V, policies


@mistake(Fault.PACKAGING)
def indexed_by_time(R, P, gamma, horizon):
    """The rows run in the order of time. They should be indexed by the steps left, fewest first."""
    V, policies = _right(R, P, gamma, horizon)
    return V[::-1], policies[::-1]


def indexed_by_time__policies(R, P, gamma, horizon):
    V, policies = _right(R, P, gamma, horizon)
    return V, policies[::-1]


@mistake(Fault.PACKAGING)
def no_row_for_zero_steps(R, P, gamma, horizon):
    """V lacks its first row, for no steps left."""
    V, policies = _right(R, P, gamma, horizon)
    return V[1:], policies


@mistake(Fault.SLIP)
def one_policy_throughout(R, P, gamma, horizon):
    """Every row holds the last policy. The best action can change with the steps left, so keep a
    separate copy of each row."""
    V, policies = _right(R, P, gamma, horizon)
    return V, [policies[-1]] * horizon


@mistake(Fault.SLIP)
def looks_one_step_too_far(R, P, gamma, horizon):
    """Each policy is for one more step than it should be. With k steps left, an action is followed
    by only k - 1."""
    V, policies = _right(R, P, gamma, horizon + 1)
    return V[:-1], policies[1:]


@mistake(Fault.EDGE)
def stops_when_settled(R, P, gamma, horizon):
    """It stops when the values stop changing. There should be a row for every number of steps."""
    V, policies = _right(R, P, gamma, horizon)
    rows = min(horizon, 1 + (np.abs(np.diff(V, axis=0)).max(axis=1) > 1e-9).sum())
    return V[: rows + 1], policies[:rows]


def changed_argument(R, P, gamma, horizon):
    P *= gamma
    return _right(R, P, 1, horizon)


@mistake(Fault.SLIP, floor=[0, -1])
def maximum_has_floor(*arguments, floor):
    """The search for the best value starts too high, for example at 0, so lower values are lost.
    Start from the first action's value, or from minus infinity."""
    return in_each_step(*arguments, backup=lambda *step: _backups.right(*step).clip(floor))


@mistake(Fault.SLIP)
def in_place_sweep(R, P, gamma, horizon):
    """A row reads values that it has just written. Row k should read only row k - 1."""

    def backup(R, P, gamma, V):
        V, Q = V.copy(), 0 * R
        for s in range(len(R)):
            Q[s] = R[s] + gamma * P[:, s] @ V
            V[s] = Q[s].max()
        return Q

    return in_each_step(R, P, gamma, horizon, backup=backup)


@mistake(Fault.EQUATION)
def reads_its_own_row(R, P, gamma, horizon):
    """Row k looks ahead on row k, which isn't filled in yet. It should read row k - 1."""
    V, policies = in_place_sweep(R, P, gamma, 1)
    return [V[0], *V[1:] * horizon], policies * horizon


@mistake(Fault.SLIP)
def discount_compounded(R, P, gamma, horizon):
    """The discount is raised to a power. Each backup multiplies by gamma once, and that compounds
    by itself."""
    powers = iter(gamma ** np.arange(1, horizon + 1))
    return in_each_step(
        R, P, gamma, horizon, backup=lambda R, P, _, V: _backups.right(R, P, next(powers), V)
    )


@mistake(Fault.SLIP)
def last_step_left_out(R, P, gamma, horizon):
    """The loop ends one step early, so the last row is missing or never filled in."""
    V, policies = _right(R, P, gamma, horizon)
    V[-1], policies[-1] = 0, 0
    return V, policies


def last_step_left_out__missing(R, P, gamma, horizon):
    V, policies = _right(R, P, gamma, horizon)
    return V[:-1], policies[:-1]


@mistake(Fault.SLIP)
def rows_aliased(R, P, gamma, horizon):
    """Every row of V is the same array, which later steps overwrite. Keep a copy of each."""
    V, policies = _right(R, P, gamma, horizon)
    return [V[-1]] * len(V), policies


@mistake(Fault.PACKAGING)
def policy_for_zero_steps(R, P, gamma, horizon):
    """There is a policy for no steps left. The first row should be for one step left."""
    V, policies = _right(R, P, gamma, horizon)
    return V, [0 * policies[0], *policies]


@mistake(Fault.MISSING)
def last_rows_only(R, P, gamma, horizon):
    """Only the last row is returned. There should be one for every number of steps left."""
    V, policies = _right(R, P, gamma, horizon)
    return V[-1], policies[-1]


def last_rows_only__policy(R, P, gamma, horizon):
    V, policies = _right(R, P, gamma, horizon)
    return V, policies[-1]


@mistake(Fault.SLIP)
def integer_values(*arguments):
    """The values are kept in an array of integers, which drops their fractions."""
    return in_each_step(*arguments, backup=lambda *step: np.trunc(_backups.right(*step)))


def wrong_order(*arguments):
    return _right(*arguments)[::-1]
