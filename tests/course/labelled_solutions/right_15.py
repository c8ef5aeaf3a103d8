import numpy as np


def expected_return(state, action, values, R, P, gamma):
    total = 0.0
    for next_state in np.nonzero(P[action, state])[0]:
        total += P[action, state, next_state] * values[next_state]
    return R[state, action] + gamma * total


def policy_evaluation(R, P, gamma, policy):
    n_states, n_actions = R.shape
    rewards, moves = [], []
    for state in range(n_states):
        if policy.ndim == 1:
            rewards.append(R[state, policy[state]])
            moves.append(P[policy[state], state])
        else:
            rewards.append(np.average(R[state], weights=policy[state]))
            moves.append(np.average(P[:, state], axis=0, weights=policy[state]))
    moves = np.array(moves)
    term = np.array(rewards)
    values = term.copy()
    while np.abs(term).max() > 1e-8 * (1 - gamma):
        term = gamma * moves @ term
        values += term
    return values


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0 or gamma >= 1 or gamma < 0:
        raise ValueError("Invalid input!")
    threshold = float("inf")
    if gamma > 0:
        threshold = epsilon * (1 - gamma) / gamma
    return threshold


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    n_states, n_actions = R.shape
    values = np.zeros(n_states)
    residuals = []
    converged = False
    while not converged and (max_sweeps is None or len(residuals) < max_sweeps):
        updated = np.full(n_states, -np.inf)
        actions = np.full(n_states, -1)
        for state, action in np.ndindex(n_states, n_actions):
            q = expected_return(state, action, values, R, P, gamma)
            if q > updated[state]:
                updated[state], actions[state] = q, action
        change = updated - values
        residuals.append(max(change.max(), -change.min()))
        converged = residuals[-1] <= tol
        values = updated
    return values, actions, residuals


def policy_iteration(R, P, gamma, policy=None):
    n_states, n_actions = R.shape
    if policy is None:
        policy = np.zeros(n_states, dtype=np.int32)
    history = []
    while True:
        history.append(np.copy(policy))
        values = policy_evaluation(R, P, gamma, policy)
        policy = np.copy(policy)
        for state in range(n_states):
            for action in range(n_actions):
                held = expected_return(state, policy[state], values, R, P, gamma)
                if expected_return(state, action, values, R, P, gamma) > held + 1e-10:
                    policy[state] = action
        if np.array_equal(policy, history[-1]):
            return values, policy, history
