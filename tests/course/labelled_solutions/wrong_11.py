import numpy as np


def one_step_lookahead(state, V, R, P, discount_factor):
    A = np.zeros(R.shape[1])
    for a in range(R.shape[1]):
        A[a] = R[state, a]
        for next_state, prob in enumerate(P[a, state]):
            A[a] += discount_factor * prob * V[next_state]
    return A


def policy_evaluation(R, P, discount_factor, policy):
    nS, nA = R.shape
    if policy.ndim == 1:
        policy = np.eye(nA)[policy]
    P_pi = np.array([np.dot(policy[s], P[:, s, :]) for s in range(nS)])
    return np.linalg.solve(np.eye(nS) - discount_factor * P_pi, np.sum(policy * R, axis=1))


def stopping_threshold(epsilon, discount_factor):
    if epsilon <= 0 or not 0 <= discount_factor < 1:
        raise ValueError("invalid")
    if discount_factor == 0:
        return np.inf
    return epsilon * (1 - discount_factor) / discount_factor


def value_iteration(R, P, discount_factor, tol=1e-9, max_sweeps=None):
    V = np.zeros(len(R))
    residuals = []
    while True:
        delta = 0
        for s in range(len(R)):
            best_action_value = np.max(one_step_lookahead(s, V, R, P, discount_factor))
            delta = max(delta, np.abs(best_action_value - V[s]))
            V[s] = best_action_value
        residuals.append(delta)
        if delta <= tol or len(residuals) == max_sweeps:
            break
    policy = [np.argmax(one_step_lookahead(s, V, R, P, discount_factor)) for s in range(len(R))]
    return V, np.array(policy), residuals


def policy_iteration(R, P, discount_factor, policy=None):
    policy = np.zeros(len(R), dtype=int) if policy is None else policy.copy()
    history = []
    while True:
        V = policy_evaluation(R, P, discount_factor, policy)
        history.append(policy.copy())
        policy_stable = True
        for s in range(len(R)):
            best_a = np.argmax(one_step_lookahead(s, V, R, P, discount_factor))
            if policy[s] != best_a:
                policy_stable = False
            policy[s] = best_a
        if policy_stable:
            return V, policy, history
