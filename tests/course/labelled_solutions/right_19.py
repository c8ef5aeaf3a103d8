import numpy as np


class PlanningError(ValueError):
    pass


def _check(R, P):
    R, P = np.asarray(R, float), np.asarray(P, float)
    if P.shape != (R.shape[1], R.shape[0], R.shape[0]):
        raise PlanningError("shapes of R and P disagree")
    if not np.allclose(P.sum(axis=2), 1):
        raise PlanningError("rows of P must sum to one")
    return R, P


def policy_evaluation(R, P, gamma, policy):
    R, P = _check(R, P)
    idx = np.arange(len(R))
    policy = np.asarray(policy)
    if policy.shape == R.shape:
        r, T = (R * policy).sum(-1), np.matmul(policy[:, None, :], P.transpose(1, 0, 2))[:, 0]
    else:
        r, T = R[idx, policy], P[policy, idx, :]
    system = -gamma * T
    system[idx, idx] += 1
    return np.linalg.solve(system, r)


def stopping_threshold(epsilon, gamma):
    if not epsilon > 0:
        raise PlanningError("epsilon must be positive")
    if not 0 <= gamma < 1:
        raise PlanningError("the bound needs 0 <= gamma < 1")
    return np.float64("inf") if gamma == 0 else epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    R, P = _check(R, P)
    if not 0 <= gamma <= 1:
        raise PlanningError("gamma must be in [0, 1]")
    V, residuals = np.zeros(len(R)), np.empty(0)
    while residuals.size != max_sweeps:
        target = (R + gamma * P.dot(V).T).max(axis=1)
        residuals = np.append(residuals, np.fabs(target - V).max())
        V = target
        if residuals[-1] <= tol:
            break
    return V, (R + gamma * P.dot(V).T).argmax(axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    R, P = _check(R, P)
    policy = np.zeros(len(R), int) if policy is None else np.array(policy, int)
    history = []
    while True:
        history.append(policy.copy())
        V = policy_evaluation(R, P, gamma, policy)
        Q = R + gamma * P.dot(V).T
        advantage = Q - Q[np.arange(len(R)), policy][:, None]
        switch = advantage.max(axis=1) > 1e-10
        if not switch.any():
            return V, policy, history
        policy[switch] = advantage[switch].argmax(axis=1)
