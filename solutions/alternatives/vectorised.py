"""The lectures' own code: a linear solve, and plain argmax until the policy stops changing."""

import numpy as np


def look_ahead(R, P, gamma, V):
    return R + gamma * (P @ V).T


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    if policy.ndim == 1:
        policy = np.eye(A)[policy]
    rewards = (policy * R).sum(axis=1)
    moves = np.einsum("sa,ast->st", policy, P)
    return np.linalg.solve(np.eye(S) - gamma * moves, rewards)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError("epsilon must be positive and gamma in [0, 1)")
    if gamma == 0:
        return np.inf
    return epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V = np.zeros(R.shape[0])
    residuals = []
    while max_sweeps is None or len(residuals) < max_sweeps:
        new_V = look_ahead(R, P, gamma, V).max(axis=1)
        residuals.append(np.abs(new_V - V).max())
        V = new_V
        if residuals[-1] <= tol:
            break
    return V, look_ahead(R, P, gamma, V).argmax(axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    if policy is None:
        policy = np.zeros(R.shape[0], dtype=int)
    history = []
    while True:
        history.append(policy.copy())
        V = policy_evaluation(R, P, gamma, policy)
        improved = look_ahead(R, P, gamma, V).argmax(axis=1)
        if np.array_equal(improved, policy):
            return V, policy, history
        policy = improved
