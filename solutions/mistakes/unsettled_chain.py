"""Wrong versions of unsettled_chain. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake


@mistake(Fault.NO_ANSWER)
def starts_stationary():
    """This start is the chain's stationary distribution, which never moves."""
    return [[0, 1], [1, 0]], [0.5, 0.5]


@mistake(Fault.NO_ANSWER)
def settles_slowly():
    """This chain's distribution changes for a long time, but it settles in the end."""
    return [[0.01, 0.99], [0.99, 0.01]], [1, 0]


@mistake(Fault.NO_ANSWER)
def never_moves():
    """This chain remembers its start, but its distribution is settled from the first step."""
    return [[1, 0], [0, 1]], [1, 0]


@mistake(Fault.NO_ANSWER)
def not_a_distribution():
    """Each row of probabilities must sum to 1."""
    return [[0, 2], [2, 0]], [1, 0]
