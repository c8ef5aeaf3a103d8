"""Wrong versions of truncated_policy_iteration. Each docstring is the student's hint."""

import numpy as np

from solutions.planning import backward_induction, policy_evaluation, q_values
from solutions.planning import truncated_policy_iteration as _right


def _rounds(R, P, gamma, policy, rounds, evaluate):
    V = np.zeros(len(R))
    for _ in range(rounds):
        V = evaluate(policy, V)
        policy = q_values(R, P, gamma, V).argmax(axis=1)
    return V, policy


def restarts_from_zeros(R, P, gamma, policy, sweeps, rounds):
    """Each round's evaluation begins again from zeros. It should go on from the last values."""
    for _ in range(rounds):
        V, policy = _right(R, P, gamma, policy, sweeps, 1)
    return V, policy


def full_evaluation(R, P, gamma, policy, sweeps, rounds):
    """Each policy is evaluated exactly. It should get only `sweeps` sweeps."""
    return _rounds(R, P, gamma, policy, rounds, lambda pi, V: policy_evaluation(R, P, gamma, pi))


def maximum_in_evaluation(R, P, gamma, policy, sweeps, rounds):
    """The sweeps take the best action. Within a round, they should keep to the current policy."""
    V, policies = backward_induction(R, P, gamma, sweeps * rounds + 1)
    return V[-2], policies[-1]


def in_place_sweep(R, P, gamma, policy, sweeps, rounds):
    """V is overwritten during a sweep, so later states read new values."""

    def evaluate(pi, V):
        for s in [*range(len(R))] * sweeps:
            V[s] = R[s, pi[s]] + gamma * P[pi[s], s] @ V
        return V

    return _rounds(R, P, gamma, policy, rounds, evaluate)


def stops_when_stable(R, P, gamma, policy, sweeps, rounds):
    """It stops when the policy doesn't change. After a short evaluation the values are still
    moving, so run all the rounds."""
    before = policy
    for done in range(1, rounds + 1):
        V, after = _right(R, P, gamma, policy, sweeps, done)
        if (after == before).all():
            break
        before = after
    return V, after


def first_policy_ignored(R, P, gamma, policy, sweeps, rounds):
    """It starts from action 0 everywhere, whatever policy it is given."""
    return _right(R, P, gamma, 0 * policy, sweeps, rounds)


def wrong_policy(R, P, gamma, policy, sweeps, rounds):
    V, _ = _right(R, P, gamma, policy, sweeps, rounds)
    return V, _right(R, P, gamma, policy, sweeps, rounds - 1)[1]


def changed_argument(R, P, gamma, policy, sweeps, rounds):
    V, policy[:] = _right(R, P, gamma, policy, sweeps, rounds)
    return V, policy
