"""Plain Python: loops three deep, lists, iteration in place of every solve."""

import math
import random


def dot(row, values):
    total = 0.0
    for t in range(len(values)):
        total += row[t] * values[t]
    return total


def biggest_change(new, old):
    return max(abs(a - b) for a, b in zip(new, old, strict=True))


def distribution_after(T, start, steps):
    mu = list(start)
    for _ in range(steps):
        mu = [sum(mu[s] * T[s][t] for s in range(len(T))) for t in range(len(T))]
    return mu


def stationary_distribution(T):
    # Staying put half the time breaks any cycle, and keeps the answer.
    mu = [1 / len(T)] * len(T)
    while True:
        new = [(a + b) / 2 for a, b in zip(mu, distribution_after(T, mu, 1), strict=True)]
        if biggest_change(new, mu) < 1e-10:
            return new
        mu = new


def forgets_start(T):
    n = len(T)
    reach = [{t for t in range(n) if T[s][t] > 0} for s in range(n)]
    for _ in range(10):
        reach = [set().union(*(reach[t] for t in reach[s])) for s in range(n)]
    return len(set.intersection(*reach)) > 0


def induced_process(R, P, policy):
    S, A = R.shape
    rewards, moves = [0.0] * S, [[0.0] * S for _ in range(S)]
    for s in range(S):
        for a in range(A):
            weight = policy[s][a] if policy.ndim == 2 else float(policy[s] == a)
            rewards[s] += weight * R[s][a]
            for t in range(S):
                moves[s][t] += weight * P[a][s][t]
    return rewards, moves


def iterate_process(rewards, moves, gamma, tol):
    V = [0.0] * len(rewards)
    count = 0
    while True:
        new = [rewards[s] + gamma * dot(moves[s], V) for s in range(len(V))]
        count += 1
        if biggest_change(new, V) < tol:
            return new, count
        V = new


def solve_process(rewards, moves, gamma):
    return iterate_process(rewards, moves, gamma, 1e-6 * (1 - gamma))[0]


def discounted_return(rewards, gamma):
    G = 0
    for reward in reversed(rewards):
        G = reward + gamma * G
    return G


def rollouts(R, P, policy, start, steps, episodes, seed):
    random.seed(seed)
    states, actions, rewards = [], [], []
    for _ in range(episodes):
        s, episode = start, []
        for _ in range(steps):
            a = random.choices(range(len(P)), policy[s])[0]
            episode.append((s, a, R[s][a]))
            s = random.choices(range(len(R)), P[a][s])[0]
        for table, column in zip(
            (states, actions, rewards), zip(*episode, strict=True), strict=True
        ):
            table.append(column)
    return states, actions, rewards


def sampled_value(R, P, gamma, policy, start, steps, episodes, seed):
    mean = 0.0
    for n, rewards in enumerate(rollouts(R, P, policy, start, steps, episodes, seed)[2], 1):
        mean += (discounted_return(rewards, gamma) - mean) / n
    return mean


def q_values(R, P, gamma, V):
    return [[R[s][a] + gamma * dot(P[a][s], V) for a in range(len(P))] for s in range(len(R))]


def advantages(R, P, gamma, V):
    return [[q - V[s] for q in row] for s, row in enumerate(q_values(R, P, gamma, V))]


def value_by_sweeps(R, P, gamma, policy):
    rewards = [R[s][a] for s, a in enumerate(policy)]
    return solve_process(rewards, [P[a][s] for s, a in enumerate(policy)], gamma)


def last_best(row):
    return max(range(len(row)), key=lambda a: (row[a], a))


def greedy_improvement(R, P, gamma, policy):
    return [last_best(row) for row in q_values(R, P, gamma, value_by_sweeps(R, P, gamma, policy))]


def count_policies(states, actions):
    return math.prod([actions] * states)


def backward_induction(R, P, gamma, horizon):
    V, policies = [[0] * len(R)], []
    while len(policies) < horizon:
        Q = q_values(R, P, gamma, V[-1])
        V.append([max(row) for row in Q])
        policies.append([last_best(row) for row in Q])
    return V, policies


def sweep_bound(r_max, gamma, epsilon):
    if r_max / (1 - gamma) <= epsilon:
        return 0
    if gamma == 0:
        return 1
    return math.ceil(math.log(r_max / (epsilon * (1 - gamma))) / math.log(1 / gamma))


def error_bound(residual, gamma):
    return residual / (1 - gamma) - residual


def greedy_loss_bound(error, gamma):
    return 2 * error_bound(error, gamma)


def certified_states(Q, error):
    answers = []
    for row in Q:
        best, *others = sorted(row, reverse=True)
        answers.append(all(best - error > other + error for other in others))
    return answers


def in_place_value_iteration(R, P, gamma, tol, max_sweeps):
    V, residuals = [0.0] * len(R), []
    for _ in range(max_sweeps):
        delta = 0
        for s in range(len(R)):
            old = V[s]
            V[s] = max(R[s][a] + gamma * dot(P[a][s], V) for a in range(len(P)))
            delta = max(delta, abs(V[s] - old))
        residuals.append(delta)
        if delta < tol:
            break
    return V, residuals


def truncated_policy_iteration(R, P, gamma, policy, sweeps, rounds):
    V = [0.0] * len(R)
    for _ in range(rounds):
        for _ in range(sweeps):
            V = [R[s][a] + gamma * dot(P[a][s], V) for s, a in enumerate(policy)]
        policy = [last_best(row) for row in q_values(R, P, gamma, V)]
    return V, policy


def robust_policy_iteration(R, P, gamma):
    # An action gives way only to one that is clearly better.
    policy, history = [0] * len(R), []
    while policy not in history[-1:]:
        history.append(list(policy))
        V = value_by_sweeps(R, P, gamma, policy)
        for s, row in enumerate(q_values(R, P, gamma, V)):
            if max(row) > row[policy[s]] + 1e-5:
                policy[s] = last_best(row)
    return V, policy, [*history, policy]


def reachable(world):
    found, stack = {world.start()}, [world.start()]
    while stack:
        for step in world.successors(stack.pop()):
            if step.state not in found:
                found.add(step.state)
                stack.append(step.state)
    return sorted(found, key=str)


def worth(world, V, state, action):
    steps = [step for step in world.successors(state) if step.action == action]
    return sum(p * (reward + world.discount() * V[t]) for _, p, reward, t in steps)


def sweep_world(world, options):
    V, policy, delta = dict.fromkeys(reachable(world), 0), {}, 1
    while delta > 1e-8:
        delta = 0
        for s in V:
            if world.is_end(s):
                policy[s] = None
                continue
            value, policy[s] = max((worth(world, V, s, a), a) for a in options(s))
            delta, V[s] = max(delta, abs(value - V[s])), value
    return V, policy


def evaluate_world(world, policy):
    return sweep_world(world, lambda s: [policy[s]])[0]


def solve_world(world):
    return sweep_world(world, lambda s: {step.action for step in world.successors(s)})


def fast_value_iteration(R, P, gamma, tol):
    # Half vectorised: NumPy takes only the sum over next states.
    V, count = 0.0 * R[:, 0], 0
    while True:
        new = V.copy()
        for s in range(len(R)):
            new[s] = max(R[s, a] + gamma * P[a, s].dot(V) for a in range(len(P)))
        count += 1
        if abs(new - V).max() < tol:
            return new, count
        V = new


def unsettled_chain():
    return [[0.5, 0.5, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 1, 0, 0]], [1, 0, 0, 0]


def misleading_residual():
    return [[-1]], [[[1]]], 5 / 6, 3


def misleading_values():
    return [[1], [-1]], [[[0, 1], [0, 1]]], 0.5, 1, [0, 0]


def harmful_step():
    return [[0.9, 1, 0]], [[[1]], [[1]], [[1]]], 0, [0], [2]


def changing_policy():
    return [[1, 5], [0, 0]], [[[1, 0], [0, 1]], [[0, 1], [0, 1]]], 1, 2


def diverging_process():
    return [1, -1], [[0, 1], [1, 0]]


class QLearner:
    def __init__(self, states, actions, gamma, alpha):
        self.Q = [[0] * actions for _ in range(states)]
        self.discount, self.rate = gamma, alpha

    def update(self, s, a, r, t, done):
        target = r if done else r + self.discount * max(self.Q[t])
        self.Q[s][a] = (1 - self.rate) * self.Q[s][a] + self.rate * target
        return self.Q[s][a]

    def learn(self, transitions):
        for transition in transitions:
            self.update(*transition)

    def policy(self):
        return [random.choice([a for a, q in enumerate(row) if q == max(row)]) for row in self.Q]
