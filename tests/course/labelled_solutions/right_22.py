from dataclasses import dataclass, field
import numpy as np


@dataclass
class Tracker:
    tol: float
    limit: object = None
    values: list = field(default_factory=list)

    def finished(self, old, new):
        self.values.append(max(abs(a - b) for a, b in zip(old, new)))
        return self.values[-1] <= self.tol or len(self.values) == self.limit


def bellman_table(R, P, gamma, V):
    Q = R.copy()
    for a, matrix in enumerate(P):
        Q[:, a] += gamma * np.matmul(matrix, V)
    return Q


def extract(Q, rng):
    order = rng.permutation(Q.shape[1])
    return order[Q[:, order].argmax(axis=1)]


def policy_evaluation(R, P, gamma, policy):
    n = len(R)
    if np.ndim(policy) == 1:
        T = np.vstack([P[a][s] for s, a in enumerate(policy)])
        r = np.hstack([R[s][a] for s, a in enumerate(policy)])
    else:
        T = np.einsum("xyz,yx->yz", P, policy)
        r = np.einsum("yx,yx->y", R, policy)
    q, upper = np.linalg.qr(np.eye(n) - gamma * T)
    return np.linalg.solve(upper, q.T @ r)


def stopping_threshold(epsilon, gamma):
    if not all([epsilon > 0, gamma >= 0, gamma < 1]):
        raise ValueError("arguments out of range")
    return float("inf") if gamma <= 0 else epsilon * (1 - gamma) * gamma**-1


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None, seed=0):
    tracker = Tracker(tol, max_sweeps)
    old = np.zeros(len(R))
    while not tracker.finished(old, new := bellman_table(R, P, gamma, old).max(axis=1)):
        old = new
    return (
        new,
        extract(bellman_table(R, P, gamma, new), np.random.default_rng(seed)),
        tracker.values,
    )


def policy_iteration(R, P, gamma, policy=None, seed=0):
    rng = np.random.default_rng(seed)
    history = [np.zeros(len(R), dtype=int) if policy is None else policy.copy()]
    while True:
        V = policy_evaluation(R, P, gamma, history[-1])
        Q = bellman_table(R, P, gamma, V)
        if max(max(q) - q[a] for q, a in zip(Q, history[-1])) < 2e-10:
            return V, history[-1], history
        history.append(extract(Q, rng))
