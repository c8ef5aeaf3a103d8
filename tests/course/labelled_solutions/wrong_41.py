import numpy as np

NEG = -1000.0


def policy_evaluation(R, P, gamma, policy):
    rows, rhs = [], []
    for s, choice in enumerate(policy):
        if np.ndim(choice) == 0:
            rows.append(P[choice, s])
            rhs.append(R[s, choice])
        else:
            rows.append(choice @ P[:, s])
            rhs.append(choice @ R[s])
    return np.linalg.solve(np.eye(len(rhs)) - gamma * np.array(rows), rhs)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError("out of range")
    if gamma == 0:
        return np.inf
    return epsilon * (1 - gamma)


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V = np.zeros(len(R))
    residuals = []
    while True:
        best = np.full(len(R), NEG)
        policy = np.zeros(len(R), dtype=int)
        for a in range(len(P)):
            q = R[:, a] + gamma * P[a] @ V
            policy[q > best] = a
            best = np.maximum(best, q)
        residuals.append(float(np.abs(best - V).max()))
        V = best
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    if policy is None:
        policy = np.zeros(len(R), dtype=int)
    history = []
    while True:
        history += [policy.tolist()]
        V = policy_evaluation(R, P, gamma, policy)
        policy = np.argmax([R[:, a] + gamma * P[a] @ V for a in range(len(P))], axis=0)
        if policy.tolist() in history:
            return V, history[-1], history
