import numpy as np


def successors(P):
    A, S, _ = P.shape
    return {
        (s, a): [(t, float(P[a, s, t])) for t in range(S) if P[a, s, t] > 0]
        for s in range(S)
        for a in range(A)
    }


def q_dict(R, succ, gamma, V, s):
    return {
        a: float(R[s, a]) + gamma * sum(p * V[t] for t, p in succ[s, a]) for a in range(R.shape[1])
    }


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    lhs, rhs = np.identity(S), np.zeros(S)
    for (s, a), outcomes in successors(P).items():
        weight = policy[s, a] if policy.ndim > 1 else int(policy[s] == a)
        rhs[s] += weight * R[s, a]
        for t, p in outcomes:
            lhs[s, t] -= weight * p * gamma
    return np.linalg.solve(lhs, rhs).tolist()


def stopping_threshold(epsilon, gamma):
    if min(epsilon, 1 - gamma) <= 0 or gamma < 0:
        raise ValueError("out of range")
    if not gamma:
        return np.inf
    horizon = gamma / (1 - gamma)
    return epsilon / horizon


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    succ = successors(P)
    states = range(R.shape[0])
    V = dict.fromkeys(states, 0.0)
    residuals = []
    while True:
        U = dict(V)
        for s in states:
            V[s] = max(q_dict(R, succ, gamma, U, s).values())
        residuals.append(max(abs(V[s] - U[s]) for s in states))
        if residuals[-1] <= tol or max_sweeps == len(residuals):
            break
    policy = []
    for s in states:
        q = q_dict(R, succ, gamma, V, s)
        policy.append(max(q, key=q.get))
    return [V[s] for s in states], policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    succ = successors(P)
    pi = np.array([0] * len(R) if policy is None else policy)
    history = []
    changed = 1
    while changed:
        history.append(pi.tolist())
        V = policy_evaluation(R, P, gamma, pi)
        changed = 0
        for s in range(len(R)):
            q = q_dict(R, succ, gamma, V, s)
            a = max(q, key=q.get)
            if q[a] - q[pi[s]] > 1e-10:
                pi[s] = a
                changed += 1
    return V, pi.tolist(), history
