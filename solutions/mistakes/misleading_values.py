"""Wrong versions of misleading_values. Each docstring is the student's hint."""

from environments import rover


def policy_not_greedy():
    """The policy is optimal, but it is not greedy for V_k."""
    return *rover(), 0.9, 2, [0] * 7


def already_converged():
    """After so many sweeps, V_k is almost the optimal values, and so is its policy's value."""
    return *rover(), 0.9, 500, [0] * 7


def no_future():
    """With a discount of 0, one sweep is exact."""
    return *rover(), 0, 1, [0] * 7
