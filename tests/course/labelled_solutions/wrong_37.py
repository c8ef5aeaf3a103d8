import math
import numpy as np


def _q_values(R, P, gamma, V):
    return [
        [r + gamma * float(np.dot(P[a, s], V)) for a, r in enumerate(row)]
        for s, row in enumerate(R)
    ]


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    table = np.take(np.eye(A), policy, axis=0) if policy.ndim == 1 else policy
    kernel = np.einsum("sa,ast->st", table, P)
    return tuple(np.linalg.solve(np.eye(S) - gamma * kernel, (table * R).sum(1)))


def stopping_threshold(epsilon, gamma):
    if epsilon < 0:
        raise ValueError("invalid epsilon")
    if not 0 <= gamma < 1:
        raise ValueError("invalid gamma")
    if gamma == 0:
        return math.inf
    return epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, residuals = (0.0,) * len(R), []
    while True:
        Q = _q_values(R, P, gamma, V)
        V, before = tuple(max(q) for q in Q), V
        residuals.append(max(math.fabs(x - y) for x, y in zip(V, before)))
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, tuple(q.index(max(q)) for q in Q), residuals


def policy_iteration(R, P, gamma, policy=None):
    pi = (0,) * len(R) if policy is None else tuple(policy)
    history = []
    while pi not in history:
        history.append(pi)
        V = policy_evaluation(R, P, gamma, np.array(pi))
        pi = tuple(q.index(max(q)) for q in _q_values(R, P, gamma, V))
    return V, history[-1], history
