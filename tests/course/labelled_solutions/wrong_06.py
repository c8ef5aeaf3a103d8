import numpy as np

THETA = 1e-8


def backup(R, P, gamma, V):
    return R + gamma * P.dot(V).T


def policy_evaluation(R, P, gamma, policy):
    V = np.zeros(len(R))
    delta = 1.0
    while delta > THETA:
        Q = backup(R, P, gamma, V)
        if policy.ndim == 1:
            new = np.array([q[a] for q, a in zip(Q, policy)])
        else:
            new = np.sum(Q * policy, axis=1)
        delta = np.abs(new - V).max()
        V = new
    return V


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError("epsilon={}, gamma={}".format(epsilon, gamma))
    return epsilon * (1 - gamma) / gamma if gamma else np.inf


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V = backup(R, P, gamma, np.zeros(len(R))).max(axis=1)
    residuals = [np.abs(V).max()]
    while residuals[-1] > tol and (max_sweeps is None or len(residuals) < max_sweeps):
        new = backup(R, P, gamma, V).max(axis=1)
        residuals.append(np.abs(new - V).max())
        V = new
    return V, backup(R, P, gamma, V).argmax(axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    history = [np.zeros(len(R), dtype=int) if policy is None else policy.copy()]
    while True:
        V = policy_evaluation(R, P, gamma, history[-1])
        new = backup(R, P, gamma, V).argmax(axis=1)
        if np.array_equal(new, history[-1]):
            break
        history.append(new)
    return V, new, history
