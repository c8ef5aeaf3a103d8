import numpy as np


class World:
    def __init__(self, R, P, gamma):
        self.R, self.P, self.gamma = R, P, gamma
        self.S, self.A = R.shape

    def q(self, V):
        terms = self.R.T[:, :, None] + self.gamma * self.P * V
        return np.where(self.P > 0, terms, 0).sum(axis=2).T


def policy_evaluation(R, P, gamma, policy):
    w = World(R, P, gamma)
    if policy.ndim == 1:
        policy = np.eye(w.A)[policy]
    V = np.zeros(w.S)
    while True:
        V, old = (policy * w.q(V)).sum(axis=1), V
        if np.abs(V - old).max() <= 5e-7 * (1 - gamma):
            return V


def stopping_threshold(epsilon, gamma):
    if not epsilon > 0 or not 0 <= gamma < 1:
        raise ValueError("see the handout")
    return np.inf if gamma == 0 else epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    w = World(R, P, gamma)
    V, residuals = np.zeros(w.S), []
    while len(residuals) != max_sweeps:
        V, old = w.q(V).max(axis=1), V
        residuals.append(np.abs(V - old).max())
        if residuals[-1] <= tol:
            break
    return V, w.q(V).argmax(axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    w = World(R, P, gamma)
    pi = np.zeros(w.S, int) if policy is None else policy
    history = []
    while tuple(pi) not in history:
        history.append(tuple(pi))
        V = policy_evaluation(R, P, gamma, pi)
        pi = w.q(V).argmax(axis=1)
    return V, history[-1], history
