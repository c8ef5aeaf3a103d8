import numpy as np


def choose(R, P, gamma, V, s):
    top, action = -9999, 0
    for a in range(len(P)):
        value = R[s][a] + gamma * np.dot(P[a][s], V)
        if value > top:
            top, action = value, a
    return top, action


def policy_evaluation(R, P, gamma, policy):
    n = len(R)
    if policy.ndim == 1:
        r, T = R[range(n), policy], P[policy, range(n)]
    else:
        r, T = np.sum(R * policy, axis=1), np.einsum("sa,ast->st", policy, P)
    return np.linalg.inv(np.eye(n) - gamma * T).dot(r)


def stopping_threshold(epsilon, gamma):
    if not (epsilon > 0 and 0 <= gamma < 1):
        raise ValueError()
    if gamma == 0:
        return float("inf")
    return epsilon / gamma * (1 - gamma)


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V = np.zeros(len(R))
    residuals = []
    while max_sweeps is None or len(residuals) < max_sweeps:
        values, actions = zip(*[choose(R, P, gamma, V, s) for s in range(len(R))])
        residuals.append(np.abs(V - values).max())
        V = np.array(values, dtype=float)
        if residuals[-1] <= tol:
            break
    return V, list(actions), residuals


def policy_iteration(R, P, gamma, policy=None):
    pi = [0] * len(R) if policy is None else policy.tolist()
    history = []
    while pi not in history:
        history.append(pi)
        V = policy_evaluation(R, P, gamma, np.array(pi))
        pi = [choose(R, P, gamma, V, s)[1] for s in range(len(R))]
    return V, history[-1], history
