import numpy as np

MAX_ROUNDS = 20


def q_table(R, P, gamma, V):
    Q = np.zeros_like(R)
    for s in range(R.shape[0]):
        for a in range(R.shape[1]):
            Q[s, a] = R[s, a] + gamma * np.dot(P[a, s, :], V)
    return Q


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    weights = policy
    if policy.shape != (S, A):
        weights = np.zeros((S, A))
        weights[np.arange(S), policy] = 1
    T = np.sum(P.transpose(1, 2, 0) * weights[:, None, :], axis=2)
    return np.linalg.solve(np.eye(S) - gamma * T, np.sum(weights * R, axis=1))


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma < 0 or gamma >= 1:
        raise ValueError("Bad parameters: %r %r" % (epsilon, gamma))
    return np.inf if gamma == 0 else epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V = np.zeros(R.shape[0])
    residuals = []
    residual = np.inf
    while residual > tol and (max_sweeps is None or len(residuals) < max_sweeps):
        V_old = V
        V = q_table(R, P, gamma, V_old).max(axis=1)
        residual = np.abs(V - V_old).max()
        residuals.append(residual)
    return V, q_table(R, P, gamma, V).argmax(axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    policy = np.zeros(R.shape[0], dtype=int) if policy is None else policy.copy()
    history = []
    for _ in range(MAX_ROUNDS):
        history.append(policy)
        V = policy_evaluation(R, P, gamma, policy)
        policy = q_table(R, P, gamma, V).argmax(axis=1)
        if np.array_equal(policy, history[-1]):
            break
    return V, history[-1], history
