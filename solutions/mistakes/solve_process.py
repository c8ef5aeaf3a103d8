"""Wrong versions of solve_process. Each docstring is the student's hint."""

import numpy as np

from solutions.planning import iterate_process
from solutions.planning import solve_process as _right


def transposed_transitions(R_pi, P_pi, gamma):
    """The transitions are read backwards. In P_pi[s, t], s is the current state."""
    return _right(R_pi, P_pi.T, gamma)


def subtracted_future(R_pi, P_pi, gamma):
    """The future value is subtracted where it should be added. Check the signs as you move V to one
    side."""
    return _right(R_pi, P_pi, -gamma)


def ones_for_identity(R_pi, P_pi, gamma):
    """A matrix of ones is used instead of the identity matrix. In NumPy, 1 - M subtracts every
    entry from 1."""
    return np.linalg.solve(1 - gamma * P_pi, R_pi)


def no_inverse(R_pi, P_pi, gamma):
    """The rewards are multiplied by the system's matrix, where the system should be solved."""
    return R_pi - gamma * P_pi @ R_pi


def discounted_reward(R_pi, P_pi, gamma):
    """The immediate reward is discounted too. Only what comes after it should be."""
    return _right(gamma * R_pi, P_pi, gamma)


def fixed_number_of_sweeps(R_pi, P_pi, gamma):
    """It makes a fixed number of sweeps, which is too few at a high discount."""
    V = _right(R_pi, P_pi, gamma)
    return V - np.linalg.matrix_power(gamma * P_pi, 1000) @ V


def imprecise_values(R_pi, P_pi, gamma):
    return iterate_process(R_pi, P_pi, gamma, 1e-6)[0]


def changed_argument(R_pi, P_pi, gamma):
    P_pi *= gamma
    return _right(R_pi, P_pi, 1)
