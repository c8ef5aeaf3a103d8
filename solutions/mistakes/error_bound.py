"""Wrong versions of error_bound. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake


@mistake(Fault.NO_ANSWER)
def residual_is_error(residual, gamma):
    """The bound is the residual itself, but later sweeps change the values too."""
    return residual


@mistake(Fault.SLIP)
def bound_for_earlier_values(residual, gamma):
    """That bound is for the values before the sweep. The question is about those after it."""
    return residual / (1 - gamma)


@mistake(Fault.EQUATION)
def inverted_bound(residual, gamma):
    """This is the residual for a given error. You need the reverse: the error for a given
    residual."""
    return residual * (1 - gamma) / gamma if gamma else 0


@mistake(Fault.EQUATION)
def next_sweep_only(residual, gamma):
    """This bounds the next sweep's change. The error is what all later sweeps add up to."""
    return gamma * residual


@mistake(Fault.SLIP)
def bound_for_policy_loss(residual, gamma):
    """The bound is too large by a constant factor. Add up only the later changes."""
    return 2 * gamma * residual / (1 - gamma)


def zero_argument(residual, gamma):
    return residual / (1 / gamma - 1)


@mistake(Fault.EQUATION)
def wrong_series(residual, gamma):
    """The series of later changes is summed wrongly. Write out its first terms and its ratio."""
    return gamma * residual / (1 + gamma)


def wrong_series__squared(residual, gamma):
    return gamma**2 * residual / (1 - gamma)


def wrong_series__multiplied(residual, gamma):
    return gamma * residual * (1 - gamma)


@mistake(Fault.SLIP)
def missing_brackets(residual, gamma):
    """A pair of brackets is missing: Python divides before it subtracts."""
    return gamma * residual / 1 - gamma
