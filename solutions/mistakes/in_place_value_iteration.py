"""Wrong versions of in_place_value_iteration. Each docstring is the student's hint."""

import numpy as np

from solutions.planning import in_place_value_iteration as _right
from solutions.planning import value_iteration


def _iterate(R, P, gamma, tol, max_sweeps, floor=-np.inf, measure=lambda d: np.abs(d).max()):
    V, residuals = np.zeros(len(R)), []
    while True:
        old = V.copy()
        for s in range(len(R)):
            V[s] = max(floor, *(R[s] + gamma * P[:, s] @ V))
        residuals.append(measure(V - old))
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, residuals


def synchronous_sweep(R, P, gamma, tol, max_sweeps):
    """Each sweep reads only the previous sweep's values. Here a state should see the new values of
    the states before it."""
    V, _, residuals = value_iteration(R, P, gamma, tol, max_sweeps)
    return V, residuals


def backward_order(R, P, gamma, tol, max_sweeps):
    """The states are swept from last to first. Begin with state 0."""
    V, residuals = _right(R[::-1], P[:, ::-1, ::-1], gamma, tol, max_sweeps)
    return V[::-1], residuals


def compared_with_itself(R, P, gamma, tol, max_sweeps):
    """The first residual is 0, so it stops at once. Copy the old values before you overwrite them.
    `old = V` doesn't make a copy."""
    return _iterate(R, P, gamma, tol, max_sweeps, measure=lambda change: 0.0)


def signed_change(R, P, gamma, tol, max_sweeps):
    """The residual misses values that fall. Take each change's absolute value."""
    return _iterate(R, P, gamma, tol, max_sweeps, measure=lambda change: max(0, *change))


def last_change_only(R, P, gamma, tol, max_sweeps):
    """The residual is the last state's change. It should be the largest of all."""
    return _iterate(R, P, gamma, tol, max_sweeps, measure=lambda change: abs(change[-1]))


def max_sweeps_ignored(R, P, gamma, tol, max_sweeps):
    """It doesn't stop at max_sweeps."""
    return _iterate(R, P, gamma, tol, None)


def tol_ignored(R, P, gamma, tol, max_sweeps):
    """It always makes max_sweeps sweeps. Stop after the first whose residual is at most tol."""
    return _iterate(R, P, gamma, -1, max_sweeps)


def never_negative(R, P, gamma, tol, max_sweeps):
    return _iterate(R, P, gamma, tol, max_sweeps, floor=0)


def changed_argument(R, P, gamma, tol, max_sweeps):
    P *= gamma
    return _right(R, P, 1, tol, max_sweeps)
