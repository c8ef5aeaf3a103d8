import math
import numpy as np


def q(R, P, g, V, s, a):
    return R[s, a] + g * P[a, s].dot(V)


def policy_evaluation(R, P, g, policy):
    S, A = R.shape
    left, right = np.eye(S), np.zeros(S)
    for s, a in np.ndindex(S, A):
        w = policy[s, a] if policy.ndim == 2 else policy[s] == a
        left[s] -= g * w * P[a, s]
        right[s] += w * R[s, a]
    return np.linalg.solve(left, right)


def stopping_threshold(eps, g):
    if eps > 0 and 0 <= g < 1:
        return math.inf if g == 0 else eps * (1 - g) / g
    raise ValueError("eps > 0, 0 <= g < 1")


def value_iteration(R, P, g, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    V = np.zeros(S)
    res = []
    while True:
        U = V.copy()
        for s in range(S):
            for a in range(A):
                V[s] = max(V[s], q(R, P, g, U, s, a))
        res.append(np.max(np.abs(U - V)))
        if res[-1] <= tol or len(res) == max_sweeps:
            break
    return V, [max(range(A), key=lambda a: q(R, P, g, V, s, a)) for s in range(S)], res


def policy_iteration(R, P, g, policy=None):
    S, A = R.shape
    policy = np.zeros(S, int) if policy is None else policy
    hist = []
    while not hist or not np.array_equal(hist[-1], policy):
        hist.append(policy.copy())
        V = policy_evaluation(R, P, g, policy)
        policy = np.array([max(range(A), key=lambda a: q(R, P, g, V, s, a)) for s in range(S)])
    return V, policy, hist
