import numpy as np


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    w = np.eye(A)[policy] if policy.ndim < 2 else policy
    M = np.eye(S)
    for a in range(A):
        M = M - gamma * w[:, a].reshape(S, 1) * P[a]
    return np.linalg.solve(M, (w * R).sum(axis=1))


def stopping_threshold(epsilon, gamma):
    if gamma < 0 or gamma >= 1 or epsilon <= 0:
        raise ValueError("Invalid arguments")
    if gamma > 0:
        return epsilon * (1 - gamma) / gamma
    return float("inf")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    V, errors = [0.0] * S, []
    while True:
        Q = [[R[s, a] + gamma * np.dot(P[a, s], V) for a in range(A)] for s in range(S)]
        errors.append(max(abs(max(Q[s]) - V[s]) for s in range(S)))
        V = [max(row) for row in Q]
        if errors[-1] <= tol or len(errors) == max_sweeps:
            return V, [row.index(max(row)) for row in Q], errors


def improve(R, P, gamma, V):
    result = []
    for s in range(len(R)):
        scores = []
        for a in range(len(P)):
            nxt = np.argmax(P[a, s])
            scores.append(R[s, a] + gamma * V[nxt])
        result.append(int(np.argmax(scores)))
    return result


def policy_iteration(R, P, gamma, policy=None):
    pi = [0] * len(R) if policy is None else list(policy)
    history = []
    while True:
        history.append(pi)
        V = policy_evaluation(R, P, gamma, np.array(pi))
        better = improve(R, P, gamma, V)
        if better in history:
            return V, pi, history
        pi = better
