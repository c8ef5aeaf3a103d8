"""Wrong versions of diverging_process. Each docstring is the student's hint."""


def pays_nothing():
    """The loop never ends, but it pays nothing, so the values stay at 0."""
    return [0], [[1]]


def ends_eventually():
    """The paying state is left sooner or later, so its value is finite."""
    return [4, 0], [[2 / 3, 1 / 3], [0, 1]]


def rewards_cancel():
    """After the first step the expected reward is 0, so the values stop changing."""
    return [1, -1], [[0.5, 0.5], [0.5, 0.5]]
