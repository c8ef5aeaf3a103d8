from functools import partial
from math import fsum, inf

import numpy as np


def q_value(R, P, gamma, V, s, a):
    return R[s, a] + gamma * fsum(P[a, s] * V)


def fixed_point(step, start, tol, limit=None):
    x, gaps = start, []
    while True:
        y = step(x)
        gaps.append(np.abs(y - x).max())
        if gaps[-1] <= tol or len(gaps) == limit:
            return y, gaps
        x = y


def improve(R, P, gamma, V):
    S, A = R.shape
    return np.array([max(range(A), key=partial(q_value, R, P, gamma, V, s)) for s in range(S)])


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    mix = policy if policy.ndim == 2 else np.eye(A)[policy]
    r, T = np.sum(mix * R, 1), np.einsum("ij,jik->ik", mix, P)
    return fixed_point(lambda V: r + gamma * T @ V, np.zeros(S), stopping_threshold(2e-7, gamma))[0]


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or not 0 <= gamma < 1:
        raise ValueError("domain error")
    return inf if gamma == 0 else epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape

    def bellman(V):
        return np.array([max(q_value(R, P, gamma, V, s, a) for a in range(A)) for s in range(S)])

    V, gaps = fixed_point(bellman, np.zeros(S), tol, max_sweeps)
    return V, improve(R, P, gamma, V), gaps


def policy_iteration(R, P, gamma, policy=None):
    history = [np.zeros(len(R), int) if policy is None else policy.copy()]
    while True:
        V = policy_evaluation(R, P, gamma, history[-1])
        history.append(improve(R, P, gamma, V))
        if not np.any(history[-1] - history[-2]):
            return V, history[-1], history
