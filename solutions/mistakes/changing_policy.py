"""Wrong versions of changing_policy. Each docstring is the student's hint."""

from environments import centre_grid, loops, rover


def one_step_left():
    """With a horizon of 1 there is only one policy to compare."""
    return *rover(), 0.9, 1


def only_ties_change():
    """The best actions change only by breaking ties, so one policy is still best throughout."""
    return *centre_grid(), 0.5, 3


def nothing_to_wait_for():
    """No action changes the state, so the largest reward is always best."""
    return *loops([[1, 2]]), 1, 5
