import numpy as np


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    V = np.zeros(S)
    while True:
        old = V.copy()
        for s in range(S):
            delta = 0
            q = R[s] + gamma * P[:, s] @ old
            V[s] = q[policy[s]] if policy.ndim == 1 else q @ policy[s]
            delta = max(delta, abs(V[s] - old[s]))
        if delta < 1e-7 * (1 - gamma):
            return V


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError("wrong range")
    if gamma == 0:
        return float("inf")
    ratio = (1 - gamma) / gamma
    return ratio * epsilon


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    V, policy, residuals = np.zeros(S), np.zeros(S, dtype=int), []
    while True:
        old = V.copy()
        for s in range(S):
            q = R[s] + gamma * P[:, s] @ old
            policy[s] = q.argmax()
            V[s] = q.max()
        residuals.append(max(abs(V - old)))
        if residuals[-1] <= tol:
            return V, policy, residuals
        if len(residuals) == max_sweeps:
            return V, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    S, A = R.shape
    policy = np.zeros(S, dtype=int) if policy is None else policy.copy()
    history = []
    while policy.tolist() not in history:
        history.append(policy.tolist())
        V = policy_evaluation(R, P, gamma, policy)
        for s in range(S):
            policy[s] = (R[s] + gamma * P[:, s] @ V).argmax()
    return V, np.array(history[-1]), history
