import numpy as np


def policy_evaluation(R, P, gamma, policy):
    size, acts = R.shape
    mat, vec = np.eye(size), np.zeros(size)
    for i in range(size):
        for j in range(acts):
            p = (policy[i] == j) * 1.0 if policy.ndim == 1 else policy[i][j]
            if p == 0:
                continue
            vec[i] += p * R[i][j]
            mat[i] -= p * gamma * P[j][i]
    return list(np.linalg.solve(mat, vec))


def stopping_threshold(epsilon, gamma):
    if not 0 <= gamma < 1 or epsilon <= 0:
        raise ValueError("not defined here")
    return epsilon * (1 - gamma) / gamma if gamma > 0 else float("inf")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    size, acts = R.shape
    V, residuals = np.zeros(size), []
    while True:
        prev = V
        V = np.array(
            [max(R[i][j] + gamma * P[j][i] @ prev for j in range(acts)) for i in range(size)]
        )
        residuals.append(abs(V - prev).max())
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            break
    policy = []
    for i in range(size):
        policy.append(int(np.argmax([P[j][i] @ V for j in range(acts)])))
    return list(V), policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    size, acts = R.shape
    now = [0] * size if policy is None else list(policy)
    history = []
    while history[-1:] != [now]:
        history.append(now)
        V = policy_evaluation(R, P, gamma, np.array(now))
        now = [
            int(np.argmax([R[i][j] + gamma * P[j][i] @ V for j in range(acts)]))
            for i in range(size)
        ]
    return V, now, history
