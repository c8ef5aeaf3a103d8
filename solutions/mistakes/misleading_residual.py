"""Wrong versions of misleading_residual. Each docstring is the student's hint."""

from environments import centre_grid, rover


def discount_too_low():
    """At this discount, the error can't be more than the residual."""
    return *rover(), 0.5, 10


def already_exact():
    """By this sweep the values are exact, so there is no error."""
    return *centre_grid(), 0.9, 10


def too_many_sweeps():
    """After so many sweeps, the error is far below 0.01."""
    return *rover(), 0.9, 1000
