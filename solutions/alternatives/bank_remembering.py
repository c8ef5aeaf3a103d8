"""Ends policy iteration by remembering what it has tried, and tests forgetting by simulation."""

import numpy as np


def robust_policy_iteration(R, P, gamma):
    states = np.arange(len(R))
    policy, history = [0] * len(R), []
    while policy not in history:
        history.append(policy)
        V = np.linalg.solve(np.eye(len(R)) - gamma * P[policy, states], R[states, policy])
        policy = np.argmax(R.T + gamma * P @ V, axis=0).tolist()
    return V, policy, [*history, policy]


def forgets_start(T):
    late = np.linalg.matrix_power(T, 1000)
    return np.allclose(late, late[0])
