import numpy as np


def policy_evaluation(R, P, discount, policy):
    n = len(policy)
    if policy.ndim == 1:
        step = np.array([P[a, i] for i, a in enumerate(policy)])
        gain = np.array([R[i, a] for i, a in enumerate(policy)])
    else:
        step = np.array([w @ P[:, i] for i, w in enumerate(policy)])
        gain = np.array([w @ R[i] for i, w in enumerate(policy)])
    return np.linalg.solve(np.eye(n) - discount * step, gain)


def stopping_threshold(epsilon, discount):
    if epsilon <= 0 or discount < 0 or discount >= 1:
        raise ValueError("check your arguments")
    if discount == 0:
        return np.inf
    return epsilon * (1 - discount) / discount


def value_iteration(R, P, discount, tol=1e-9, max_sweeps=None):
    n = len(R)
    U = np.zeros(n)
    residuals = []
    while max_sweeps is None or len(residuals) < max_sweeps:
        U_prime = np.zeros(n)
        for i in range(n):
            U_prime[i] = np.max(R[i] + discount * P[:, i] @ U)
        residuals.append(np.max(np.abs(U_prime - U)))
        if residuals[-1] <= tol:
            break
        U = U_prime
    return U, np.array([np.argmax(R[i] + discount * P[:, i] @ U) for i in range(n)]), residuals


def policy_iteration(R, P, discount, policy=None):
    n = len(R)
    pi = np.zeros(n, dtype=int) if policy is None else np.array(policy)
    history, unchanged = [], False
    while not unchanged:
        U = policy_evaluation(R, P, discount, pi)
        history.append(pi.copy())
        unchanged = True
        for i in range(n):
            q = R[i] + discount * P[:, i] @ U
            if q.max() > q[pi[i]] + 1e-10:
                pi[i] = q.argmax()
                unchanged = False
    return U, pi, history
