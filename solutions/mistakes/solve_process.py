"""Wrong versions of solve_process. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import iterate_process
from solutions.planning import solve_process as _right


@mistake(Fault.EQUATION)
def transposed_transitions(R_pi, P_pi, gamma):
    """The transitions are read backwards. In P_pi[s, t], s is the current state."""
    return _right(R_pi, P_pi.T, gamma)


@mistake(Fault.EQUATION)
def subtracted_future(R_pi, P_pi, gamma):
    """The future value is subtracted where it should be added. Check the signs as you move V to one
    side."""
    return _right(R_pi, P_pi, -gamma)


@mistake(Fault.EQUATION)
def ones_for_identity(R_pi, P_pi, gamma):
    """A matrix of ones is used instead of the identity matrix. In NumPy, 1 - M subtracts every
    entry from 1."""
    return np.linalg.solve(1 - gamma * P_pi, R_pi)


@mistake(Fault.EQUATION)
def no_inverse(R_pi, P_pi, gamma):
    """The rewards are multiplied by the system's matrix, where the system should be solved."""
    return R_pi - gamma * P_pi @ R_pi


@mistake(Fault.EQUATION)
def discounted_reward(R_pi, P_pi, gamma):
    """The immediate reward is discounted too. Only what comes after it should be."""
    return _right(gamma * R_pi, P_pi, gamma)


def changed_argument(R_pi, P_pi, gamma):
    P_pi *= gamma
    return _right(R_pi, P_pi, 1)


@mistake(Fault.EDGE, cap=[100, 1000, 2000])
def fixed_number_of_sweeps(R_pi, P_pi, gamma, *, cap):
    """It makes a fixed number of sweeps, which is too few at a high discount."""
    V = _right(R_pi, P_pi, gamma)
    return V - np.linalg.matrix_power(gamma * P_pi, cap) @ V


def cut_short(R_pi, P_pi, gamma):
    return iterate_process(R_pi, P_pi, gamma, 1e-6)[0]


@mistake(tol=[1e-3, 1e-4])
def imprecise_values(R_pi, P_pi, gamma, *, tol):
    return iterate_process(R_pi, P_pi, gamma, tol)[0]


@mistake(Fault.SLIP)
def fixed_discount(R_pi, P_pi, gamma):
    """A fixed discount is used in place of gamma. Pass gamma to every helper."""
    return _right(R_pi, P_pi, 0.9)


@mistake(Fault.EQUATION)
def discounted_identity(R_pi, P_pi, gamma):
    """The discount multiplies the identity matrix too. It belongs to P_pi alone."""
    return np.linalg.solve(gamma * (np.eye(len(R_pi)) - P_pi), R_pi)


@mistake(Fault.EQUATION)
def entrywise_product(R_pi, P_pi, gamma):
    """Arrays are multiplied or divided entry by entry. A matrix product is @, and a system of
    equations needs a solve."""
    return np.linalg.inv(np.eye(len(R_pi)) - gamma * P_pi) * R_pi


def entrywise_product__divided(R_pi, P_pi, gamma):
    return R_pi / (1 - gamma * P_pi.diagonal())


@mistake(Fault.EQUATION)
def next_state_reward(R_pi, P_pi, gamma):
    """The reward is taken from the next state. R_pi[s] is paid in state s itself."""
    return _right(P_pi @ R_pi, P_pi, gamma)


@mistake(Fault.SLIP)
def sign_flipped(R_pi, P_pi, gamma):
    return -_right(R_pi, P_pi, gamma)


def wrong_shape(R_pi, P_pi, gamma):
    return _right(R_pi, P_pi, gamma)[:, None]
