"""Wrong versions of q_values. Each docstring is the student's hint."""

from autograder.authoring import mistake, mistakes_in
from solutions.mistakes import _backups

_USUAL = [
    "missing_discount",
    "fixed_discount",
    "discounted_reward",
    "transposed_transitions",
    "likeliest_successor",
    "unweighted_successors",
    "mean_of_successors",
    "last_successor_only",
    "own_value",
    "reward_per_successor",
    "next_state_reward",
]


@mistake(backup=mistakes_in(_backups, *_USUAL))
def in_look_ahead(R, P, gamma, V, *, backup):
    return backup(R, P, gamma, V) + 0 * R


def swapped_axes(R, P, gamma, V):
    """Q has a row for each action. It should have one for each state, as R does."""
    return _backups.right(R, P, gamma, V).T


def changed_argument(R, P, gamma, V):
    R += gamma * (P @ V).T
    return R
