import numpy as np


def policy_evaluation(R, P, gamma, policy):
    num_s = R.shape[0]
    reward_vec = np.empty(num_s)
    trans_mat = np.empty((num_s, num_s))
    deterministic = policy.ndim == 1
    for s in range(num_s):
        reward_vec[s] = R[s, policy[s]] if deterministic else R[s] @ policy[s]
        trans_mat[s] = P[policy[s], s] if deterministic else P[:, s].T @ policy[s]
    return np.linalg.solve(np.eye(num_s) - gamma * trans_mat, reward_vec)


def stopping_threshold(epsilon, gamma):
    if gamma == 0:
        return float("inf")
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError("epsilon must be positive, gamma in [0, 1)")
    return epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    value = np.zeros(R.shape[0])
    residuals = []
    keep_going = True
    while keep_going:
        q = R + np.array([gamma * m @ value for m in P]).T
        residuals.append(np.abs(q.max(1) - value).max())
        value = q.max(1)
        if residuals[-1] <= tol:
            keep_going = False
        if max_sweeps is not None and len(residuals) >= max_sweeps:
            keep_going = False
    return value, q.argmax(1), residuals


def policy_iteration(R, P, gamma, policy=None):
    if policy is None:
        policy = np.full(R.shape[0], 0)
    history = []
    while True:
        print("round", len(history), policy)
        history.append(policy.copy())
        value = policy_evaluation(R, P, gamma, policy)
        policy = (R + np.array([gamma * m @ value for m in P]).T).argmax(1)
        if (policy == history[-1]).all():
            return value, policy, history
