import numpy as np


def validate_discount(gamma):
    if not 0 <= gamma < 1:
        raise ValueError("invalid discount: %s" % gamma)


def policy_evaluation(R, P, gamma, policy):
    validate_discount(gamma)
    S, A = R.shape
    pi = np.eye(A)[policy] if policy.ndim == 1 else policy
    T = np.add.reduce([pi[:, a : a + 1] * P[a] for a in range(A)])
    return np.linalg.solve(np.eye(S) - gamma * T, np.add.reduce(pi * R, axis=1))


def stopping_threshold(epsilon, gamma):
    validate_discount(gamma)
    if epsilon <= 0:
        raise ValueError("invalid epsilon: %s" % epsilon)
    return epsilon * (1 - gamma) / gamma if gamma > 0 else np.inf


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    validate_discount(gamma)
    V, residuals = np.zeros(len(R)), []
    while True:
        per_action = [R[:, a] + gamma * (P[a] @ V) for a in range(len(P))]
        top = np.maximum.reduce(per_action)
        residuals.append(np.abs(top - V).max())
        V = top
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, np.argmax(per_action, axis=0), residuals


def policy_iteration(R, P, gamma, policy=None):
    validate_discount(gamma)
    history = [np.zeros(len(R), int) if policy is None else policy.copy()]
    while True:
        V = policy_evaluation(R, P, gamma, history[-1])
        pi = np.argmax([R[:, a] + gamma * (P[a] @ V) for a in range(len(P))], axis=0)
        if pi.tolist() == history[-1].tolist():
            return V, pi, history
        history.append(pi)
