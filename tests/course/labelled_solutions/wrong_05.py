import numpy as np


def policy_evaluation(R, P, gamma, policy):
    states = np.arange(R.shape[0])
    if np.ndim(policy) == 1:
        r_pi, P_pi = R[states, policy], P[policy, states]
    else:
        r_pi = np.einsum("ij,ij->i", policy, R)
        P_pi = np.einsum("ij,jik->ki", policy, P)
    return np.linalg.solve(np.eye(states.size) - gamma * P_pi, r_pi)


def stopping_threshold(epsilon, gamma):
    if not (epsilon > 0 and 0 <= gamma < 1):
        raise ValueError(f"{epsilon=}, {gamma=}")
    return epsilon * (1 / gamma - 1) if gamma else np.inf


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, residuals = np.zeros(R.shape[0]), []
    while not residuals or (residuals[-1] > tol and len(residuals) != max_sweeps):
        Q = R + gamma * np.einsum("jik,k->ij", P, V)
        residuals.append(np.linalg.norm(Q.max(-1) - V, ord=np.inf))
        V = Q.max(-1)
    return V, Q.argmax(-1), residuals


def policy_iteration(R, P, gamma, policy=None):
    history = [np.zeros(R.shape[0], int) if policy is None else np.array(policy)]
    while True:
        V = policy_evaluation(R, P, gamma, history[-1])
        nxt = (R + gamma * np.einsum("jik,k->ij", P, V)).argmax(-1)
        if any(np.array_equal(nxt, h) for h in history):
            return V, history[-1], history
        history.append(nxt)
