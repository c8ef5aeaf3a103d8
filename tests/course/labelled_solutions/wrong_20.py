import numpy as np


def to_probs(policy, A):
    return np.eye(A)[policy] if np.ndim(policy) == 1 else policy


def policy_evaluation(R, P, gamma, policy):
    pi = to_probs(policy, R.shape[1])
    r = np.sum(pi * R, axis=1)
    T = np.sum(pi.T[:, :, None] * P, axis=0)
    V = r
    while True:
        nxt = r + gamma * T @ V
        if np.max(np.abs(nxt - V)) < (1 - gamma) * 3e-7:
            return nxt
        V = nxt


def stopping_threshold(epsilon, gamma):
    if gamma >= 1 or gamma < 0:
        raise ValueError("gamma")
    if epsilon <= 0:
        raise ValueError("epsilon")
    return np.inf if gamma == 0 else epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, residuals, n = np.zeros(len(R)), [], 0
    while True:
        n += 1
        Q = R + gamma * np.transpose(P @ V)
        residuals.append(np.max(np.abs(np.max(Q, 1) - V)))
        V = np.max(Q, 1)
        if n == max_sweeps or residuals[-1] <= tol:
            return V, np.argmax(Q, 1), residuals


def policy_iteration(R, P, gamma, policy=None):
    pi = np.zeros(len(R), dtype=int) if policy is None else policy.copy()
    history = []
    while True:
        history.append(pi)
        V = policy_evaluation(R, P, gamma, pi)
        n_changed = 0
        for s in range(len(R)):
            a = np.argmax(R[s] + gamma * P[:, s] @ V)
            if a != pi[s]:
                pi[s] = a
                n_changed += 1
        if n_changed == 0:
            return V, pi, history
