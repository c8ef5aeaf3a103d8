"""Wrong versions of forgets_start. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import forgets_start as _right


def _reaches(T):
    return np.linalg.matrix_power(T + np.eye(len(T)) > 0, len(T))


@mistake(Fault.SLIP)
def ignores_cycles(T):
    """It says yes for a chain that cycles. One stationary distribution is not enough: the
    distribution must also settle."""
    return _reaches(T).all(axis=0).any()


@mistake(Fault.EQUATION)
def tests_irreducibility(T):
    """It asks only whether every state can reach every other. Such a chain may still cycle, and a
    chain with states that it never returns to may still forget."""
    return _reaches(T).all()


@mistake(Fault.SLIP)
def needs_every_state(T):
    """It says no for a chain with states that it never returns to. Such a chain may still
    forget."""
    return _right(T) and _reaches(T).all()


@mistake(Fault.SLIP)
def needs_a_self_loop(T):
    """It says no when no state can move to itself. Cycles of different lengths, such as 2 and 3,
    also let a chain settle."""
    return _right(T) and T.diagonal().any()


@mistake(Fault.SLIP)
def any_limit_will_do(T):
    """It says yes for a chain that settles to different limits from different starts."""
    late = np.linalg.matrix_power(T, 1000)
    return np.allclose(late, late @ T)


@mistake(Fault.EDGE)
def too_few_steps(T):
    """It says no for a chain that forgets slowly. Look further ahead."""
    return np.ptp(np.linalg.matrix_power(T, 100), axis=0).max() < 1e-6


@mistake(Fault.EQUATION)
def needs_every_move(T):
    """It asks that every entry of T is positive. That is enough, but a chain with zeros may forget
    too."""
    return T.all()


@mistake(Fault.SLIP)
def one_start_only(T):
    """It follows only one starting distribution. The limit must be the same from every state."""
    late = np.linalg.matrix_power(T, 1000).mean(axis=0)
    return np.allclose(late, late @ T)
