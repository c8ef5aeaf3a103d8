"""Ties drawn at random in every round, floats for action indices, and named tuples."""

import random
from collections import namedtuple

import numpy as np

Sweeps = namedtuple("Sweeps", "values policy residuals")
Rounds = namedtuple("Rounds", "values policy history")


def action_values(R, P, gamma, V):
    return np.array(
        [[R[s, a] + gamma * P[a, s].dot(V) for a in range(len(P))] for s in range(len(R))]
    )


def policy_evaluation(R, P, gamma, policy):
    n = len(R)
    weights = policy if policy.ndim == 2 else np.eye(len(P))[policy.astype(int)]
    moves = sum(weights[:, [a]] * P[a] for a in range(len(P)))
    return tuple(np.linalg.inv(np.identity(n) - gamma * moves) @ np.sum(weights * R, axis=1))


class OutOfRange(ValueError):
    pass


def stopping_threshold(epsilon, gamma):
    if not (epsilon > 0 and 0 <= gamma < 1):
        raise OutOfRange
    return np.float64(epsilon) * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, residuals = np.zeros(len(R)), []
    while len(residuals) != max_sweeps and (not residuals or residuals[-1] > tol):
        Q = action_values(R, P, gamma, V)
        residuals.append(np.linalg.norm(Q.max(axis=1) - V, np.inf))
        V = Q.max(axis=1)
    rng = np.random.default_rng()
    policy = [float(rng.choice(np.flatnonzero(np.isclose(q, q.max())))) for q in Q]
    return Sweeps(V, np.array(policy), np.array(residuals))


def policy_iteration(R, P, gamma, policy=None):
    history = [np.zeros(len(R)) if policy is None else policy.astype(float)]
    while True:
        V = policy_evaluation(R, P, gamma, history[-1])
        Q = action_values(R, P, gamma, V)
        drawn = [random.choice([a for a in range(len(q)) if q[a] == q.max()]) for q in Q]
        if drawn == history[-1].tolist():
            return Rounds(V, history[-1], np.array(history))
        history.append(np.array(drawn, dtype=float))
