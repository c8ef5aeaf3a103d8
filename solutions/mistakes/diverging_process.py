"""Wrong versions of diverging_process. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake


@mistake(Fault.NO_ANSWER)
def pays_nothing():
    """The loop never ends, but it pays nothing, so the values stay at 0."""
    return [0], [[1]]


@mistake(Fault.NO_ANSWER)
def ends_eventually():
    """The paying state is left sooner or later, so its value is finite."""
    return [4, 0], [[2 / 3, 1 / 3], [0, 1]]


@mistake(Fault.NO_ANSWER)
def rewards_cancel():
    """After the first step the expected reward is 0, so the values stop changing."""
    return [1, -1], [[0.5, 0.5], [0.5, 0.5]]


@mistake(Fault.NO_ANSWER)
def not_a_distribution():
    """Each row of probabilities must sum to 1."""
    return [1], [[2]]
