import numpy as np


def greedy(R, P, gamma, V):
    return (R + gamma * np.einsum("abc,c->ba", P, V)).argmax(axis=1)


def policy_evaluation(R, P, gamma, policy):
    policy = np.asarray(policy)
    if policy.ndim == 1:
        policy = (np.arange(R.shape[1]) == policy.reshape(-1, 1)).astype(float)
    A = np.eye(len(R)) - gamma * np.einsum("ba,abc->bc", policy, P)
    return np.linalg.solve(A, np.einsum("ba,ba->b", policy, R))


def stopping_threshold(epsilon, gamma):
    if not (epsilon > 0 and 0 <= gamma < 1):
        raise ValueError("invalid epsilon or gamma")
    return float("inf") if gamma == 0 else epsilon / gamma - epsilon


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, residuals = np.zeros(len(R)), []
    while True:
        nxt = (R + gamma * np.einsum("abc,c->ba", P, V)).max(axis=1)
        residuals.append(float(max(abs(nxt - V))))
        V = nxt
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, greedy(R, P, gamma, V), residuals


def policy_iteration(R, P, gamma, policy=None):
    policy = np.zeros(len(R), int) if policy is None else policy.copy()
    history = [policy]
    V = policy_evaluation(R, P, gamma, policy)
    candidate = greedy(R, P, gamma, V)
    while (candidate != policy).any():
        policy = candidate
        history.append(policy)
        V_next = policy_evaluation(R, P, gamma, policy)
        candidate = greedy(R, P, gamma, V_next)
        if (candidate == policy).all():
            break
        V = V_next
    return V, policy, history
