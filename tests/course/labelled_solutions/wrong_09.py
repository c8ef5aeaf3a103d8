import numpy as np


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    r, T = np.zeros(S), np.zeros((S, S))
    for a in range(A):
        share = policy[:, a] if policy.ndim == 2 else (policy == a)
        r += share * R[:, a]
        T += share[:, None] * P[a]
    return np.linalg.solve(np.eye(S) - gamma * T, r)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or not 0 <= gamma < 1:
        raise ValueError("epsilon > 0 and 0 <= gamma < 1, please")
    if gamma:
        return epsilon * (1 - gamma) / gamma
    return np.inf


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    src, dst = np.zeros(S), np.zeros(S)
    policy, residuals = [0] * S, []
    while len(residuals) != max_sweeps:
        for s in range(S):
            q = R[s] + gamma * P[:, s].dot(src)
            dst[s], policy[s] = q.max(), int(q.argmax())
        residuals.append(np.abs(dst - src).max())
        if residuals[-1] <= tol:
            break
        src, dst = dst, src
    return dst, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    S, A = R.shape
    history = [[0] * S if policy is None else policy.tolist()]
    while True:
        V = policy_evaluation(R, P, gamma, np.array(history[-1]))
        new = [int((R[s] + gamma * P[:, s].dot(V)).argmax()) for s in range(S)]
        if new == history[-1]:
            return V, new, history
        history.append(new)


if __name__ == "__main__":
    print(value_iteration(np.ones((1, 1)), np.ones((1, 1, 1)), 0.5)[0])
