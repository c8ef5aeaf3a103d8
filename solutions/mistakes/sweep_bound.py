"""Wrong versions of sweep_bound. Each docstring is the student's hint."""

import math

from solutions.planning import sweep_bound as _right


def _logarithm(r_max, gamma, epsilon):
    return math.log(epsilon * (1 - gamma) / r_max, gamma)


def rounded_down(r_max, gamma, epsilon):
    """The bound is one sweep short. A part of a sweep has to be rounded up."""
    return max(_right(r_max, gamma, epsilon) - 1, 0)


def not_rounded(r_max, gamma, epsilon):
    """The bound is not a whole number of sweeps."""
    return max(_logarithm(r_max, gamma, epsilon), 0) if gamma * r_max else _right(r_max, 0, epsilon)


def one_reward_as_first_error(r_max, gamma, epsilon):
    """The starting error is set to r_max. It can be larger, because a value adds up a reward from
    every step."""
    return _right(r_max * (1 - gamma), gamma, epsilon)


def doubled_first_error(r_max, gamma, epsilon):
    """The starting error is set to the whole range of values. Sweeps start from 0, in the middle,
    so it is half that."""
    return _right(2 * r_max, gamma, epsilon)


def reward_size_ignored(r_max, gamma, epsilon):
    """The bound doesn't depend on r_max."""
    return _right(1, gamma, epsilon)


def negative_bound(r_max, gamma, epsilon):
    """The bound goes below 0 when the starting zeros are close enough already."""
    if not gamma * r_max:
        return _right(r_max, gamma, epsilon)
    return math.ceil(_logarithm(r_max, gamma, epsilon))


def at_least_one_sweep(r_max, gamma, epsilon):
    """It asks for a sweep even when the starting zeros are close enough already."""
    return max(_right(r_max, gamma, epsilon), 1)


def logarithm_of_zero(r_max, gamma, epsilon):
    return max(math.ceil(_logarithm(r_max, gamma, epsilon)), 0)


def reward_taken_for_value(r_max, gamma, epsilon):
    """It says 0 whenever one reward is within epsilon. A value adds up many rewards."""
    return 0 if r_max <= epsilon else _right(r_max, gamma, epsilon)
