import time
import numpy as np


def policy_evaluation(R, P, gamma, policy):
    S = P.shape[1]
    coeffs = np.zeros((S, S))
    const = np.zeros((S, 1))
    for s in range(S):
        choices = [(policy[s], 1.0)] if policy.ndim == 1 else enumerate(policy[s])
        for a, prob in choices:
            const[s, 0] -= prob * R[s, a]
            coeffs[s, :] += prob * gamma * P[a, s, :]
        coeffs[s, s] -= 1
    return np.linalg.solve(coeffs, const).flatten()


def stopping_threshold(epsilon, gamma):
    try:
        assert epsilon > 0
        assert 0 <= gamma < 1
    except AssertionError:
        raise ValueError("epsilon or gamma is out of range")
    if gamma == 0:
        return np.inf
    return epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    start = time.time()
    A, S, _ = P.shape
    V = [0.0] * S
    residuals = []
    i = 0
    while True:
        V_old = V[:]
        policy = []
        for s in range(S):
            options = []
            for a in range(A):
                ev = 0
                for s2 in range(S):
                    ev = ev + P[a, s, s2] * V_old[s2]
                options.append((R[s, a] + gamma * ev, a))
            options.sort()
            V[s] = options[-1][0]
            policy.append(options[-1][1])
        residuals.append(max([abs(V[s] - V_old[s]) for s in range(S)]))
        i += 1
        if residuals[i - 1] <= tol or i == max_sweeps:
            break
    print(f"VI: {i} sweeps in {time.time() - start:.2f}s")
    return np.array(V), np.array(policy), np.array(residuals)


def policy_iteration(R, P, gamma, policy=None):
    A, S, _ = P.shape
    new = np.zeros(S, dtype="int") if policy is None else policy.copy()
    old = None
    history = []
    while old is None or (old != new).any():
        old = new.copy()
        history.append(old)
        V = policy_evaluation(R, P, gamma, old)
        for s in range(S):
            new[s] = np.argmax([R[s, a] + gamma * sum(P[a, s] * V) for a in range(A)])
    return V, new, history


if __name__ == "__main__":
    print(stopping_threshold(0.01, 0.9))
