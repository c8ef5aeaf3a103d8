"""Wrong versions of unsettled_chain. Each docstring is the student's hint."""


def starts_stationary():
    """The chain cycles, but this start is its stationary distribution, which never moves."""
    return [[0, 1], [1, 0]], [0.5, 0.5]


def settles_slowly():
    """The chain swings for a long time, but it settles in the end if it has any chance of staying
    in a state."""
    return [[0.01, 0.99], [0.99, 0.01]], [1, 0]


def never_moves():
    """This chain remembers its start, but its distribution is settled from the first step."""
    return [[1, 0], [0, 1]], [1, 0]
