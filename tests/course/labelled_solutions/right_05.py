import random
import numpy as np


def pick(qs):
    top = max(qs)
    return random.choice([a for a, q in enumerate(qs) if q == top])


def action_values(R, P, gamma, V, s):
    return [R[s, a] + gamma * (P[a, s] * V).sum() for a in range(R.shape[1])]


def policy_evaluation(R, P, gamma, policy):
    n = R.shape[0]
    if policy.ndim == 2:
        r = (policy * R).sum(axis=1)
        T = sum(policy[:, [a]] * P[a] for a in range(R.shape[1]))
    else:
        r = R[np.arange(n), policy]
        T = P[policy, np.arange(n)]
    return np.linalg.solve(np.eye(n) - gamma * T, r)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError
    return float("inf") if gamma == 0 else (1 - gamma) * epsilon / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    n = R.shape[0]
    V = np.zeros(n)
    residuals = []
    while True:
        old = V.copy()
        delta = 0
        for s in range(n):
            V[s] = max(action_values(R, P, gamma, old, s))
            delta = max(delta, abs(V[s] - old[s]))
        residuals.append(delta)
        if delta <= tol or (max_sweeps and len(residuals) == max_sweeps):
            break
    return V, np.array([pick(action_values(R, P, gamma, V, s)) for s in range(n)]), residuals


def policy_iteration(R, P, gamma, policy=None):
    n = R.shape[0]
    pi = np.zeros(n, dtype=int) if policy is None else policy.copy()
    history = []
    stable = False
    while not stable:
        history.append(pi.copy())
        V = policy_evaluation(R, P, gamma, pi)
        stable = True
        for s in range(n):
            before = pi[s]
            pi[s] = pick(action_values(R, P, gamma, V, s))
            if pi[s] != before:
                stable = False
    return V, pi, history
