"""Wrong versions of fast_value_iteration. Each docstring is the student's hint.

There are fewer than elsewhere, since the audit times each one on the wide chains.
"""

import numpy as np

from autograder.authoring import Fault, mistake, mistakes_in
from solutions.mistakes import _backups, _loops
from solutions.mistakes._loops import _Loop
from solutions.planning import fast_value_iteration as _right
from solutions.planning import in_place_value_iteration

_LOOPS = [
    "signed_change",
    "signed_change__absolute_last",
    "wrong_norm",
    "earlier_values_returned",
    "rescaled_tol",
    "relative_tolerance",
    "iteration_cap",
]
_BACKUPS = ["fixed_discount", "discounted_reward", "transposed_transitions"]


def _loop(R, P, gamma, tol, backup=_backups.right):
    return _Loop(lambda V: backup(R, P, gamma, V).max(axis=1), np.zeros(len(R)), gamma, tol)


@mistake(run=mistakes_in(_loops, *_LOOPS))
def in_loop(*arguments, run):
    V, residuals = run(_loop(*arguments))
    return V, len(residuals)


@mistake(backup=mistakes_in(_backups, *_BACKUPS))
def in_sweep(*arguments, backup):
    return _loop(*arguments, backup).count()


@mistake(Fault.EQUATION)
def endless_loop(*arguments):
    """It is too slow, or never stops. If the small worlds pass, use NumPy for the sum over next
    states. A Python loop is hundreds of times slower."""

    def backup(R, P, gamma, V):
        sums = [[sum(row[t] * V[t] for t in range(len(V))) for row in rows] for rows in P]
        return R + gamma * np.transpose(sums)

    return _loop(*arguments, backup).count()


@mistake(Fault.EQUATION)
def reshaped_not_transposed(*arguments):
    """An (A, S) array is reshaped to (S, A). That scrambles it: swapping axes is a transpose."""
    return _loop(*arguments, lambda R, P, gamma, V: R + gamma * (P @ V).reshape(R.shape)).count()


@mistake(Fault.SLIP)
def maximum_has_floor(*arguments):
    """The search for the best value starts at 0, so lower values are lost. Start from the first
    action's value, or from minus infinity."""
    return _loop(*arguments, lambda *step: _backups.right(*step).clip(0)).count()


@mistake(Fault.SLIP)
def in_place_sweep(R, P, gamma, tol):
    """V is overwritten during the sweep, so later states read new values."""
    V, residuals = in_place_value_iteration(R, P, gamma, tol, None)
    return V, len(residuals)


@mistake(Fault.SLIP, sweeps=[1, 2])
def aliased_values(R, P, gamma, tol, *, sweeps):
    """The old and the new values are one array, so it sees no change and stops at once. Assignment
    gives an array a second name, not a copy."""
    return _loop(R, P, gamma, tol)._replace(most=sweeps).count()


@mistake(off=[-1, 1])
def miscounted(*arguments, off):
    V, sweeps = _right(*arguments)
    return V, sweeps + off


def changed_argument(R, P, gamma, tol):
    P *= gamma
    return _right(R, P, 1, tol)
