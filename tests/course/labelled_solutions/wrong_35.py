import numpy as np


def policy_evaluation(R, P, gamma, policy):
    probs = policy if policy.ndim == 2 else np.identity(R.shape[1])[policy]
    reward = (probs * R).sum(axis=1)
    move = (probs.T[..., None] * P).sum(axis=0)
    return np.linalg.solve(np.identity(len(R)) - gamma * move, reward)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0:
        raise ValueError("epsilon has to be positive")
    if gamma < 0 or gamma >= 1:
        raise ValueError("gamma has to be in [0,1)")
    return np.inf if gamma == 0 else epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    values = np.zeros(len(R))
    residuals = []
    while True:
        table = [R[s] + gamma * P[:, s].dot(values) for s in range(len(R))]
        previous, values = values, np.max(table, axis=1)
        residuals.append(max(abs(values - previous)))
        if residuals[-1] <= tol or max_sweeps == len(residuals):
            return values, np.argmax(table, axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    n_states, n_actions = R.shape
    policy = np.zeros(n_states, dtype=int) if policy is None else np.array(policy)
    history = []
    while True:
        history.append(policy.copy())
        values = policy_evaluation(R, P, gamma, policy)
        for s in range(n_states):
            best_q = 0.0
            for a in range(n_actions):
                q = R[s, a]
                for t in range(n_states):
                    q += gamma * P[a, s, t] * values[t]
                if q > best_q:
                    best_q = q
                    policy[s] = a
        if list(policy) == list(history[-1]):
            return values, policy, history
