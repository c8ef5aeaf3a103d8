import numpy as np

_inverses = {}


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    pi = np.eye(A)[policy] if policy.ndim == 1 else policy
    key = (S, A, gamma, pi.tobytes())
    if key not in _inverses:
        _inverses[key] = np.linalg.inv(np.eye(S) - gamma * np.einsum("sa,ast->st", pi, P))
    return _inverses[key] @ np.sum(pi * R, axis=1)


def stopping_threshold(epsilon, gamma):
    if not (epsilon > 0 and 0 <= gamma < 1):
        raise ValueError("unusable epsilon or gamma")
    if gamma > 0:
        return (1 - gamma) * epsilon / gamma
    return np.inf


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    Rt, gP = R.T, gamma * P
    V, residuals = np.zeros(len(R)), []
    while True:
        W = np.max(Rt + gP @ V, axis=0)
        residuals.append(np.max(np.abs(W - V)))
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return W, np.argmax(Rt + gP @ W, axis=0), residuals
        V = W


def policy_iteration(R, P, gamma, policy=None):
    Rt, gP = R.T, gamma * P
    history = [[0] * len(R) if policy is None else policy.tolist()]
    while True:
        V = policy_evaluation(R, P, gamma, np.array(history[-1]))
        step = np.argmax(Rt + gP @ V, axis=0).tolist()
        if step in history:
            return V, history[-1], history
        history.append(step)
