import numpy as np


class Solver:
    def __init__(self, R, P, gamma):
        self.R, self.P, self.gamma = R, P, gamma
        self.states = range(R.shape[0])

    def row(self, s, V):
        return self.R[s] + self.gamma * self.P[:, s] @ V

    def best_values(self, V):
        return np.fromiter((self.row(s, V).max() for s in self.states), float)

    def best_actions(self, V):
        return np.fromiter((self.row(s, V).argmax() for s in self.states), int)


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    pi = np.eye(A)[policy] if policy.ndim == 1 else policy
    T = (pi[:, :, None] * np.swapaxes(P, 0, 1)).sum(axis=1)
    return np.linalg.solve(np.eye(S) - gamma * T, (pi * R).sum(axis=1))


def stopping_threshold(epsilon, gamma):
    """From the contraction property of the Bellman operator."""
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError("need epsilon > 0 and 0 <= gamma < 1")
    return np.inf if gamma == 0 else epsilon * (1 - gamma) / (2 * gamma)


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    solver = Solver(R, P, gamma)
    V, residuals = np.zeros(len(R)), []
    while len(residuals) != max_sweeps:
        W = solver.best_values(V)
        residuals.append(abs(W - V).max())
        V = W
        if residuals[-1] <= tol:
            break
    return V, solver.best_actions(V), residuals


def policy_iteration(R, P, gamma, policy=None):
    solver = Solver(R, P, gamma)
    history = [np.zeros(len(R), int) if policy is None else policy.copy()]
    while True:
        V = policy_evaluation(R, P, gamma, history[-1])
        history.append(solver.best_actions(V))
        if (history[-1] == history[-2]).all():
            return V, history[-1], history
