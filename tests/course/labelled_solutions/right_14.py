import sys
import numpy as np


def _as_matrix(policy, n_actions):
    policy = np.array(policy)
    if policy.ndim == 2:
        return policy.astype(float)
    return np.identity(n_actions)[policy]


def _solve(R, P, gamma, weights):
    S, A = R.shape
    flow = np.zeros((S, S))
    for a in range(A):
        flow += np.diag(weights[:, a]) @ P[a]
    return np.linalg.solve(np.eye(S) - gamma * flow, np.diag(weights @ R.T))


def _q_values(R, P, gamma, V):
    return np.column_stack([R[:, a] + gamma * P[a] @ V for a in range(R.shape[1])])


def policy_evaluation(R, P, gamma, policy):
    return _solve(R, P, gamma, _as_matrix(policy, R.shape[1]))


def stopping_threshold(epsilon, gamma):
    for ok, message in (
        (epsilon > 0, "epsilon <= 0"),
        (gamma >= 0, "gamma < 0"),
        (gamma < 1, "gamma >= 1"),
    ):
        if not ok:
            raise ValueError(message)
    return np.inf if gamma == 0 else epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None, callback=None):
    V = np.zeros(R.shape[0])
    scratch = np.empty_like(V)
    residuals = []
    for _ in range(sys.maxsize if max_sweeps is None else max_sweeps):
        np.max(_q_values(R, P, gamma, V), axis=1, out=scratch)
        residuals.append(np.abs(scratch - V).max())
        V, scratch = scratch, V
        if callback:
            callback(V)
        if residuals[-1] <= tol:
            break
    return V, np.argmax(_q_values(R, P, gamma, V), axis=1), np.asarray(residuals)


def policy_iteration(R, P, gamma, policy=None):
    S, A = R.shape
    policy = np.zeros(S, dtype=int) if policy is None else policy.copy()
    history = []
    while True:
        V = _solve(R, P, gamma, _as_matrix(policy, A))
        history.append(policy)
        Q = _q_values(R, P, gamma, V)
        keep = np.isclose(Q[np.arange(S), policy], Q.max(axis=1), rtol=0, atol=2e-10)
        if keep.all():
            return V, policy, history
        policy = np.where(keep, policy, Q.argmax(axis=1))
