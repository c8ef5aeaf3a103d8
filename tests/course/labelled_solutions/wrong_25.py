import numpy as np


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    if policy.ndim == 1:
        policy = np.eye(A)[policy]
    T = np.zeros((S, S))
    for s in range(S):
        T[s] = policy[s] @ P[:, s]
    return np.linalg.solve(np.eye(S) - gamma * T, (policy * R).sum(1))


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or not 0 <= gamma < 1:
        raise ValueError("bad input")
    return epsilon * (1 - gamma) / gamma if gamma else np.inf


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    V, policy, residuals = np.zeros(S), np.zeros(S, int), []
    while True:
        V2 = np.zeros(S)
        for s in range(S):
            best, arg = 0, 0
            for a in range(A):
                q = R[s, a] + gamma * sum(P[a, s, t] * V[t] for t in range(S))
                if q > best:
                    best, arg = q, a
            V2[s], policy[s] = best, arg
        residuals.append(abs(V2 - V).max())
        V = V2
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    history = [np.zeros(len(R), int) if policy is None else policy.copy()]
    while True:
        V = policy_evaluation(R, P, gamma, history[-1])
        new = np.array([np.argmax(R[s] + gamma * P[:, s] @ V) for s in range(len(R))])
        if (new == history[-1]).all():
            return V, new, history
        history.append(new)
