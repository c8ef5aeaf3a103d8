import numpy as np


def q_row(s, V, R, P, gamma):
    return R[s, :] + gamma * np.matmul(P[:, s, :], V)


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    dist = np.array([np.arange(A) == a for a in policy], float) if policy.ndim == 1 else policy
    T = np.stack([dist[s] @ P[:, s, :] for s in range(S)])
    return np.linalg.solve(np.eye(S) - gamma * T, np.einsum("sa,sa->s", dist, R))


def stopping_threshold(epsilon, gamma):
    if not epsilon > 0:
        raise ValueError("epsilon must be > 0")
    if not 0 <= gamma < 1:
        raise ValueError("gamma must be in [0, 1)")
    return np.inf if gamma == 0 else (1 - gamma) * epsilon / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S = len(R)
    V = np.zeros(S)
    residuals = []
    while True:
        delta = 0
        V_next = np.empty(S)
        for s in range(S):
            V_next[s] = q_row(s, V, R, P, gamma).max()
            delta = max(delta, V_next[s] - V[s])
        V = V_next
        residuals.append(delta)
        if delta <= tol or len(residuals) == max_sweeps:
            break
    print("sweeps:", len(residuals))
    return V, [q_row(s, V, R, P, gamma).argmax() for s in range(S)], residuals


def policy_iteration(R, P, gamma, policy=None):
    S = len(R)
    history = [[0] * S if policy is None else list(policy)]
    while len(history) == 1 or history[-1] != history[-2]:
        V = policy_evaluation(R, P, gamma, np.array(history[-1]))
        history.append([q_row(s, V, R, P, gamma).argmax() for s in range(S)])
    return V, history[-1], history
