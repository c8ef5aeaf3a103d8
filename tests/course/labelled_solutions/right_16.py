import numpy as np


def policy_evaluation(R, P, gamma, policy):
    """Solve for Q over state-action pairs, then average."""
    S, A = R.shape
    pi = np.eye(A)[policy] if policy.ndim == 1 else policy
    step = np.einsum("ast,tb->satb", P, pi).reshape(S * A, S * A)
    q = np.linalg.solve(np.eye(S * A) - gamma * step, R.reshape(-1))
    return (q.reshape(S, A) * pi).sum(axis=1)


def stopping_threshold(epsilon, gamma):
    if not (0 <= gamma < 1 and 0 < epsilon):
        raise ValueError("expected 0 <= gamma < 1 and epsilon > 0")
    return ((1 - gamma) / gamma) * epsilon if gamma > 0 else float("inf")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    S, A = R.shape
    flat = P.swapaxes(0, 1).reshape(S * A, S)
    Q = np.zeros((S, A))
    residuals = []
    while True:
        V = Q.max(axis=1)
        Q = R + gamma * (flat @ V).reshape(S, A)
        residuals.append(np.abs(Q.max(axis=1) - V).max().item())
        if residuals[-1] <= tol or len(residuals) >= (max_sweeps or np.inf):
            return Q.max(axis=1), Q.argmax(axis=1), residuals


def policy_iteration(R, P, gamma, policy=None):
    pi = np.zeros(len(R), int) if policy is None else np.array(policy)
    visited = {}
    while pi.tobytes() not in visited:
        visited[pi.tobytes()] = last = pi
        V = policy_evaluation(R, P, gamma, pi)
        pi = (R + gamma * (P * V).sum(axis=2).T).argmax(axis=1).astype(pi.dtype)
    return V, last, list(visited.values())
