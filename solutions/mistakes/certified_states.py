"""Wrong versions of certified_states. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import certified_states as _right


@mistake(Fault.SLIP)
def one_sided_error(Q, error):
    """It certifies gaps that are too small. The best entry may be too high while the second best is
    too low."""
    return _right(Q, error / 2)


@mistake(Fault.EQUATION)
def gap_to_the_worst(Q, error):
    """The best action is compared with the worst. Compare it with the second best."""
    return (np.ptp(Q, axis=1) > 2 * error) | (Q.shape[1] == 1)


@mistake(Fault.EDGE)
def ties_skipped(Q, error):
    """It skips an action that ties for the best. With the error, either one could be better."""
    return np.array([_right(np.unique(row)[None], error)[0] for row in Q])


@mistake(Fault.NO_ANSWER)
def one_answer_for_all(Q, error):
    """It gives one answer for the whole table. Give one for each state."""
    return _right(Q, error).all()


def single_action(Q, error):
    ordered = np.sort(Q, axis=1)
    return ordered[:, -1] - ordered[:, -2] > 2 * error


def changed_argument(Q, error):
    Q.sort(axis=1)
    return _right(Q, error)


@mistake(Fault.EQUATION)
def any_lead_will_do(Q, error):
    """It certifies any action that is ahead, however little. The error has to be allowed for."""
    return _right(Q, 0)


@mistake(Fault.SLIP)
def first_two_actions(Q, error):
    """It compares the wrong two entries, such as the first two or the two smallest. Compare the
    best with the second best."""
    return _right(Q[:, :2], error)


def first_two_actions__sorted(Q, error):
    return _right(np.sort(Q, axis=1)[:, :2], error) if Q.shape[1] > 1 else _right(Q, error)


@mistake(Fault.SLIP)
def reversed_answer(Q, error):
    """Every answer is the wrong way round. Check the comparison."""
    return ~_right(Q, error) | (Q.shape[1] == 1)


@mistake(Fault.SLIP)
def second_best_starts_at_zero(Q, error):
    """It goes wrong where Q-values are negative. Look for a maximum that starts at 0."""
    return _right(np.maximum(Q, 0), error)


@mistake(Fault.PACKAGING)
def indices_returned(Q, error):
    """These are the certified states' indices. Return one True or False for every state."""
    return np.flatnonzero(_right(Q, error))
