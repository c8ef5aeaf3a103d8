"""Wrong versions of induced_process. Each docstring is the student's hint."""

import numpy as np

from solutions.planning import induced_process as _right


def _as_probabilities(policy, R):
    return np.eye(R.shape[1])[policy] if policy.ndim == 1 else policy


def transposed_result(R, P, policy):
    """P_pi is transposed. Row s is for the current state s, and should sum to 1."""
    R_pi, P_pi = _right(R, P, policy)
    return R_pi, P_pi.T


def weighted_by_next_state(R, P, policy):
    """The transitions are weighted by the policy in the next state. The action is chosen in the
    state that you leave."""
    return _right(R, P, policy)[0], np.einsum("ta,ast->st", _as_probabilities(policy, R), P)


def likeliest_action(R, P, policy):
    """Only each state's most likely action counts. Weight every action by its probability."""
    return _right(R, P, _as_probabilities(policy, R).argmax(axis=1))


def policy_ignored(R, P, policy):
    """The actions are averaged evenly, whatever the policy says."""
    return R.mean(axis=1), P.mean(axis=0)


def divided_by_actions(R, P, policy):
    """The weighted rewards are averaged. Probabilities already sum to 1, so just add them."""
    R_pi, P_pi = _right(R, P, policy)
    return R_pi / len(P), P_pi


def indices_unhandled(R, P, policy):
    return np.einsum("sa,sa->s", policy, R), np.einsum("sa,ast->st", policy, P)


def probabilities_unhandled(R, P, policy):
    states = np.arange(len(R))
    return R[states, policy], P[policy, states]


def changed_argument(R, P, policy):
    result = _right(R, P, policy)
    R *= _as_probabilities(policy, R)
    return result
