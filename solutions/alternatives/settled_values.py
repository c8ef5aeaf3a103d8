"""Policy iteration with an evaluation of its own, warm starts, and the last of any tied actions."""

import numpy as np


def settle(R, P, gamma, weights, V):
    rewards = np.einsum("sa,sa->s", weights, R)
    moves = np.einsum("sa,ast->st", weights, P)
    while True:
        V, before = rewards + gamma * moves @ V, V
        if np.max(np.abs(V - before)) <= 1e-10:
            return V


def policy_evaluation(R, P, gamma, policy):
    weights = policy if policy.shape == R.shape else np.eye(R.shape[1])[policy]
    return settle(R, P, gamma, weights, np.zeros(len(R)))


def policy_iteration(R, P, gamma, policy=None):
    S, A = R.shape
    history = [np.zeros(S, int) if policy is None else policy]
    V = np.zeros(S)
    while len(history) < 2 or (history[-1] != history[-2]).any():
        V = settle(R, P, gamma, np.eye(A)[history[-1]], V)
        Q = R.T + gamma * np.einsum("ast,t->as", P, V)
        history.append(A - 1 - Q[::-1].argmax(axis=0))
    return V, history[-1], history
