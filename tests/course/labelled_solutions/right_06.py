import numpy as np


def policy_evaluation(R, P, gamma, policy, theta=1e-10):
    nS, nA = R.shape
    if len(policy.shape) == 1:
        probs = np.zeros((nS, nA))
        for s in range(nS):
            probs[s, int(policy[s])] = 1
    else:
        probs = policy
    V = np.zeros(nS)
    while True:
        delta = 0.0
        for s in range(nS):
            v = probs[s] @ (R[s] + gamma * (P[:, s] @ V))
            delta = max(delta, abs(v - V[s]))
            V[s] = v
        if delta < theta:
            return V


def stopping_threshold(epsilon, gamma):
    if not epsilon > 0:
        raise ValueError("epsilon")
    if not 0 <= gamma < 1:
        raise ValueError("gamma")
    try:
        return float(epsilon) * (1 - float(gamma)) / float(gamma)
    except ZeroDivisionError:
        return float("inf")


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    nS, nA = R.shape
    V = np.zeros(nS)
    policy = np.zeros(nS)
    residuals = []
    sweep = 0
    while True:
        sweep += 1
        Q = np.zeros((nS, nA))
        for s in range(nS):
            for a in range(nA):
                Q[s][a] = R[s][a] + gamma * P[a][s].dot(V)
            policy[s] = np.argmax(Q[s])
        residuals.append(max(abs(Q.max(axis=1) - V)))
        V = Q.max(axis=1)
        if residuals[-1] <= tol or sweep == max_sweeps:
            print("value iteration finished after", sweep, "sweeps")
            return V, policy, residuals


def policy_iteration(R, P, gamma, policy=None):
    nS, nA = R.shape
    current = np.zeros(nS) if policy is None else np.array(policy, dtype=float)
    history = [current]
    while True:
        V = policy_evaluation(R, P, gamma, current)
        improved = np.zeros(nS)
        for s in range(nS):
            improved[s] = np.argmax(R[s] + gamma * (P[:, s] @ V))
        history.append(improved)
        print("changed", int((improved != current).sum()), "states")
        if (improved == current).all():
            return V, improved, history
        current = improved
