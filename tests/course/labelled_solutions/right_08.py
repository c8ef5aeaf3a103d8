import numpy as np


def policy_evaluation(R, P, gamma, policy):
    """Sum the discounted series, doubling the horizon each step."""
    S, A = R.shape
    w = policy if policy.ndim == 2 else (policy[:, None] == np.arange(A)) * 1.0
    V = (w * R).sum(1)
    M = gamma * (w.T[:, :, None] * P).sum(0)
    while M.max() > 1e-18:
        V = V + M @ V
        M = M @ M
    return V


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or not (0 <= gamma < 1):
        raise ValueError(f"epsilon={epsilon}, gamma={gamma}")
    with np.errstate(divide="ignore"):
        return np.divide(epsilon * (1.0 - gamma), gamma)


def _sweeps(R, P, gamma):
    V = np.zeros(R.shape[0])
    while True:
        Q = R.T + gamma * P @ V
        W = Q.max(0)
        yield W, Q.argmax(0), np.abs(W - V).max()
        V = W


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    residuals = []
    for V, policy, r in _sweeps(R, P, gamma):
        residuals.append(r)
        if r <= tol or len(residuals) == max_sweeps:
            return V, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    nxt = np.zeros(R.shape[0], dtype=np.int64) if policy is None else policy.astype(np.int64)
    history = []
    while not any((nxt == h).all() for h in history):
        history.append(nxt)
        V = policy_evaluation(R, P, gamma, nxt)
        nxt = (R.T + gamma * P @ V).argmax(0)
    return V, history[-1], history


if __name__ == "__main__":
    R = np.array([[1.0, 0.0], [0.0, 2.0]])
    P = np.array([np.eye(2), np.eye(2)[::-1]])
    print(value_iteration(R, P, 0.9)[:2])
    print(policy_iteration(R, P, 0.9))
