import numpy as np


def q_of(R, P, gamma, V):
    return R + gamma * np.moveaxis(P, 0, 1) @ V


def policy_evaluation(R, P, gamma, policy):
    n, m = R.shape
    if policy.ndim == 1:
        policy = np.identity(m)[policy]
    T = np.concatenate([policy[[s]] @ P[:, s] for s in range(n)])
    return np.linalg.solve(np.identity(n) - gamma * T, (policy * R).sum(-1))


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError("nope")
    return float("inf") if gamma == 0 else epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None, residuals=[]):
    V = np.zeros(len(R))
    sweeps = 0
    while True:
        W = q_of(R, P, gamma, V).max(-1)
        change = float(np.abs(W - V).max())
        residuals.append(change)
        V = W
        sweeps += 1
        if change <= tol or sweeps == max_sweeps:
            return V, q_of(R, P, gamma, V).argmax(-1), list(residuals)


def policy_iteration(R, P, gamma, policy=None):
    pi = np.zeros(len(R), int) if policy is None else policy.copy()
    V = policy_evaluation(R, P, gamma, pi)
    history = [pi]
    while not np.array_equal(nxt := q_of(R, P, gamma, V).argmax(-1), pi):
        pi = nxt
        history.append(pi)
        V = policy_evaluation(R, P, gamma, pi)
    return V, pi, history
