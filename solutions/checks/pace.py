"""Work to time this machine by, so that a limit on speed is as fair on a slow one."""

import math

import numpy as np

SAFE_TO_SHIP = True


def dot_products(R: np.ndarray, P: np.ndarray, gamma: float, tol: float) -> None:
    """The arithmetic that the case needs, on numbers that mean nothing.

    It goes row by row, because the solutions near the limit are bound by the interpreter's speed,
    which one large product wouldn't measure.
    """
    rows, ones = P.reshape(-1, len(R)), np.ones(len(R))
    for _ in range(round(math.log(tol, gamma))):
        for row in rows:
            row @ ones
