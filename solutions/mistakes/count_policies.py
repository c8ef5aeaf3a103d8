"""Wrong versions of count_policies. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake


@mistake(Fault.EQUATION)
def swapped_power(states, actions):
    """The base and the exponent are swapped. Each state makes its own choice among the actions."""
    return states**actions


@mistake(Fault.EQUATION)
def counts_pairs(states, actions):
    """This counts pairs of a state and an action. A policy chooses in every state at once."""
    return states * actions


@mistake(Fault.EQUATION)
def exclusive_or(states, actions):
    """In Python, ^ is the bitwise exclusive or. It is not a power."""
    return actions ^ states


@mistake(Fault.EDGE)
def inexact(states, actions):
    """A large count overflows or is rounded. NumPy's integers and floats hold about 16 to 19
    digits, and Python's own integers have no limit."""
    return float(actions) ** states


def inexact__overflow(states, actions):
    return np.power(actions, states, dtype=np.int64)
