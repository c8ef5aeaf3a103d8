import numpy as np


def normalise(policy):
    policy = np.array(policy)
    if policy.ndim == 2:
        policy = policy.argmax(axis=1)
    return policy.astype(int)


def policy_evaluation(R, P, gamma, policy):
    actions = normalise(policy)
    n = len(actions)
    A = np.zeros((n, n))
    b = np.zeros(n)
    for s in range(n):
        b[s] = R[s, actions[s]]
        for t in range(n):
            A[s, t] = (s == t) - gamma * P[actions[s], s, t]
    return np.linalg.solve(A, b)


def stopping_threshold(epsilon, gamma):
    if not (epsilon > 0 and 0 <= gamma < 1):
        raise ValueError("No threshold for these arguments.")
    if gamma == 0:
        return float("inf")
    return (1 - gamma) * (epsilon / gamma)


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    n = len(R)
    V, residuals = np.zeros(n), []
    while True:
        Q = np.vstack([R[s] + gamma * P[:, s] @ V for s in range(n)])
        changes = [abs(Q[s].max() - V[s]) for s in range(n)]
        residuals.append(max(changes))
        V = Q.max(axis=1)
        if max(changes) <= tol or len(residuals) == max_sweeps:
            return V, Q.argmax(axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    n = len(R)
    actions = np.zeros(n, dtype=int) if policy is None else np.array(policy)
    history = []
    while True:
        history.append(actions)
        V = policy_evaluation(R, P, gamma, actions)
        actions = np.vstack([R[s] + gamma * P[:, s] @ V for s in range(n)]).argmax(axis=1)
        if np.sum(actions != history[-1]) == 0:
            return V, actions, history
