"""Wrong versions of q_values. Each docstring is the student's hint."""

from solutions.mistakes import _backups


def _with_backup(backup):
    return lambda R, P, gamma, V: backup(R, P, gamma, V) + 0 * R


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
globals().update(_backups.each_as(_with_backup, _USUAL))


def swapped_axes(R, P, gamma, V):
    """Q has a row for each action. It should have one for each state, as R does."""
    return _backups.right(R, P, gamma, V).T


def changed_argument(R, P, gamma, V):
    R += gamma * (P @ V).T
    return R
