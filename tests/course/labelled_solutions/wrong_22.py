import numpy as np


def calc_q(R, P, gamma, V, s):
    qs = []
    for a in range(len(P)):
        qs.append(R[s][a] + gamma * sum(P[a][s] * V))
    return qs


def policy_evaluation(R, P, gamma, policy):
    N = len(R)
    X = np.identity(N)
    y = np.zeros(N)
    for s in range(N):
        if policy.ndim == 1:
            X[s] -= gamma * P[policy[s]][s]
            y[s] = R[s][policy[s]]
        else:
            X[s] -= gamma * np.dot(policy[s], P[:, s])
            y[s] = np.dot(policy[s], R[s])
    return np.linalg.solve(X, y)


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0:
        raise ValueError
    if gamma < 0:
        raise ValueError
    if gamma >= 1:
        raise ValueError
    if gamma == 0:
        return float("inf")
    return epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    N = len(R)
    V = np.zeros(N)
    residuals = []
    while True:
        newV = np.array([max(calc_q(R, P, gamma, V, s)) for s in range(N)])
        residuals.append(max(abs(newV - V)))
        V = newV
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            break
    return V, [np.argmax(calc_q(R, P, gamma, V, s)) for s in range(N)], residuals


def policy_iteration(R, P, gamma, policy=None):
    N = len(R)
    pol = np.zeros(N, dtype=int) if policy is None else policy.copy()
    history = []
    done = False
    while not done:
        history.append(pol.copy())
        V = policy_evaluation(R, P, gamma, pol)
        for s in range(N):
            best = np.argmax(calc_q(R, P, gamma, V, s))
            done = best == pol[s]
            pol[s] = best
    return V, history[-1], history
