import numpy as np


def induced(R, P, policy):
    w = np.eye(R.shape[1])[policy] if policy.ndim == 1 else policy
    return (w * R).sum(axis=1), np.einsum("sa,ast->st", w, P)


def policy_evaluation(R, P, gamma, policy):
    r, T = induced(R, P, policy)
    M = np.eye(len(r)) - gamma * T
    for s in range(len(r)):
        if T[s, s] == 1:
            M[s, s] = 1.0
            r[s] = 0.0
    return np.linalg.solve(M, r)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError("arguments are out of range")
    if gamma == 0:
        return np.inf
    slack = 1 - gamma
    return epsilon * slack / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, trace = np.zeros(len(R)), []
    while True:
        Q = R.copy()
        Q += gamma * (P @ V).T
        V, old = Q.max(axis=1), V
        trace.append(np.abs(V - old).max())
        if trace[-1] <= tol or len(trace) == max_sweeps:
            return V, Q.argmax(axis=1), np.array(trace)


def policy_iteration(R, P, gamma, policy=None):
    pi = np.zeros(len(R), int) if policy is None else policy
    trace = []
    while pi.tolist() not in trace:
        trace.append(pi.tolist())
        V = policy_evaluation(R, P, gamma, pi)
        pi = (R + gamma * (P @ V).T).argmax(axis=1)
    return V, np.array(trace[-1]), np.array(trace)
