import numpy as np


def policy_evaluation(R, P, gamma, policy):
    nS, nA = R.shape
    pi = np.zeros((nS, nA))
    for s in range(nS):
        if policy.ndim == 1:
            pi[s, policy[s]] = 1
        else:
            pi[s] = policy[s]
    return np.linalg.solve(np.eye(nS) - gamma * np.einsum("ij,jik->ik", pi, P), np.sum(pi * R, 1))


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma >= 1 or gamma < 0:
        raise ValueError("bad epsilon/gamma")
    elif gamma == 0:
        return float("inf")
    return epsilon * (1.0 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    nS, nA = R.shape
    V = np.zeros(nS)
    Q = np.zeros((nS, nA))
    residuals = []
    while True:
        for s in range(nS):
            for a in range(nA):
                future = 0
                for s_next in range(nS):
                    if P[a, s, s_next] > 0:
                        future = P[a, s, s_next] * V[s_next]
                Q[s, a] = R[s, a] + gamma * future
        delta = np.abs(Q.max(1) - V).max()
        V = Q.max(1)
        residuals.append(delta)
        if delta <= tol or len(residuals) == max_sweeps:
            return V, Q.argmax(1), residuals


def policy_iteration(R, P, gamma, policy=None):
    nS, nA = R.shape
    pi = np.zeros(nS, dtype=int) if policy is None else policy.copy()
    history = []
    stable = False
    while not stable:
        V = policy_evaluation(R, P, gamma, pi)
        history.append(pi.copy())
        stable = True
        for s in range(nS):
            a = np.argmax(R[s] + gamma * P[:, s] @ V)
            stable = stable and a == pi[s]
            pi[s] = a
    return V, pi, history
