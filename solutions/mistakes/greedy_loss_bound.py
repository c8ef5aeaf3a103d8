"""Wrong versions of greedy_loss_bound. Each docstring is the student's hint."""


def one_sided_error(error, gamma):
    """This is half the bound. One action may look too good while the best one looks too bad."""
    return gamma * error / (1 - gamma)


def one_step_only(error, gamma):
    """This is the loss from one wrong choice. The policy can choose wrongly at every step."""
    return 2 * gamma * error


def undiscounted_error(error, gamma):
    """The bound is too loose. In a look-ahead the rewards are exact, and the values are
    discounted."""
    return 2 * error / (1 - gamma)


def error_taken_for_residual(error, gamma):
    """The argument is treated as a residual. It is already the error of the values."""
    return 2 * (gamma / (1 - gamma)) ** 2 * error
