import numpy as np


def absorbing(R, P):
    return [s for s in range(len(R)) if (P[:, s, s] == 1).all() and (R[s] == 0).all()]


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    live = [s for s in range(S) if s not in absorbing(R, P)]
    V = np.zeros(S)
    if not live:
        return V
    pi = policy if policy.ndim == 2 else np.eye(A)[policy]
    T = np.array([pi[s] @ P[:, s, :] for s in live])[:, live]
    r = np.array([pi[s] @ R[s] for s in live])
    V[live] = np.linalg.solve(np.eye(len(live)) - gamma * T, r)
    return V


def stopping_threshold(epsilon, gamma):
    valid = (epsilon > 0) and (gamma >= 0) and (gamma < 1)
    if valid == False:
        raise ValueError("epsilon > 0 and 0 <= gamma < 1 are required")
    if gamma == 0:
        return 1e999
    return epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    ends = set(absorbing(R, P))
    V, policy, residuals = np.zeros(S), np.zeros(S, dtype=np.uint8), []
    while True:
        nxt = np.zeros(S)
        biggest = 0
        for s in range(S):
            if s in ends:
                continue
            q = R[s] + gamma * P[:, s] @ V
            policy[s] = q.argmax()
            nxt[s] = q[policy[s]]
            if abs(nxt[s] - V[s]) > biggest:
                biggest = abs(nxt[s] - V[s])
        V = nxt
        residuals.append(biggest)
        if biggest <= tol or len(residuals) == max_sweeps:
            return V, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    S, A = R.shape
    ends = set(absorbing(R, P))
    policy = np.zeros(S, dtype=int) if policy is None else np.copy(policy)
    history = []
    while True:
        history.append(tuple(policy))
        V = policy_evaluation(R, P, gamma, policy)
        for s in set(range(S)) - ends:
            policy[s] = np.argmax(R[s] + gamma * P[:, s] @ V)
        if tuple(policy) == history[-1]:
            return V, tuple(policy), tuple(history)
