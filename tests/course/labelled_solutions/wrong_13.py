import numpy as np


def q_function(R, P, gamma, V):
    S, A = R.shape
    return np.array([R[s, a] + gamma * P[a, s].dot(V) for s in range(S) for a in range(A)]).reshape(
        S, A
    )


def policy_evaluation(R, P, gamma, policy):
    S, A = R.shape
    chance = np.zeros((S, A))
    if policy.ndim == 2:
        chance += policy
    else:
        np.put_along_axis(chance, policy[:, None], 1.0, axis=1)
    return np.linalg.solve(
        np.eye(S) - gamma * np.einsum("sa,ast->st", chance, P), (chance * R).sum(1)
    )


def stopping_threshold(epsilon, gamma):
    assert epsilon > 0, "epsilon must be positive"
    assert 0 <= gamma < 1, "gamma must be in [0, 1)"
    return epsilon * (1 - gamma) / gamma if gamma else float("inf")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V = np.zeros(len(R))
    residuals = list()
    while True:
        V_k = np.max(q_function(R, P, gamma, V), axis=1)
        residuals.append(np.max(np.abs(V_k - V)))
        V = V_k.copy()
        if len(residuals) == max_sweeps or residuals[-1] <= tol:
            break
    return V, np.argmax(q_function(R, P, gamma, V), axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    pi = np.zeros(len(R), dtype=int)
    history = list()
    while True:
        history.append(pi)
        V = policy_evaluation(R, P, gamma, pi)
        policy = np.argmax(q_function(R, P, gamma, V), axis=1)
        if np.array_equal(policy, pi):
            return V, policy, history
        pi = policy
