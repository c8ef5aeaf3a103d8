"""Wrong versions of changing_policy. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake
from environments import centre_grid, loops, rover


@mistake(Fault.NO_ANSWER)
def one_step_left():
    """With a horizon of 1 there is only one policy to compare."""
    return *rover(), 0.9, 1


@mistake(Fault.NO_ANSWER)
def only_ties_change():
    """The best actions change only by breaking ties, so one policy is still best throughout."""
    return *centre_grid(), 0.5, 3


@mistake(Fault.NO_ANSWER)
def nothing_to_wait_for():
    """No action changes the state, so the largest reward is always best."""
    return *loops([[1, 2]]), 1, 5


@mistake(Fault.NO_ANSWER)
def not_a_distribution():
    """Each row of probabilities must sum to 1."""
    return [[1, 2]], [[[0.5]], [[1]]], 1, 2
