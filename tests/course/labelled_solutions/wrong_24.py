import numpy as np


def policy_evaluation(R, P, gamma, policy, max_iterations=1000):
    n_s, n_a = R.shape
    if policy.ndim == 1:
        policy = np.eye(n_a)[policy]
    V = np.zeros(n_s)
    for it in range(max_iterations):
        total = np.zeros(n_s)
        for a in range(n_a):
            total += policy[:, a] * (R[:, a] + gamma * P[a] @ V)
        change = np.abs(total - V).max()
        V = total
        if change <= stopping_threshold(1e-7, gamma):
            break
    return V


def stopping_threshold(epsilon, gamma):
    if not (epsilon > 0 and gamma >= 0 and gamma < 1):
        raise ValueError("epsilon must be positive and gamma in [0, 1)")
    if gamma == 0:
        return float("inf")
    else:
        return epsilon * (1 - gamma) / gamma


def greedy_step(R, P, gamma, V):
    Q = np.empty(R.shape)
    for a in range(R.shape[1]):
        Q[:, a] = R[:, a] + gamma * P[a] @ V
    return Q.max(axis=1), Q.argmax(axis=1)


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, residuals = np.zeros(len(R)), []
    while True:
        W, policy = greedy_step(R, P, gamma, V)
        residuals.append(np.abs(W - V).max())
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return W, policy, residuals
        V = W


def policy_iteration(R, P, gamma, policy=None):
    policy = np.zeros(len(R), dtype=int) if policy is None else policy
    history = []
    while True:
        history.append(list(policy))
        V = policy_evaluation(R, P, gamma, policy)
        _, policy = greedy_step(R, P, gamma, V)
        if list(policy) in history:
            return V, history[-1], history
