import numpy as np


def policy_evaluation(R, P, gamma, policy):
    n = R.shape[0]
    if policy.ndim == 2:
        r = np.array([np.vdot(policy[s], R[s]) for s in range(n)])
        T = np.array([np.tensordot(policy[s], P[:, s], 1) for s in range(n)])
    else:
        r, T = R[np.arange(n), policy], P[policy, np.arange(n), :]
    return np.linalg.solve(gamma * T - np.eye(n), -r)


def stopping_threshold(epsilon, gamma):
    good = epsilon > 0 and 0 <= gamma < 1
    if not good:
        raise ValueError("bad epsilon or gamma")
    return np.inf if gamma == 0 else epsilon * (1 - gamma) / gamma


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    n = R.shape[0]
    cur, acts, res = np.zeros(n), np.zeros(n, int), []
    while not (res and (res[-1] <= tol or len(res) == max_sweeps)):
        prev, cur = cur, np.zeros(n)
        for s in range(n):
            q = R[s] + gamma * P[:, s] @ prev
            acts[s] = np.argsort(q)[-1]
            cur[s] = q[acts[s]]
        res.append(abs(cur - prev).max())
    return cur, acts, res


def policy_iteration(R, P, gamma, policy=None):
    n = R.shape[0]
    acts = np.zeros(n, int) if policy is None else policy.copy()
    history = []
    while True:
        history.append(acts.copy())
        V = policy_evaluation(R, P, gamma, acts)
        for s in range(n):
            q = R[s] + gamma * P[:, s] @ V
            if q.max() - q[acts[s]] > 1e-10:
                acts[s] = q.argmax()
                break
        else:
            return V, acts, history
