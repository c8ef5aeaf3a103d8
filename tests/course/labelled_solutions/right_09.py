import copy
import math
import numpy as np


def policy_evaluation(R, P, gamma, policy):
    num_states, num_actions = R.shape
    r_pi = np.zeros(num_states)
    P_pi = np.zeros((num_states, num_states))
    for s in range(num_states):
        if np.isscalar(policy[s]):
            r_pi[s] = R[s, policy[s]]
            P_pi[s] = P[policy[s], s]
        else:
            for a in range(num_actions):
                r_pi[s] += policy[s][a] * R[s, a]
                P_pi[s] += policy[s][a] * P[a, s]
    # after n steps the tail is at most gamma^n * Rmax / (1 - gamma)
    steps = 1
    if gamma > 0:
        steps += math.ceil(
            math.log(1e-8 * (1 - gamma) / (1 + np.abs(r_pi).max())) / math.log(gamma)
        )
    V = np.zeros(num_states)
    for _ in range(steps):
        V = r_pi + gamma * P_pi.dot(V)
    return V


def stopping_threshold(epsilon, gamma):
    if epsilon <= 0:
        raise ValueError("epsilon should be > 0")
    elif gamma >= 1 or gamma < 0:
        raise ValueError("gamma out of range")
    elif gamma == 0:
        return math.inf
    else:
        return epsilon * (1 / gamma - 1)


def best_action(R, P, gamma, V, s):
    choice, value = None, None
    for a in range(R.shape[1]):
        q = R[s, a] + gamma * np.inner(P[a, s], V)
        if value is None or q >= value:
            choice, value = a, q
    return choice, value


def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V = np.zeros(len(R))
    residuals = []
    while len(residuals) == 0 or residuals[-1] > tol:
        if max_sweeps is not None and len(residuals) == max_sweeps:
            break
        V_prev = copy.deepcopy(V)
        for s in range(len(R)):
            _, V[s] = best_action(R, P, gamma, V_prev, s)
        residuals.append(np.amax(np.absolute(V - V_prev)))
    return V, [best_action(R, P, gamma, V, s)[0] for s in range(len(R))], residuals


def policy_iteration(R, P, gamma, policy=None):
    policy = [0] * len(R) if policy is None else list(policy)
    history = []
    while True:
        V = policy_evaluation(R, P, gamma, policy)
        history.append(policy)
        candidate = [best_action(R, P, gamma, V, s)[0] for s in range(len(R))]
        if candidate == policy:
            break
        policy = candidate
    return V, policy, history
