import numpy as np


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    probs = policy if policy.ndim == 2 else np.eye(A)[policy]
    V = np.zeros(S)
    while True:
        V_new = np.array([probs[s] @ (R[s] + gamma * P[:, s] @ V) for s in range(S)])
        if np.allclose(V_new, V, atol=1e-12):
            return V_new
        V = V_new


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or not (0 <= gamma < 1):
        raise ValueError("Invalid epsilon or gamma.")
    elif gamma == 0:
        return np.inf
    else:
        return epsilon * ((1 - gamma) / gamma)


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    V, residuals = np.zeros(S), []
    while True:
        Q = np.array([R[s] + gamma * P[:, s] @ V for s in range(S)])
        V_new = Q[np.arange(S), Q.argmax(axis=1)]
        residuals.append(np.abs(V_new - V).max())
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V_new, Q.argmax(axis=1), residuals
        V = V_new


def policy_iteration(R, P, gamma, policy=None):
    S, A = R.shape
    pi = np.zeros(S, dtype=int) if policy is None else policy.copy()
    history, keys = [], set()
    while tuple(pi) not in keys:
        keys.add(tuple(pi))
        history.append(pi)
        V = policy_evaluation(R, P, gamma, pi)
        pi = np.array([np.argmax(R[s] + gamma * P[:, s] @ V) for s in range(S)])
    return V, history[-1], history
