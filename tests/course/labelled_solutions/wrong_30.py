import numpy as np


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    coef = np.eye(S)
    const = []
    for s in range(S):
        dist = dict(enumerate(policy[s])) if policy.ndim == 2 else {policy[s]: 1.0}
        const.append(sum(p * R[s, a] for a, p in dist.items()))
        coef[s] -= gamma * sum(p * P[a, s] for a, p in dist.items())
    return np.linalg.solve(coef, const)


def stopping_threshold(epsilon, gamma):
    if not epsilon > 0 or gamma < 0 or not gamma < 1:
        raise ValueError("range error")
    return epsilon * (1 - gamma) / gamma if gamma != 0 else float("inf")


def sweep(R, P, gamma, V):
    values, actions = [], []
    for s in range(len(R)):
        q = R[s] + gamma * P[:, s] @ V
        values.append(q.max())
        actions.append(q.argmax())
    return np.array(values), np.array(actions)


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, residuals, count = np.zeros(len(R)), [], 0
    while max_sweeps is None or count <= max_sweeps:
        new, policy = sweep(R, P, gamma, V)
        residuals.append(np.abs(new - V).max())
        V = new
        count += 1
        if residuals[-1] <= tol:
            break
    return V, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    if policy is None:
        policy = np.zeros(len(R), dtype=int)
    history = []
    while True:
        V = policy_evaluation(R, P, gamma, policy)
        new = sweep(R, P, gamma, V)[1]
        history.append(new)
        if np.array_equal(new, policy):
            return V, new, history
        policy = new
