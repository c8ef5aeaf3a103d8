"""Wrong versions of iterate_process. Each docstring is the student's hint."""

import numpy as np

from solutions.planning import iterate_process as _right


def _iterate(sweep, V, done):
    sweeps = 0
    while True:
        V, old, sweeps = sweep(V), V, sweeps + 1
        if done(V - old, sweeps):
            return V, sweeps


def _stopping(R_pi, P_pi, gamma, done):
    return _iterate(lambda V: R_pi + gamma * P_pi @ V, 0 * R_pi, done)


def in_place_sweep(R_pi, P_pi, gamma, tol):
    """V is overwritten during the sweep, so later states read new values."""

    def sweep(V):
        V = V.copy()
        for s in range(len(V)):
            V[s] = R_pi[s] + gamma * P_pi[s] @ V
        return V

    return _iterate(sweep, 0 * R_pi, lambda change, _: np.abs(change).max() <= tol)


def transposed_transitions(R_pi, P_pi, gamma, tol):
    """The transitions are read backwards. In P_pi[s, t], s is the current state."""
    return _right(R_pi, P_pi.T, gamma, tol)


def signed_change(R_pi, P_pi, gamma, tol):
    """The stopping condition misses values that fall. Take each change's absolute value."""
    return _stopping(R_pi, P_pi, gamma, lambda change, _: change.max() <= tol)


def wrong_norm(R_pi, P_pi, gamma, tol):
    """The stopping condition combines the states' changes. It should look only at the largest."""
    return _stopping(R_pi, P_pi, gamma, lambda change, _: np.abs(change).sum() <= tol)


def wrong_norm__euclidean(R_pi, P_pi, gamma, tol):
    return _stopping(R_pi, P_pi, gamma, lambda change, _: np.linalg.norm(change) <= tol)


def capped_sweeps(R_pi, P_pi, gamma, tol):
    """It gives up after a fixed number of sweeps. Only tol should stop it."""
    return _stopping(R_pi, P_pi, gamma, lambda change, k: np.abs(change).max() <= tol or k == 100)


def earlier_values_returned(R_pi, P_pi, gamma, tol):
    """The values are those from before the last sweep. Keep the new ones before you stop."""
    _, sweeps = _right(R_pi, P_pi, gamma, tol)
    V = 0 * R_pi
    for _ in range(sweeps - 1):
        V = R_pi + gamma * P_pi @ V
    return V, sweeps


def miscounted(R_pi, P_pi, gamma, tol):
    V, sweeps = _right(R_pi, P_pi, gamma, tol)
    return V, sweeps - 1


def changed_argument(R_pi, P_pi, gamma, tol):
    P_pi *= gamma
    return _right(R_pi, P_pi, 1, tol)
