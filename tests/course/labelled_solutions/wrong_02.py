from itertools import count

import numpy as np
from numpy.linalg import norm, solve


def policy_evaluation(R, P, gamma, policy):
    n, k = R.shape
    pi = np.eye(k)[policy] if policy.ndim == 1 else policy
    return solve(np.eye(n) - gamma * sum(pi[:, a, None] * P[a] for a in range(k)), (pi * R).sum(1))


def stopping_threshold(epsilon, gamma):
    if 0 <= gamma < 1 and epsilon > 0:
        return epsilon * (1 - gamma) / gamma if gamma else np.inf
    raise ValueError


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    v, out = np.zeros(len(R)), []
    for i in count(1):
        q = R.T + gamma * (P @ v)
        out.append(norm(q.max(0) - v))
        v = q.max(0)
        if out[-1] <= tol or i == max_sweeps:
            return v, q.argmax(0), out


def policy_iteration(R, P, gamma, policy=None):
    pi, out = np.zeros(len(R), int) if policy is None else policy.copy(), []
    for _ in count():
        out.append(pi)
        v = policy_evaluation(R, P, gamma, pi)
        q = R.T + gamma * (P @ v)
        gain = q.max(0) - q[pi, np.arange(len(R))]
        if gain.max() < 1e-10:
            return v, pi, out
        pi = np.where(gain < 1e-10, pi, q.argmax(0))
