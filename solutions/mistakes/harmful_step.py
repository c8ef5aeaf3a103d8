"""Wrong versions of harmful_step. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake
from environments import loops, rover


@mistake(Fault.NO_ANSWER)
def nothing_to_gain():
    """The old policy is optimal already, so no step could have helped."""
    return *loops([[1, 0.5]]), 0.5, [0], [1]


@mistake(Fault.NO_ANSWER)
def far_from_greedy():
    """The new policy is worse, but it takes actions that are more than 1 from the best."""
    return *rover(), 0.5, [0] * 7, [1] * 7


@mistake(Fault.NO_ANSWER)
def exactly_greedy():
    """The new policy is exactly greedy, and that never lowers a value."""
    return *rover(), 0.5, [0] * 7, [1, 1, 0, 0, 0, 0, 0]


@mistake(Fault.NO_ANSWER)
def returns_nothing():
    pass
