"""Wrong versions of misleading_values. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake
from environments import rover


@mistake(Fault.NO_ANSWER)
def policy_not_greedy():
    """The policy is optimal, but it is not greedy for V_k."""
    return *rover(), 0.9, 2, [0] * 7


@mistake(Fault.NO_ANSWER)
def already_converged():
    """After so many sweeps, V_k is almost the optimal values, and so is its policy's value."""
    return *rover(), 0.9, 500, [0] * 7


@mistake(Fault.NO_ANSWER)
def no_future():
    """With a discount of 0, one sweep is exact."""
    return *rover(), 0, 1, [0] * 7


@mistake(Fault.NO_ANSWER)
def not_a_distribution():
    """Each row of probabilities must sum to 1."""
    return [[1]], [[[0.5]]], 0.5, 1, [0]
