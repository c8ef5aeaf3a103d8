"""Wrong versions of greedy_loss_bound. Each docstring is the student's hint."""

from autograder.authoring import Fault, mistake


@mistake(Fault.SLIP)
def one_sided_error(error, gamma):
    """This is half the bound. One action may look too good while the best one looks too bad."""
    return gamma * error / (1 - gamma)


@mistake(Fault.EQUATION)
def one_step_only(error, gamma):
    """This is the loss from one wrong choice. The policy can choose wrongly at every step."""
    return 2 * gamma * error


@mistake(Fault.SLIP)
def undiscounted_error(error, gamma):
    """The bound is too loose. In a look-ahead the rewards are exact, and the values are
    discounted."""
    return 2 * error / (1 - gamma)


@mistake(Fault.EQUATION)
def error_taken_for_residual(error, gamma):
    """The argument is treated as a residual. It is already the error of the values."""
    return 2 * (gamma / (1 - gamma)) ** 2 * error


def zero_argument(error, gamma):
    return 2 * error / (1 / gamma - 1)


@mistake(Fault.EQUATION)
def bound_on_values(error, gamma):
    """This only adds up the error over the steps. Start from how far a look-ahead can be off, and
    how much one choice can then lose."""
    return error / (1 - gamma)


def error_taken_for_residual__denominator(error, gamma):
    return 2 * gamma * error / (1 - gamma) ** 2


@mistake(Fault.SLIP)
def missing_brackets(error, gamma):
    """A pair of brackets is missing: Python divides before it subtracts."""
    return 2 * gamma * error / 1 - gamma
