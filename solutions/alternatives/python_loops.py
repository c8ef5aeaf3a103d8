"""Loops three deep, lists for results, iteration for evaluation, and `<` against tol."""


def q_value(R, P, gamma, V, s, a):
    total = 0.0
    for t in range(len(V)):
        total += P[a][s][t] * V[t]
    return R[s][a] + gamma * total


def policy_evaluation(R, P, gamma, policy):
    n_states, n_actions = R.shape
    V = [0.0] * n_states
    while True:
        delta = 0.0
        for s in range(n_states):
            if len(policy.shape) == 1:
                value = q_value(R, P, gamma, V, s, policy[s])
            else:
                value = 0.0
                for a in range(n_actions):
                    value += policy[s][a] * q_value(R, P, gamma, V, s, a)
            delta = max(delta, abs(value - V[s]))
            V[s] = value
        if delta * gamma < 1e-7 * (1 - gamma):
            return V


def stopping_threshold(epsilon, gamma):
    if not epsilon > 0:
        raise ValueError("bad epsilon")
    if not 0 <= gamma < 1:
        raise ValueError("bad gamma")
    return float("inf") if gamma == 0 else epsilon / gamma - epsilon


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    n_states, n_actions = R.shape
    V = [0.0] * n_states
    policy = [0] * n_states
    residuals = []
    while True:
        old = list(V)
        for s in range(n_states):
            best = float("-inf")
            for a in range(n_actions):
                q = q_value(R, P, gamma, old, s, a)
                if q >= best:
                    best, policy[s] = q, a
            V[s] = best
        residuals.append(max(abs(V[s] - old[s]) for s in range(n_states)))
        if residuals[-1] < tol or len(residuals) == max_sweeps:
            return [V, policy, residuals]


def policy_iteration(R, P, gamma, policy=None):
    import numpy as np

    n_states, n_actions = R.shape
    current = [0] * n_states if policy is None else list(policy)
    history = [list(current)]
    stable = False
    while not stable:
        V = policy_evaluation(R, P, gamma, np.array(current))
        stable = True
        for s in range(n_states):
            action = max(range(n_actions), key=lambda a: q_value(R, P, gamma, V, s, a))
            if action != current[s]:
                stable = False
            current[s] = action
        history.append(list(current))
    return V, current, history
