import math


def backup(R, P, gamma, V, s, a):
    return R[s][a] + gamma * sum(p * v for p, v in zip(P[a][s], V))


def policy_evaluation(R, P, gamma, policy):
    R, P, policy = R.tolist(), P.tolist(), list(policy)
    weights = []
    for row in policy:
        if hasattr(row, "__len__"):
            weights.append([(a, float(w)) for a, w in enumerate(row) if w > 0])
        else:
            weights.append([(int(row), 1.0)])
    theta = stopping_threshold(5e-7, gamma)
    V = [0.0] * len(R)
    while True:
        W = [sum(w * backup(R, P, gamma, V, s, a) for a, w in weights[s]) for s in range(len(R))]
        if max(abs(x - y) for x, y in zip(V, W)) <= theta:
            return W
        V = W


def stopping_threshold(epsilon, gamma):
    if not epsilon > 0 or not 0 <= gamma < 1:
        raise ValueError("bad arguments")
    return epsilon * (1 - gamma) / gamma if gamma else math.inf


def greedy(R, P, gamma, V):
    return [max(range(len(P)), key=lambda a: backup(R, P, gamma, V, s, a)) for s in range(len(R))]


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    R, P = R.tolist(), P.tolist()
    V = [0.0 for _ in R]
    residuals = []
    while max_sweeps is None or len(residuals) < max_sweeps:
        W = [max(backup(R, P, gamma, V, s, a) for a in range(len(P))) for s in range(len(R))]
        residuals.append(max(abs(x - y) for x, y in zip(V, W)))
        V = W
        if residuals[-1] < tol or residuals[-1] == 0:
            break
    return V, greedy(R, P, gamma, V), residuals


def policy_iteration(R, P, gamma, policy=None):
    pi = [0] * len(R) if policy is None else [int(a) for a in policy]
    history = []
    while pi not in history:
        history.append(pi)
        V = policy_evaluation(R, P, gamma, pi)
        pi = greedy(R, P, gamma, V)
    return V, history[-1], history
