"""Wrong versions of q_values. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake, mistakes_in
from solutions.mistakes import _backups
from solutions.mistakes._backups import right as _right


@mistake(backup=mistakes_in(_backups))
def in_look_ahead(R, P, gamma, V, *, backup):
    return backup(R, P, gamma, V) + 0 * R


@mistake(Fault.PACKAGING)
def transposed_result(R, P, gamma, V):
    """The result has a row for each action. It should have one for each state, as R does."""
    return _right(R, P, gamma, V).T


@mistake(Fault.EQUATION)
def swapped_axes(R, P, gamma, V):
    """States and actions are mixed up. R is (S, A) and P is (A, S, S), so P @ V is (A, S), and it
    takes a transpose, not a reshape, to line it up with R."""
    return R + gamma * (P @ V).reshape(R.shape)


def swapped_axes__untransposed(R, P, gamma, V):
    return R + gamma * P @ V


def swapped_axes__indexed(R, P, gamma, V):
    return R + gamma * P[np.arange(len(R))][:, np.arange(R.shape[1])] @ V


@mistake(Fault.EQUATION)
def sum_not_reset(R, P, gamma, V):
    """The sum over next states carries over from one action to the next. Reset it for each."""
    return R + gamma * (P @ V).cumsum(axis=0).T


@mistake(Fault.EQUATION)
def reward_left_out(R, P, gamma, V):
    """The action's own reward is left out."""
    return _right(0 * R, P, gamma, V)


@mistake(Fault.SLIP)
def integer_values(R, P, gamma, V):
    """The values are kept in an array of integers, which drops their fractions."""
    return np.trunc(_right(R, P, gamma, V))


def changed_argument(R, P, gamma, V):
    R += gamma * (P @ V).T
    return R
