"""Wrong versions of misleading_residual. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake
from environments import centre_grid, rover


@mistake(Fault.NO_ANSWER)
def discount_too_low():
    """At this discount, the error can't be more than the residual."""
    return *rover(), 0.5, 10


@mistake(Fault.NO_ANSWER)
def already_exact():
    """By this sweep the values are exact, so there is no error."""
    return *centre_grid(), 0.9, 10


@mistake(Fault.NO_ANSWER)
def too_many_sweeps():
    """After so many sweeps, the error is far below 0.01."""
    return *rover(), 0.9, 1000


@mistake(Fault.NO_ANSWER)
def not_a_distribution():
    """Each row of probabilities must sum to 1."""
    return [[1]], [[[0.5]]], 0.5, 1
