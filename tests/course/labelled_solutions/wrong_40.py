import sys
import numpy as np


def lookahead(R, P, gamma, V):
    return R + gamma * np.dot(P, V).T


def policy_evaluation(R, P, gamma, policy):
    S = len(R)
    V = np.zeros(S)
    while True:
        Q = lookahead(R, P, gamma, V)
        W = Q[np.arange(S), policy] if policy.ndim == 1 else (Q * policy).sum(1)
        if abs(W - V).max() <= 4e-7 * (1 - gamma):
            return W
        V = W


def stopping_threshold(epsilon, gamma):
    if not 0 <= gamma < 1 or not epsilon > 0:
        raise ValueError("invalid")
    return (1 - gamma) / gamma * epsilon if gamma > 0 else float("inf")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, residuals = np.zeros(len(R)), []
    for sweep in range(max_sweeps or sys.maxsize):
        W = lookahead(R, P, gamma, V).max(axis=1)
        residuals.append(abs(W - V).max())
        V = W
        if residuals[sweep] <= tol:
            break
    policy = []
    for row in lookahead(R, P, gamma, V):
        highest, index = sys.float_info.min, 0
        for a, q in enumerate(row):
            if q > highest:
                highest, index = q, a
        policy.append(index)
    return V, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    current = np.zeros(len(R), int) if policy is None else policy.copy()
    history = [current]
    while True:
        V = policy_evaluation(R, P, gamma, current)
        current = lookahead(R, P, gamma, V).argmax(axis=1)
        history.append(current)
        if np.array_equal(*history[-2:]):
            return V, current, history
