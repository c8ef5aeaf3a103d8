import numpy as np


def _evaluate(R, P, policy, gamma=0.9):
    S, A = R.shape
    if policy.ndim == 1:
        policy = np.eye(A)[policy]
    chain = np.array([policy[s].dot(P[:, s]) for s in range(S)])
    return np.linalg.solve(np.eye(S) - gamma * chain, (policy * R).sum(1))


def _q(R, P, V, gamma=0.9):
    return np.array([R[s] + gamma * P[:, s].dot(V) for s in range(len(R))])


def policy_evaluation(R, P, gamma, policy):
    return _evaluate(R, P, policy, gamma)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or not (0 <= gamma < 1):
        raise ValueError("parameters out of range")
    return float("inf") if not gamma else epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V = np.zeros(len(R))
    residuals = []
    while True:
        new = _q(R, P, V, gamma).max(1)
        residuals.append(np.abs(new - V).max())
        V = new
        if residuals[-1] <= tol or (max_sweeps and len(residuals) >= max_sweeps):
            return V, _q(R, P, V, gamma).argmax(1), residuals


def policy_iteration(R, P, gamma, policy=None):
    pi = np.zeros(len(R), dtype=int) if policy is None else policy
    history = []
    while pi.tolist() not in history:
        history.append(pi.tolist())
        V = _evaluate(R, P, pi)
        pi = _q(R, P, V, gamma).argmax(1)
    return V, history[-1], history
