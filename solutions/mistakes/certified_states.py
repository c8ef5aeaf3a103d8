"""Wrong versions of certified_states. Each docstring is the student's hint."""

import numpy as np

from solutions.planning import certified_states as _right


def one_sided_error(Q, error):
    """It certifies gaps that are too small. The best entry may be too high while the second best is
    too low."""
    return _right(Q, error / 2)


def gap_to_the_worst(Q, error):
    """The best action is compared with the worst. Compare it with the second best."""
    return (np.ptp(Q, axis=1) > 2 * error) | (Q.shape[1] == 1)


def ties_skipped(Q, error):
    """It skips an action that ties for the best. With the error, either one could be better."""
    return np.array([_right(np.unique(row)[None], error)[0] for row in Q])


def one_answer_for_all(Q, error):
    """It gives one answer for the whole table. Give one for each state."""
    return _right(Q, error).all()


def single_action(Q, error):
    ordered = np.sort(Q, axis=1)
    return ordered[:, -1] - ordered[:, -2] > 2 * error


def changed_argument(Q, error):
    Q.sort(axis=1)
    return _right(Q, error)
