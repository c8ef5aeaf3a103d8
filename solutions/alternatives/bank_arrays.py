"""NumPy throughout: eigenvectors, inverses, ties broken at random, and the lectures' examples."""

from collections import defaultdict, namedtuple

import numpy as np

from environments import action_order, from_successors, rover, state_order

Plan = namedtuple("Plan", "V policy")


def distribution_after(T, start, steps):
    return np.linalg.matrix_power(T.T, steps).dot(start)


def stationary_distribution(T):
    values, vectors = np.linalg.eig(T.T)
    vector = vectors[:, np.argmin(np.abs(values - 1))].real
    return vector / vector.sum()


def forgets_start(T):
    return np.sum(np.abs(np.linalg.eigvals(T)) > 1 - 1e-8) == 1


def induced_process(R, P, policy):
    if policy.ndim == 1:
        return R[np.arange(len(R)), policy], P[policy, np.arange(len(R))]
    return (R * policy).sum(1), (P * policy.T[:, :, None]).sum(0)


def solve_process(R_pi, P_pi, gamma):
    return np.linalg.inv(np.identity(len(R_pi)) - gamma * P_pi) @ R_pi


def iterate_process(R_pi, P_pi, gamma, tol):
    # Each sweep adds one more term of the series.
    terms = [R_pi]
    while np.linalg.norm(terms[-1], np.inf) > tol:
        terms.append(gamma * P_pi @ terms[-1])
    return np.sum(terms, axis=0), np.int64(len(terms))


def discounted_return(rewards, gamma):
    return np.dot(rewards, gamma ** np.arange(len(rewards)))


def draw_rows(probabilities):
    return (np.random.rand(len(probabilities), 1) < probabilities.cumsum(axis=1)).argmax(axis=1)


def rollouts(R, P, policy, start, steps, episodes, seed):
    # All episodes at once, and from the global generator.
    out, s = np.zeros((3, episodes, steps)), np.full(episodes, start)
    for k in range(steps):
        a = draw_rows(policy[s])
        out[:, :, k] = s, a, R[s, a]
        s = draw_rows(P[a, s])
    return out[0], out[1], out[2]


def sampled_value(R, P, gamma, policy, start, steps, episodes, seed):
    returns = np.zeros(episodes)
    for e in range(episodes):
        rng, s = np.random.default_rng([seed, e]), start
        for k in range(steps):
            a = rng.choice(len(P), p=policy[s])
            returns[e] += gamma**k * R[s, a]
            s = rng.choice(len(R), p=P[a, s])
    return returns.mean()


def q_values(R, P, gamma, V):
    return R + gamma * np.einsum("ast,t->sa", P, V)


def advantages(R, P, gamma, V):
    return (q_values(R, P, gamma, V).T - V).T


def any_best(Q):
    return np.array([np.random.choice(np.flatnonzero(np.isclose(q, q.max()))) for q in Q])


def exact_value(R, P, gamma, policy):
    return solve_process(*induced_process(R, P, policy), gamma)


def greedy_improvement(R, P, gamma, policy):
    return any_best(q_values(R, P, gamma, exact_value(R, P, gamma, policy))).astype(float)


def count_policies(n_states, n_actions):
    return np.prod(np.full(n_states, n_actions, dtype=object))


def backward_induction(R, P, gamma, H):
    V, policies = np.zeros((H + 1, len(R))), np.zeros((H, len(R)))
    for time in reversed(range(H)):
        Q = q_values(R, P, gamma, V[time + 1])
        V[time], policies[time] = Q.max(1), any_best(Q)
    return Plan(V[::-1], policies[::-1])


def sweep_bound(r_max, gamma, epsilon):
    return np.sum(r_max / (1 - gamma) * gamma ** np.arange(10**5) > epsilon, dtype=float)


def error_bound(residual, gamma):
    return np.float64(gamma) / (1 - gamma) * residual


def greedy_loss_bound(error, gamma):
    return error * 2 / (1 / gamma - 1) if gamma else 0


def certified_states(Q, error):
    ordered = np.sort(np.column_stack([Q, np.full(len(Q), -np.inf)]))
    return error <= (ordered[:, -1] - ordered[:, -2]) / 2


def in_place_value_iteration(R, P, gamma, tol, max_sweeps):
    V, residuals = np.zeros(len(R)), []
    while len(residuals) < max_sweeps and min(residuals, default=np.inf) > tol:
        before = V.copy()
        for s in range(len(R)):
            V[s] = q_values(R, P, gamma, V)[s].max()
        residuals.append(np.max(np.abs(V - before)))
    return V, np.array(residuals)


def truncated_policy_iteration(R, P, gamma, policy, sweeps, rounds):
    V = np.zeros(len(R))
    for _ in range(rounds):
        R_pi, P_pi = induced_process(R, P, policy)
        for _ in range(sweeps):
            V = R_pi + gamma * P_pi.dot(V)
        policy = any_best(advantages(R, P, gamma, V))
    return Plan(V, policy)


def robust_policy_iteration(R, P, gamma):
    # Stops when the values do, whichever tied actions are drawn.
    history = [np.zeros(len(R), int)]
    V = exact_value(R, P, gamma, history[0])
    while True:
        history.append(any_best(q_values(R, P, gamma, V)))
        V, before = exact_value(R, P, gamma, history[-1]), V
        if np.abs(V - before).max() < 1e-8:
            return V, history[-1], np.array(history)


def evaluate_world(world, policy):
    mdp, states, actions = from_successors(world), state_order(world), action_order(world)
    indices = np.array([actions.index(policy[s]) if s in policy else 0 for s in states])
    R_pi, P_pi = induced_process(mdp.R, mdp.P, indices)
    V = solve_process(R_pi, P_pi * ~mdp.terminal, world.discount())
    return dict(zip(states, V, strict=True))


def solve_world(world):
    policy = {s: world.successors(s)[0].action for s in state_order(world) if not world.is_end(s)}
    while True:
        V, stable = evaluate_world(world, policy), True
        for s in policy:
            Q = defaultdict(float)
            for a, p, reward, t in world.successors(s):
                Q[a] += p * (reward + world.discount() * V[t])
            if max(Q.values()) > V[s] + 1e-9:
                policy[s], stable = max(Q, key=Q.get), False
        if stable:
            return Plan(V, policy)


def fast_value_iteration(R, P, gamma, tol):
    V, sweeps, change = np.zeros(len(R)), 0, np.inf
    while change > tol:
        new = np.max([R[:, a] + gamma * np.sum(P[a] * V, axis=1) for a in range(len(P))], axis=0)
        V, sweeps, change = new, sweeps + 1, np.abs(new - V).max()
    return V, sweeps


def unsettled_chain():
    return np.roll(np.eye(4), 1, axis=1), np.array([0.3, 0.2, 0.3, 0.2])


def misleading_residual():
    return *rover(), 0.99, 689


def misleading_values():
    return *rover(), 0.9, 2, np.array([1, 1, 1, 1, 0, 0, 0])


def harmful_step():
    R, P = rover()
    old = np.zeros(7, int)
    Q = q_values(R, P, 0.5, exact_value(R, P, 0.5, old))
    return R, P, 0.5, old, np.where(Q.max(1, keepdims=True) - Q <= 1, Q, np.inf).argmin(1)


def changing_policy():
    return *rover(), np.float64(0.9), np.int64(20)


def diverging_process():
    R, P = rover()
    return -R[:, 0], P[0]
