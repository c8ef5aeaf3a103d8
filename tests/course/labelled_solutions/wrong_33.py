import numpy as np


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    pi = policy if policy.ndim > 1 else np.eye(A)[policy]
    Ppi = np.einsum("ast,sa->st", P, pi)
    Rpi = (R * pi) @ np.ones(A)
    return np.linalg.solve(np.eye(S) - gamma * Ppi, Rpi)


def stopping_threshold(epsilon, gamma):
    if (epsilon <= 0) or (gamma < 0) or (gamma >= 1):
        raise ValueError("input not allowed")
    return np.inf if (gamma == 0) else (epsilon * (1 - gamma) / gamma)


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    Vs, residuals = [np.zeros(len(R))], []
    while True:
        Q = R + gamma * np.inner(P, Vs[-1]).T
        Vs.append(np.amax(Q, axis=1))
        residuals.append(np.amax(abs(Vs[-1] - Vs[-2])))
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return Vs[-1], np.argmax(Q, axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    old = np.zeros(len(R), dtype=int) if policy is None else policy.copy()
    history = []
    while True:
        history.append(old)
        V = policy_evaluation(R, P, gamma, old)
        new = np.argmax(R + gamma * np.inner(P, V).T, axis=1)
        if new.all() == old.all():
            return V, old, history
        old = new
