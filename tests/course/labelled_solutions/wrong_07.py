import numpy as np


def policy_evaluation(R, P, gamma, policy):
    A, S = P.shape[:2]
    mask = policy.T if policy.ndim == 2 else np.arange(A)[:, None] == policy
    return np.linalg.solve(np.eye(S) - gamma * (mask[:, :, None] * P).sum(0), (mask * R.T).sum(0))


def stopping_threshold(epsilon, gamma):
    if epsilon > 0 and 0 <= gamma < 1:
        return np.inf if gamma == 0 else epsilon * (1 - gamma) / gamma
    raise ValueError("arguments outside the domain")


def scores(R, P, gamma, V, s):
    return [R[s, a] + gamma * (P[a, s] @ V) for a in range(len(P))]


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S = len(R)
    V, residuals = np.zeros(S), []
    while True:
        frozen = np.copy(V)
        for s in range(S):
            V[s] = max(scores(R, P, gamma, frozen, s))
        residuals.append(np.abs(frozen - V).max())
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, [np.argmax(scores(R, P, gamma, frozen, s)) for s in range(S)], residuals


def policy_iteration(R, P, gamma, policy=None):
    S = len(R)
    policy = np.zeros(S, dtype=int) if policy is None else np.asarray(policy, dtype=int)
    history = []
    while True:
        history.append(policy.copy())
        V = policy_evaluation(R, P, gamma, policy)
        for s in range(S):
            policy[s] = np.argmax(scores(R, P, gamma, V, s))
        if np.array_equal(policy, history[-1]):
            return V, policy, history
