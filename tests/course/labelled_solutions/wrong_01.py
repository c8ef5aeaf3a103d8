import numpy as np


def extract_policy(R, P, values, discount=1.0):
    policy = np.zeros(len(values), dtype=int)
    for state in range(len(values)):
        q = np.zeros(len(P))
        for action in range(len(P)):
            q[action] = R[state, action] + discount * np.sum(P[action, state] * values)
        policy[state] = np.argmax(q)
    return policy


def policy_evaluation(R, P, gamma, policy):
    n = R.shape[0]
    if len(policy.shape) == 2:
        T, r = (P * policy.T[:, :, np.newaxis]).sum(0), (R * policy).sum(1)
    else:
        T = np.array([P[policy[s], s] for s in range(n)])
        r = np.array([R[s, policy[s]] for s in range(n)])
    return np.linalg.inv(np.eye(n) - gamma * T) @ r


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0:
        raise ValueError("epsilon")
    if gamma < 0 or gamma >= 1:
        raise ValueError("gamma")
    return epsilon * (1 - gamma) / gamma if gamma != 0 else np.inf


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    values = np.zeros(R.shape[0])
    residuals = []
    while True:
        updated = np.copy(values)
        for state in range(len(values)):
            updated[state] = max(R[state] + gamma * P[:, state] @ values)
        residuals.append(np.max(np.fabs(updated - values)))
        values = updated
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            break
    return values, extract_policy(R, P, values), residuals


def policy_iteration(R, P, gamma, policy=None):
    if policy is None:
        policy = np.zeros(R.shape[0], dtype=int)
    history = []
    while True:
        history.append(np.copy(policy))
        values = policy_evaluation(R, P, gamma, policy)
        new_policy = extract_policy(R, P, values, gamma)
        if np.all(new_policy == policy):
            return values, new_policy, history
        policy = new_policy
