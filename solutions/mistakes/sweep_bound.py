"""Wrong versions of sweep_bound. Each docstring is the student's hint."""

import math

from autograder.authoring import Fault, mistake
from solutions.planning import sweep_bound as _right


def _logarithm(r_max, gamma, epsilon):
    return math.log(epsilon * (1 - gamma) / r_max, gamma)


@mistake(Fault.SLIP)
def rounded_down(r_max, gamma, epsilon):
    """The bound is one sweep short. A part of a sweep has to be rounded up."""
    return max(_right(r_max, gamma, epsilon) - 1, 0)


@mistake(Fault.SLIP)
def not_rounded(r_max, gamma, epsilon):
    """The bound is not a whole number of sweeps."""
    return max(_logarithm(r_max, gamma, epsilon), 0) if gamma * r_max else _right(r_max, 0, epsilon)


@mistake(Fault.EQUATION)
def one_reward_as_first_error(r_max, gamma, epsilon):
    """The starting error is set to r_max. It can be larger, because a value adds up a reward from
    every step."""
    return _right(r_max * (1 - gamma), gamma, epsilon)


@mistake(Fault.SLIP)
def doubled_first_error(r_max, gamma, epsilon):
    """The starting error is set to the whole range of values. Sweeps start from 0, in the middle,
    so it is half that."""
    return _right(2 * r_max, gamma, epsilon)


@mistake(Fault.EQUATION)
def reward_size_ignored(r_max, gamma, epsilon):
    """The bound doesn't depend on r_max."""
    return _right(1, gamma, epsilon)


@mistake(Fault.EDGE)
def negative_bound(r_max, gamma, epsilon):
    """The bound goes below 0 when the starting zeros are close enough already."""
    if not gamma * r_max:
        return _right(r_max, gamma, epsilon)
    return math.ceil(_logarithm(r_max, gamma, epsilon))


@mistake(Fault.EDGE)
def at_least_one_sweep(r_max, gamma, epsilon):
    """It asks for a sweep even when the starting zeros are close enough already."""
    return max(_right(r_max, gamma, epsilon), 1)


def logarithm_of_zero(r_max, gamma, epsilon):
    return max(math.ceil(_logarithm(r_max, gamma, epsilon)), 0)


@mistake(Fault.EDGE)
def reward_taken_for_value(r_max, gamma, epsilon):
    """It says 0 whenever one reward is within epsilon. A value adds up many rewards."""
    return 0 if r_max <= epsilon else _right(r_max, gamma, epsilon)


@mistake(Fault.SLIP)
def one_sweep_too_many(r_max, gamma, epsilon):
    """The bound is one sweep more than is needed."""
    return _right(r_max, gamma, epsilon) + 1


def one_sweep_too_many__unless_small(r_max, gamma, epsilon):
    sweeps = _right(r_max, gamma, epsilon)
    return sweeps + (sweeps > 1)


def rounded_down__unless_small(r_max, gamma, epsilon):
    sweeps = _right(r_max, gamma, epsilon)
    return sweeps - (gamma * sweeps > 0)


@mistake(Fault.SLIP)
def rounded_to_nearest(r_max, gamma, epsilon):
    """The bound is rounded to the nearest number. A part of a sweep has to be rounded up."""
    return round(not_rounded(r_max, gamma, epsilon))


@mistake(Fault.SLIP)
def approximate_logarithm(r_max, gamma, epsilon):
    """The bound is a little too large, as when 1 - gamma stands in for a logarithm. The question
    asks for the fewest sweeps."""
    if not gamma * r_max:
        return _right(r_max, gamma, epsilon)
    return max(math.ceil(_logarithm(r_max, gamma, epsilon) * math.log(gamma) / (gamma - 1)), 0)


@mistake(Fault.EDGE, cap=[1000, 2000, 10000])
def iteration_cap(r_max, gamma, epsilon, *, cap):
    """It stops counting at a fixed number of sweeps. The bound can be tens of thousands."""
    return min(_right(r_max, gamma, epsilon), cap)
