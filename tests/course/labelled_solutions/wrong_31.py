import numpy as np


def action_value(R, P, gamma, V, s, a):
    return R[s, a] + gamma * float(P[a, s] @ V)


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    if policy.ndim == 1:
        policy = np.array([[float(a == b) for a in range(A)] for b in policy])
    lhs = [np.eye(S)[s] - gamma * policy[s] @ P[:, s] for s in range(S)]
    return np.linalg.solve(lhs, [policy[s] @ R[s] for s in range(S)])


def stopping_threshold(epsilon, gamma):
    in_range = 0 <= gamma < 1
    if epsilon <= 0 or not in_range:
        raise ValueError("can't compute the threshold")
    return epsilon * (1 - gamma) / gamma if gamma else float("inf")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    V, residuals = np.zeros(S), []
    while True:
        best = [max((action_value(R, P, gamma, V, s, a), a) for a in range(A)) for s in range(S)]
        W = np.array([v for v, _ in best])
        residuals.append(np.abs(W - V).max())
        V = W
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, [a for _, a in best], residuals


def policy_iteration(R, P, gamma, policy=None):
    S, A = R.shape
    pi = np.zeros(S, int) if policy is None else policy.copy()
    history, changed = [], True
    while changed:
        history.append(pi.copy())
        V = policy_evaluation(R, P, gamma, pi)
        changed = False
        for s in range(S):
            current = pi[s]
            best_q = action_value(R, P, gamma, V, s, current)
            for a in range(A):
                q = action_value(R, P, gamma, V, s, a)
                if a != current and q >= best_q:
                    best_q, pi[s], changed = q, a, True
    return V, pi, history
