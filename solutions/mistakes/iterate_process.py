"""Wrong versions of iterate_process. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake, mistakes_in
from solutions.mistakes import _backups, _loops
from solutions.mistakes._loops import _in_place, _Loop
from solutions.mistakes._usual import usual_backups
from solutions.planning import iterate_process as _right


def _loop(R_pi, P_pi, gamma, tol, backup=_backups.right):
    R, P = R_pi[:, None], P_pi[None]
    return _Loop(lambda V: backup(R, P, gamma, V)[:, 0], 0 * R_pi, gamma, tol)


@mistake(run=mistakes_in(_loops))
def in_loop(*arguments, run):
    V, residuals = run(_loop(*arguments))
    return V, len(residuals)


@mistake(backup=usual_backups("missing_discount"))
def in_sweep(*arguments, backup):
    return _loop(*arguments, backup).count()


@mistake(Fault.SLIP)
def wrong_start(R_pi, P_pi, gamma, tol):
    """The sweeps start from the rewards. They should start from zeros."""
    return _loop(R_pi, P_pi, gamma, tol)._replace(start=R_pi).count()


@mistake(Fault.SLIP)
def in_place_sweep(R_pi, P_pi, gamma, tol):
    """V is overwritten during the sweep, so later states read new values."""
    return (
        _loop(R_pi, P_pi, gamma, tol)
        ._replace(sweep=_in_place(R_pi[:, None], P_pi[None], gamma))
        .count()
    )


@mistake(Fault.SLIP)
def aliased_values(R_pi, P_pi, gamma, tol):
    """The old and the new values are one array, so it sees no change and stops at once. Assignment
    gives an array a second name, not a copy."""
    return _in_place(R_pi[:, None], P_pi[None], gamma)(np.zeros(len(R_pi))), 1


def aliased_values__second_sweep(R_pi, P_pi, gamma, tol):
    V, sweeps = _loop(R_pi, P_pi, gamma, tol)._replace(most=1).count()
    return (
        (_in_place(R_pi[:, None], P_pi[None], gamma)(V), 2) if abs(V).max() > tol else (V, sweeps)
    )


def miscounted(R_pi, P_pi, gamma, tol):
    V, sweeps = _right(R_pi, P_pi, gamma, tol)
    return V, sweeps - 1


def miscounted__one_more(R_pi, P_pi, gamma, tol):
    V, sweeps = _right(R_pi, P_pi, gamma, tol)
    return V, sweeps + 1


def changed_argument(R_pi, P_pi, gamma, tol):
    P_pi *= gamma
    return _right(R_pi, P_pi, 1, tol)
