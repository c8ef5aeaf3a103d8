import numpy as np


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    system = np.zeros((S, S + 1))
    for s in range(S):
        mix = policy[s] if policy.ndim == 2 else np.eye(A)[policy[s]]
        system[s, :S] = -gamma * mix @ P[:, s]
        system[s, s] += 1
        system[s, S] = mix @ R[s]
    return np.linalg.solve(system[:, :S], system[:, S])


def stopping_threshold(epsilon, gamma):
    if any([epsilon <= 0, gamma < 0, gamma >= 1]):
        raise ValueError("illegal argument")
    return epsilon * (1 - gamma) / gamma if gamma > 0 else np.inf


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    if max_sweeps is None:
        max_sweeps = 10000
    V = np.zeros(R.shape[0])
    residuals = []
    for _ in range(max_sweeps):
        Q = np.array([R[:, a] + gamma * P[a].dot(V) for a in range(R.shape[1])])
        diff = np.abs(Q.max(axis=0) - V)
        V = Q.max(axis=0)
        residuals.append(diff.max())
        if (diff <= tol).all():
            break
    return V, Q.argmax(axis=0), residuals


def policy_iteration(R, P, gamma, policy=None):
    history = []
    upcoming = np.zeros(R.shape[0], dtype=int) if policy is None else np.array(policy)
    while True:
        policy = upcoming
        history.append(policy)
        V = policy_evaluation(R, P, gamma, policy)
        upcoming = np.array([R[:, a] + gamma * P[a].dot(V) for a in range(R.shape[1])]).argmax(
            axis=0
        )
        if not (upcoming != policy).any():
            break
    return V, policy, history
