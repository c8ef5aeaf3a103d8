"""Wrong versions of fast_value_iteration. Each docstring is the student's hint."""

import numpy as np

from solutions.mistakes import _backups
from solutions.planning import fast_value_iteration as _right


def _iterate(sweep, S, done):
    V, sweeps = np.zeros(S), 0
    while True:
        V, old, sweeps = sweep(V), V, sweeps + 1
        if done(V - old, sweeps):
            return V, sweeps


def _stopping(R, P, gamma, done):
    return _iterate(lambda V: _backups.right(R, P, gamma, V).max(axis=1), len(R), done)


def _within(tol):
    return lambda change, sweeps: np.abs(change).max() <= tol


def endless_loop(R, P, gamma, tol):
    """It is too slow, or never stops. If the small worlds pass, use NumPy for the sum over next
    states. A Python loop is hundreds of times slower."""
    states, actions = map(range, R.shape)

    def q(s, a, V):
        return R[s, a] + gamma * sum(P[a, s, t] * V[t] for t in states)

    def sweep(V):
        return np.array([max(q(s, a, V) for a in actions) for s in states])

    return _iterate(sweep, len(R), _within(tol))


def transposed_transitions(R, P, gamma, tol):
    """The product sums over the wrong axis. In P[a, s, t], the sum runs over t."""
    return _stopping(R, P.transpose(0, 2, 1), gamma, lambda d, k: _within(tol)(d, k) or k > 2000)


def reshaped_not_transposed(R, P, gamma, tol):
    """An (A, S) array is reshaped to (S, A). That scrambles it: swapping axes is a transpose."""

    def sweep(V):
        return (R + gamma * (P @ V).reshape(R.shape)).max(axis=1)

    return _iterate(sweep, len(R), _within(tol))


def signed_change(R, P, gamma, tol):
    """The stopping condition misses values that fall. Take each change's absolute value."""
    return _stopping(R, P, gamma, lambda change, _: change.max() <= tol)


def euclidean_norm(R, P, gamma, tol):
    """The stopping condition uses the Euclidean norm. It should look only at the largest change."""
    return _stopping(R, P, gamma, lambda change, _: np.linalg.norm(change) <= tol)


def miscounted(R, P, gamma, tol):
    V, sweeps = _right(R, P, gamma, tol)
    return V, sweeps - 1


def changed_argument(R, P, gamma, tol):
    P *= gamma
    return _right(R, P, 1, tol)
