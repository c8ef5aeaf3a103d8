import numpy as np


def one_step(s, V, R, P, gamma):
    out = np.zeros(R.shape[1])
    for a in range(R.shape[1]):
        out[a] = np.sum(P[a, s] * (R[s, a] + gamma * V))
    return out


def policy_evaluation(R, P, gamma, policy, V0=None):
    S, A = R.shape
    V = np.zeros(S) if V0 is None else np.array(V0)
    table = np.zeros((S, A))
    if policy.ndim == 1:
        table[np.arange(S), policy] = 1.0
    else:
        table[:] = policy
    while True:
        fresh = (table * (R + gamma * (P @ V).T)).sum(axis=1)
        gap = np.abs(fresh - V).max()
        V = fresh
        if gap < 2e-7 * (1 - gamma):
            return V


def stopping_threshold(epsilon, gamma):
    if gamma >= 1 or gamma < 0 or epsilon <= 0:
        raise ValueError("cannot bound the error")
    if gamma == 0:
        return float("inf")
    return (epsilon * (1 - gamma)) / gamma


def value_iteration(R, P, gamma, theta=1e-9, max_iter=None):
    S = R.shape[0]
    V = np.zeros(S)
    deltas = []
    while True:
        steps = [one_step(s, V, R, P, gamma) for s in range(S)]
        best = np.max(steps, axis=1)
        deltas.append(np.max(np.abs(best - V)))
        V[:] = best
        if deltas[-1] <= theta:
            break
        elif max_iter is not None and len(deltas) >= max_iter:
            break
    return V, np.argmax(steps, axis=1), deltas


def policy_iteration(R, P, gamma, init_policy=None):
    S = R.shape[0]
    pi = np.zeros(S, dtype=int) if init_policy is None else init_policy.copy()
    tried = []
    while True:
        tried.append(list(pi))
        V = policy_evaluation(R, P, gamma, pi)
        pi = np.array([one_step(s, V, R, P, gamma).argmax() for s in range(S)])
        if list(pi) in tried:
            return V, tried[-1], tried
