from __future__ import annotations

import logging
from typing import NamedTuple

import numpy as np

log = logging.getLogger(__name__)


class Solution(NamedTuple):
    V: np.ndarray
    policy: np.ndarray
    trace: list


def q_from_v(R: np.ndarray, P: np.ndarray, gamma: float, V: np.ndarray) -> np.ndarray:
    return R + gamma * np.tensordot(P, V, axes=(2, 0)).T


def policy_evaluation(R, P, gamma, policy, *, accuracy: float = 1e-6) -> np.ndarray:
    policy = np.asarray(policy)
    V = np.zeros(R.shape[0])
    while True:
        Q = q_from_v(R, P, gamma, V)
        if policy.ndim == 1:
            W = np.take_along_axis(Q, policy[:, None], axis=1)[:, 0]
        else:
            W = np.sum(Q * policy, axis=1)
        if gamma * np.max(np.abs(W - V)) <= 0.5 * accuracy * (1 - gamma):
            return W
        V = W


def stopping_threshold(epsilon: float, gamma: float) -> float:
    if not (epsilon > 0):
        raise ValueError("epsilon must be strictly positive")
    if not (0.0 <= gamma < 1.0):
        raise ValueError("gamma must lie in [0, 1)")
    return float("inf") if gamma == 0.0 else float(epsilon * (1.0 - gamma) / gamma)


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None) -> Solution:
    V = np.zeros(R.shape[0])
    trace: list[float] = []
    while True:
        W = q_from_v(R, P, gamma, V).max(axis=1)
        trace.append(float(np.max(np.abs(W - V))))
        V = W
        if trace[-1] <= tol or (max_sweeps is not None and len(trace) >= max_sweeps):
            log.debug("%d sweeps", len(trace))
            return Solution(V, q_from_v(R, P, gamma, V).argmax(axis=1), trace)


def policy_iteration(R, P, gamma, policy=None) -> Solution:
    pi = np.zeros(R.shape[0], dtype=int) if policy is None else np.array(policy)
    trace = []
    while True:
        trace.append(pi)
        V = policy_evaluation(R, P, gamma, pi)
        greedy = q_from_v(R, P, gamma, V).argmax(axis=1)
        if np.all(greedy == pi):
            return Solution(V, pi, trace)
        pi = greedy
