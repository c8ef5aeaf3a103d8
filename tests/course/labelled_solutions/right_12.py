import numpy as np


class Planner:
    def __init__(self, R, P, gamma):
        self.R = np.array(R, dtype=float)
        self.T = np.transpose(P, (1, 0, 2)).copy()  # (s, a, s')
        self.gamma = gamma
        self.V = np.zeros(len(R))

    @property
    def Q(self):
        return self.R + self.gamma * np.sum(self.T * self.V, axis=-1)

    def evaluate(self, policy):
        S, A = self.R.shape
        if np.ndim(policy) == 1:
            onehot = np.zeros((S, A))
            onehot[range(S), policy] = 1
            policy = onehot
        T = np.sum(self.T * policy[..., None], axis=1)
        self.V = np.linalg.solve(np.eye(S) - self.gamma * T, np.sum(self.R * policy, axis=1))
        return self.V

    def sweep(self):
        before, self.V = self.V, self.Q.max(axis=1)
        return np.abs(before - self.V).max()

    def act(self):
        return np.array([np.random.choice(np.flatnonzero(q >= q.max() - 1e-10)) for q in self.Q])


def policy_evaluation(R, P, gamma, policy):
    return Planner(R, P, gamma).evaluate(policy)


def stopping_threshold(epsilon, gamma):
    if epsilon > 0 and 0 <= gamma < 1:
        return epsilon * (1 - gamma) / gamma if gamma != 0 else np.inf
    raise ValueError("no such threshold")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    planner = Planner(R, P, gamma)
    residuals = [planner.sweep()]
    while residuals[-1] > tol and len(residuals) != max_sweeps:
        residuals.append(planner.sweep())
    return planner.V, planner.act(), residuals


def policy_iteration(R, P, gamma, policy=None):
    planner = Planner(R, P, gamma)
    history = [np.zeros(len(R), dtype=int) if policy is None else policy.copy()]
    while True:
        planner.evaluate(history[-1])
        Q = planner.Q
        if all(Q[s, a] >= Q[s].max() - 1e-10 for s, a in enumerate(history[-1])):
            return planner.V, history[-1], history
        history.append(planner.act())
