import numpy as np

GAMMA = 0.99


def solve_chain(r, T, gamma=GAMMA):
    return np.linalg.solve(np.eye(len(r)) - gamma * T, r)


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    if policy.ndim == 1:
        return solve_chain(R[np.arange(S), policy], P[policy, np.arange(S)], gamma)
    r, T = np.zeros(S), np.zeros((S, S))
    for s in range(S):
        for a in range(A):
            r[s] += policy[s, a] * R[s, a]
            T[s] += policy[s, a] * P[a, s]
    return solve_chain(r, T)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma < 0 or 1 <= gamma:
        raise ValueError("need epsilon > 0, 0 <= gamma < 1")
    return (epsilon - gamma * epsilon) / gamma if gamma else float("inf")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    V, pi, residuals = np.zeros(S), np.zeros(S), []
    k = 0
    while max_sweeps is None or k < max_sweeps:
        last = V.copy()
        for s in range(S):
            q = [R[s, a] + gamma * P[a, s] @ last for a in range(A)]
            V[s], pi[s] = np.max(q), np.argmax(q)
        residuals.append(np.abs(V - last).max())
        if residuals[k] <= tol:
            break
        k += 1
    return V, pi, residuals


def policy_iteration(R, P, gamma, policy=None):
    S, A = R.shape
    pi = np.zeros(S, int) if policy is None else policy.copy()
    history = []
    while True:
        history.append(pi.copy())
        V = policy_evaluation(R, P, gamma, pi)
        for s in range(S):
            pi[s] = np.argmax([R[s, a] + gamma * P[a, s] @ V for a in range(A)])
        if np.count_nonzero(pi != history[-1]) == 0:
            return V, pi, history
