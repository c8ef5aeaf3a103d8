"""No NumPy needed: Gaussian elimination by hand."""


def _gauss(M):
    n = len(M)
    for c in range(n):
        p = max(range(c, n), key=lambda i: abs(M[i][c]))
        M[c], M[p] = M[p], M[c]
        for i in range(n):
            if i != c:
                f = M[i][c] / M[c][c]
                M[i] = [x - f * y for x, y in zip(M[i], M[c])]
    return [M[i][n] / M[i][i] for i in range(n)]


def _table(R, P, gamma, V):
    out = []
    for s in range(len(R)):
        row = []
        for a in range(len(P)):
            future = 0.0
            for t, p in enumerate(P[a][s]):
                if p:
                    future += p * V[t]
            row.append(float(R[s][a] + gamma * future))
        out.append(row)
    return out


def policy_evaluation(R, P, gamma, policy):
    n, m = len(R), len(P)
    rows = []
    for s in range(n):
        try:
            w = list(policy[s])
        except TypeError:
            w = [float(a == policy[s]) for a in range(m)]
        row = [(s == t) - gamma * sum(w[a] * P[a][s][t] for a in range(m)) for t in range(n)]
        rows.append(row + [sum(w[a] * R[s][a] for a in range(m))])
    return _gauss(rows)


def stopping_threshold(epsilon, gamma):
    ok = epsilon > 0 and 0 <= gamma < 1
    if not ok:
        raise ValueError("invalid epsilon or gamma")
    return (epsilon - epsilon * gamma) / gamma if gamma > 0 else float("inf")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, residuals = [0] * len(R), []
    left = float("inf") if max_sweeps is None else max_sweeps
    while left > 0:
        left -= 1
        Q = _table(R, P, gamma, V)
        residuals += [max(abs(max(q) - v) for q, v in zip(Q, V))]
        V = list(map(max, Q))
        if residuals[-1] <= tol:
            left = 0
    return [V, [q.index(max(q)) for q in Q], residuals]


def policy_iteration(R, P, gamma, policy=None, _trail=()):
    policy = [0] * len(R) if policy is None else [int(a) for a in policy]
    V = policy_evaluation(R, P, gamma, policy)
    Q = _table(R, P, gamma, V)
    nxt = [a if q[a] >= max(q) - 1e-10 else q.index(max(q)) for a, q in zip(policy, Q)]
    if nxt == policy:
        return [V, policy, list(_trail) + [policy]]
    return policy_iteration(R, P, gamma, nxt, _trail + (policy,))
