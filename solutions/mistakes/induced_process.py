"""Wrong versions of induced_process. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import induced_process as _right


def _as_probabilities(policy, R):
    return np.eye(R.shape[1])[policy] if policy.ndim == 1 else policy


@mistake(Fault.SLIP)
def transposed_result(R, P, policy):
    """P_pi is transposed. Row s is for the current state s, and should sum to 1."""
    R_pi, P_pi = _right(R, P, policy)
    return R_pi, P_pi.T


@mistake(Fault.SLIP)
def weighted_by_next_state(R, P, policy):
    """The transitions are weighted by the policy in the next state. The action is chosen in the
    state that you leave."""
    return _right(R, P, policy)[0], np.einsum("ta,ast->st", _as_probabilities(policy, R), P)


@mistake(Fault.MISSING)
def likeliest_action(R, P, policy):
    """Only each state's most likely action counts. Weight every action by its probability."""
    return _right(R, P, _as_probabilities(policy, R).argmax(axis=1))


@mistake(Fault.EQUATION)
def policy_ignored(R, P, policy):
    """The actions are averaged evenly, whatever the policy says."""
    return R.mean(axis=1), P.mean(axis=0)


@mistake(Fault.SLIP)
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


@mistake(Fault.SLIP)
def unweighted_reward(R, P, policy):
    """With probabilities, the transitions are weighted by the policy but the reward is not."""
    R_pi, P_pi = _right(R, P, policy)
    return R.mean(axis=1) if policy.ndim == 2 else R_pi, P_pi


def unweighted_reward__summed(R, P, policy):
    R_pi, P_pi = _right(R, P, policy)
    return R.sum(axis=1) if policy.ndim == 2 else R_pi, P_pi


def weighted_by_next_state__probabilities(R, P, policy):
    return (weighted_by_next_state if policy.ndim == 2 else _right)(R, P, policy)


@mistake(Fault.MISSING, spoiled=[(0, 1), (0,), (1,)], forms=[(1, 2), (2,)])
def last_action_only(R, P, policy, *, spoiled, forms):
    """Only the last action counts: the sum over actions is overwritten, not added up."""
    last = _as_probabilities(policy, R) * np.eye(len(P))[-1] if policy.ndim in forms else policy
    return [_right(R, P, last if part in spoiled else policy)[part] for part in (0, 1)]


@mistake(Fault.MISSING)
def truncated_probabilities(R, P, policy):
    """The policy is turned into integers, which makes its probabilities 0."""
    return _right(R, P, policy.astype(int))


@mistake(Fault.EDGE)
def actions_counted_from_policy(R, P, policy):
    """It fails when no state takes the last action. Take the number of actions from R, not from
    the policy."""
    return _right(R, P, np.eye(policy.max() + 1)[policy] if policy.ndim == 1 else policy)


def swapped_axes(R, P, policy):
    pi = _as_probabilities(policy, R)
    return (pi * R).sum(axis=1), np.einsum("sa,sat->st", pi, P)


def wrong_order(R, P, policy):
    return _right(R, P, policy)[::-1]


@mistake(Fault.MISSING)
def uniform_policy(R, P, policy):
    """With probabilities, the actions are averaged evenly. Weight each by its probability."""
    return (policy_ignored if policy.ndim == 2 else _right)(R, P, policy)
