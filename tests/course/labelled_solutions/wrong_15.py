import numpy as np


class Model:
    def __init__(self, R, P, gamma=0.95):
        self.R, self.P, self.gamma = R, P, gamma

    def action_values(self, V):
        return self.R + self.gamma * (self.P @ V).transpose()

    def value_of(self, policy):
        pi = policy if policy.ndim == 2 else np.eye(len(self.P))[policy]
        system = np.eye(len(pi)) - self.gamma * np.einsum("sa,asn->sn", pi, self.P)
        return np.linalg.solve(system, np.sum(pi * self.R, axis=1))


def policy_evaluation(R, P, gamma, policy):
    return Model(R, P, gamma).value_of(np.asarray(policy))


def stopping_threshold(epsilon, gamma):
    if not (epsilon > 0) or not (0 <= gamma < 1):
        raise ValueError("threshold undefined")
    if gamma == 0:
        return np.inf
    return epsilon / (gamma / (1 - gamma))


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    model = Model(R, P, gamma)
    V, residuals, running = np.zeros(len(R)), [], True
    while running:
        Q = model.action_values(V)
        residuals.append(np.abs(V - Q.max(axis=1)).max())
        V = Q.max(axis=1)
        running = residuals[-1] > tol and len(residuals) != max_sweeps
    return V, Q.argmax(axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    model = Model(R, P)
    history = [(0,) * len(R) if policy is None else tuple(policy)]
    while True:
        V = policy_evaluation(R, P, gamma, np.array(history[-1]))
        proposal = tuple(model.action_values(V).argmax(axis=1))
        if proposal in history:
            return V, history[-1], history
        history.append(proposal)
