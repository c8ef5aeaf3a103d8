from collections import namedtuple
import numpy as np

Result = namedtuple("Result", ["V", "policy", "log"])


def next_values(P, V):
    return (P @ V).T


def policy_evaluation(R, P, gamma, policy):
    w = np.eye(len(P))[policy] if policy.ndim == 1 else policy
    occupancy = np.linalg.inv(np.eye(len(R)) - gamma * np.einsum("sa,ast->st", w, P))
    return occupancy @ (w * R).sum(axis=1)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError("outside the allowed range")
    if gamma == 0:
        return 0.0
    return epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, log = np.zeros(len(R)), []
    while True:
        Q = R + gamma * next_values(P, V)
        log.append(np.abs(Q.max(axis=1) - V).max())
        V = Q.max(axis=1)
        if log[-1] <= tol or len(log) == max_sweeps:
            return Result(V, Q.argmax(axis=1), log)


def policy_iteration(R, P, gamma, policy=None):
    log = [np.zeros(len(R), int) if policy is None else policy.copy()]
    while True:
        V = policy_evaluation(R, P, gamma, log[-1])
        improved = (gamma * next_values(P, V)).argmax(axis=1)
        if any((improved == seen).all() for seen in log):
            return Result(V, log[-1], log)
        log.append(improved)
