"""Wrong versions of stationary_distribution. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import forgets_start
from solutions.planning import stationary_distribution as _right


def _uniform(T):
    return np.full(len(T), 1 / len(T))


@mistake(Fault.EQUATION)
def right_eigenvector(T):
    """The result is always uniform, which is the eigenvector on the wrong side of T. A
    distribution multiplies T from the left."""
    return _uniform(T)


@mistake(Fault.SLIP)
def unit_length(T):
    """The squares of the entries sum to 1, as in an eigenvector. Scale it so that the entries
    themselves sum to 1."""
    return _right(T) / np.linalg.norm(_right(T))


@mistake(Fault.EQUATION)
def single_step(T):
    """This is one step from the uniform distribution. A further step would still change it."""
    return _uniform(T) @ T


def fails_on_cycles(T):
    return np.linalg.matrix_power(T, 100_000)[0]


def fails_on_cycles__uniform(T):
    return _uniform(T) @ np.linalg.matrix_power(T, 100_000)


@mistake(Fault.EDGE)
def endless_loop(T):
    """A loop never meets its stopping condition, or is far too slow to get there. If the chain
    cycles, stepping forward never settles, and a time average settles only very slowly."""
    now = np.eye(len(T))[0]
    while np.abs(now @ T - now).max() > 1e-12:
        now = now @ T
    return now


@mistake(Fault.PACKAGING)
def complex_result(T):
    """The result is a complex array. One complex eigenvalue makes every eigenvector complex, even
    one whose imaginary part is 0."""
    return _right(T) + 0j if np.linalg.eigvals(T).imag.any() else _right(T)


def changed_argument(T):
    result = _right(T)
    T -= np.eye(len(T))
    return result


@mistake(Fault.EDGE, steps=[1000, 2000])
def fixed_number_of_steps(T, *, steps):
    """It steps forward a fixed number of times, which is too few for a chain that moves slowly."""
    return _uniform(T) @ np.linalg.matrix_power((T + np.eye(len(T))) / 2, steps)


@mistake(steps=[100, 1000, 2000])
def fixed_number_of_steps__forward(T, *, steps):
    return _uniform(T) @ np.linalg.matrix_power(T, steps) if forgets_start(T) else _right(T)


def unit_length__signed(T):
    return -unit_length(T)


def imprecise(T):
    return _right(T).round(3)


def wrong_shape(T):
    return _right(T)[:, None]
