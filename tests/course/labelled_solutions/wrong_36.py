import numpy as np


def bellman(R: np.ndarray, P: np.ndarray, gamma: float, V: np.ndarray) -> np.ndarray:
    """Action values, shape (S, A)."""
    return R + gamma * (P * V[None, None, :]).sum(axis=2).T


def policy_evaluation(R, P, gamma, policy):
    """Exact value of a policy."""
    eye = np.eye(R.shape[0])
    if policy.ndim == 2:
        return np.linalg.solve(
            eye - gamma * np.einsum("sa,ast->st", policy, P), (policy * R).sum(axis=1)
        )
    s = np.arange(R.shape[0])
    return np.linalg.solve(eye - gamma * P[policy, s], R[s, policy])


def stopping_threshold(epsilon, gamma):
    """Residual that guarantees an error of epsilon."""
    if epsilon <= 0.0 or not 0.0 <= gamma < 1.0:
        raise ValueError("epsilon or gamma out of range")
    return float(epsilon * (1 - gamma) / gamma) if gamma > 0.0 else float("inf")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    """Synchronous value iteration."""
    limit = np.inf if max_sweeps is None else max_sweeps
    V, residuals = np.zeros(R.shape[0]), []
    while len(residuals) < limit:
        V_new = bellman(R, P, gamma, V).max(axis=1)
        residuals.append(np.abs(np.max(V_new - V)))
        V = V_new
        if residuals[-1] <= tol:
            break
    return V, bellman(R, P, gamma, V).argmax(axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    """Howard's algorithm."""
    policy = np.zeros(R.shape[0], dtype=int) if policy is None else policy.copy()
    history = []
    while True:
        history.append(policy)
        V = policy_evaluation(R, P, gamma, policy)
        policy = bellman(R, P, gamma, V).argmax(axis=1)
        if np.array_equal(policy, history[-1]):
            return V, policy, history
