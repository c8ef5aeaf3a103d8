import numpy as np


def Q_sa(R, P, gamma, V, s, a):
    acc = 0.0
    for t in range(len(V)):
        acc += P[a, s, t] * V[t]
    return R[s, a] + gamma * acc


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    if policy.ndim == 1:
        return np.linalg.solve(np.eye(S) - gamma * P[policy, range(S)], R[range(S), policy])
    T = [[sum(policy[s] * P[:, s, t]) for t in range(S)] for s in range(S)]
    return np.linalg.solve(np.eye(S) - gamma * np.array(T), (policy * R).sum(axis=1))


def stopping_threshold(epsilon, gamma):
    if epsilon > 0 and gamma >= 0 and gamma < 1:
        if gamma == 0:
            return float("inf")
        return epsilon * (1 - gamma) / gamma
    else:
        raise ValueError("bad values")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    V = np.zeros(S)
    V_new = np.zeros(S)
    residuals = []
    while True:
        for s in range(S):
            V_new[s] = max(Q_sa(R, P, gamma, V, s, a) for a in range(A))
        residuals.append(np.max(np.abs(V_new - V)))
        V = V_new
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            break
    policy = [np.argmax([Q_sa(R, P, gamma, V, s, a) for a in range(A)]) for s in range(S)]
    return V, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    S, A = R.shape
    if policy is None:
        policy = np.zeros(S, int)
    history = []
    while True:
        V = policy_evaluation(R, P, gamma, policy)
        history.append(policy.copy())
        new = np.array(
            [np.argmax([Q_sa(R, P, gamma, V, s, a) for a in range(A)]) for s in range(S)]
        )
        if list(new) == list(policy):
            return V, new, history
        policy = new
