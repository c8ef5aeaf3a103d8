"""Wrong versions of error_bound. Each docstring is the student's hint."""


def residual_is_error(residual, gamma):
    """The bound is the residual itself, but later sweeps change the values too."""
    return residual


def bound_for_earlier_values(residual, gamma):
    """That bound is for the values before the sweep. After the sweep, the error is at most gamma
    times that."""
    return residual / (1 - gamma)


def inverted_bound(residual, gamma):
    """This is the residual for a given error. You need the reverse: the error for a given
    residual."""
    return residual * (1 - gamma) / gamma


def next_sweep_only(residual, gamma):
    """This bounds the next sweep's change. The error is what all later sweeps add up to."""
    return gamma * residual


def bound_for_policy_loss(residual, gamma):
    """This is twice the bound. The factor 2 belongs to the greedy policy's loss."""
    return 2 * gamma * residual / (1 - gamma)
