"""Planning with einsum."""

import itertools
import numpy as np


def _q(R, P, gamma, V):
    return R + gamma * np.einsum("ast,t->sa", P, V)


def policy_evaluation(R, P, gamma, policy):
    pi = np.asarray(policy)
    if pi.ndim == 1:
        pi = np.eye(R.shape[1])[pi.astype(int)]
    return np.linalg.solve(
        np.eye(len(R)) - gamma * np.einsum("sa,ast->st", pi, P), np.einsum("sa,sa->s", pi, R)
    )


def stopping_threshold(epsilon, gamma):
    if not (epsilon > 0 and 0 <= gamma < 1):
        raise ValueError((epsilon, gamma))
    return np.inf if gamma == 0 else np.float64(epsilon) * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, res = np.zeros(len(R)), []
    for k in itertools.count(1):
        V, old = _q(R, P, gamma, V).max(1), V
        res.append(np.linalg.norm(V - old, np.inf))
        if res[-1] <= tol or k == max_sweeps:
            return V, _q(R, P, gamma, V).argmax(1), np.array(res)


def policy_iteration(R, P, gamma, policy=None):
    hist = [np.zeros(len(R), int) if policy is None else np.array(policy, int)]
    rows = np.arange(len(R))
    while True:
        pi = hist[-1]
        V = policy_evaluation(R, P, gamma, pi)
        Q = _q(R, P, gamma, V)
        better = Q.max(1) > Q[rows, pi] + 1e-10
        if not better.any():
            return V, pi, np.stack(hist)
        hist.append(np.where(better, Q.argmax(1), pi))
