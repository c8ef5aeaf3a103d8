import numpy as np


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    M = np.eye(S)
    b = np.zeros(S)
    for s in range(S):
        for a in range(A):
            if policy.ndim == 1:
                w = 1.0 if policy[s] == a else 0.0
            else:
                w = policy[s, a]
            b[s] += w * R[s, a]
            for t in range(S):
                M[s, t] -= gamma * w * P[a, s, t]
    return np.linalg.solve(M, b)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0:
        raise ValueError("epsilon must be positive")
    if gamma < 0 or gamma >= 1:
        raise ValueError("gamma must be in [0, 1)")
    if gamma == 0:
        return float("inf")
    return epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    V = np.zeros(S)
    policy = np.zeros(S, dtype=int)
    residuals = []
    while True:
        new_V = np.zeros(S)
        for s in range(S):
            best = -float("inf")
            for a in range(A):
                q = R[s, a]
                for t in range(S):
                    q += gamma * P[a, s, t] * V[t]
                if q > best:
                    best = q
                    policy[s] = a
            new_V[s] = best
        residuals.append(np.max(np.abs(new_V - V)))
        V = new_V
        if residuals[-1] <= tol:
            break
        if max_sweeps is not None and len(residuals) >= max_sweeps:
            break
    return V, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    S, A = R.shape
    if policy is None:
        policy = np.zeros(S, dtype=int)
    history = []
    while True:
        history.append(policy.copy())
        V = policy_evaluation(R, P, gamma, policy)
        new_policy = np.zeros(S, dtype=int)
        for s in range(S):
            new_policy[s] = np.argmax([R[s, a] + gamma * np.dot(P[a, s], V) for a in range(A)])
        if np.array_equal(new_policy, policy):
            return V, new_policy, history
        policy = new_policy
