"""Wrong versions of distribution_after. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import distribution_after as _right


@mistake(Fault.EQUATION)
def column_vector(T, start, steps):
    """The chain is applied backwards. A distribution is a row vector, and T[s, t] carries
    probability from s to t."""
    return _right(T.T, start, steps)


@mistake(Fault.EQUATION)
def entrywise_power(T, start, steps):
    """Each entry of T is raised to a power. On arrays, ** is not the matrix power."""
    return start @ T**steps


@mistake(Fault.SLIP)
def one_step_too_many(T, start, steps):
    """It takes one step too many. After 0 steps, the distribution is the start."""
    return _right(T, start, steps + 1)


@mistake(Fault.SLIP)
def one_step_too_few(T, start, steps):
    """It takes one step too few."""
    return _right(T, start, max(steps - 1, 0))


@mistake(Fault.EQUATION)
def never_moves_on(T, start, steps):
    """Every step begins again from the start. Each should go on from the step before."""
    return _right(T, start, min(steps, 1))


@mistake(Fault.EQUATION)
def squares_each_step(T, start, steps):
    """The matrix is multiplied by itself at each step, which doubles the number of steps each
    time."""
    for _ in range(min(steps - 1, 30)):
        T = T @ T
    return start @ T if steps else start


@mistake(Fault.MISSING)
def likeliest_start(T, start, steps):
    """Only the most likely starting state counts. The start is a whole distribution."""
    return _right(T, np.eye(len(T))[start.argmax()], steps)


def zero_steps(T, start, steps):
    return _right(T, start, max(steps, 1))


def changed_argument(T, start, steps):
    start[:] = _right(T, start, steps)
    return start


def stops_too_soon(T, start, steps):
    for _ in range(steps):
        start, before = start @ T, start
        if np.allclose(start, before):
            break
    return start


@mistake(Fault.SLIP)
def in_place_step(T, start, steps):
    """The distribution is overwritten during a step, so later states read new probabilities."""
    now = start.copy()
    for t in [*range(len(T))] * steps:
        now[t] = now @ T[:, t]
    return now


def stops_too_soon__cap(T, start, steps):
    return _right(T, start, min(steps, 2000))


def wrong_shape(T, start, steps):
    return _right(T, start, steps)[None]
