"""The wrong look-aheads that are common enough to try in every function of the bank."""

from autograder.authoring import mistakes_in
from solutions.mistakes import _backups


def usual_backups(*but):
    names = [
        "missing_discount",
        "fixed_discount",
        "discounted_reward",
        "no_future",
        "transposed_transitions",
        "likeliest_successor",
        "unweighted_successors",
        "mean_of_successors",
        "first_successor_only",
        "first_successor_only__weighted",
        "last_successor_only",
        "last_successor_only__reachable",
        "own_value",
        "reward_per_successor",
        "reward_per_successor__reachable",
        "next_state_reward",
    ]
    return mistakes_in(_backups, *(name for name in names if not name.startswith(but)))
