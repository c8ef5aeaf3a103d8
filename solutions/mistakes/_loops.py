"""Wrong ways to repeat a right sweep until it changes little. Each gives (V, residuals)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from autograder.authoring import Fault, mistake

DIVERGED = 1e7  # Far above any right value.


class _Loop(NamedTuple):
    sweep: Callable
    start: np.ndarray
    gamma: float
    tol: float
    most: int | None = None

    def run(self, residual=lambda change: abs(change).max(), done=None):
        V, residuals = self.start, []
        while True:
            V, old = self.sweep(V), V
            residuals.append(residual(V - old))
            settled = done(V, old) if done else residuals[-1] <= self.tol
            if settled or len(residuals) == self.most or residuals[-1] > DIVERGED:
                return V, residuals

    def count(self):
        V, residuals = self.run()
        return V, len(residuals)


def _in_place(R, P, gamma, backup=lambda R, P, gamma, V: R + gamma * (P @ V).T):
    def sweep(V):
        V = V.copy()
        for s in range(len(V)):
            V[s] = backup(R, P, gamma, V)[s].max()
        return V

    return sweep


@mistake(Fault.SLIP)
def signed_change(loop):
    """A change is measured with its sign, so some are missed. Take each state's absolute change
    first, and then the largest."""
    return loop.run(lambda change: change.max())


def signed_change__from_zero(loop):
    return loop.run(lambda change: max(0, change.max()))


def signed_change__absolute_last(loop):
    return loop.run(lambda change: abs(change.max()))


def signed_change__reversed(loop):
    return loop.run(lambda change: max(0, -change.min()))


@mistake(Fault.SLIP)
def wrong_norm(loop):
    """The states' changes are combined, as by a sum, a mean or np.linalg.norm. Use only the largest
    one."""
    return loop.run(lambda change: np.linalg.norm(change))


def wrong_norm__sum(loop):
    return loop.run(lambda change: abs(change).sum())


def wrong_norm__mean(loop):
    return loop.run(lambda change: abs(change).mean())


@mistake(Fault.SLIP)
def one_state_change(loop):
    """Only one state's change is measured, such as the last or the smallest. Use the largest."""
    return loop.run(lambda change: abs(change[-1]))


def one_state_change__smallest(loop):
    return loop.run(lambda change: abs(change).min())


@mistake(Fault.SLIP)
def earlier_values_returned(loop):
    """V is one sweep behind: the loop ends before the last sweep's values are kept."""
    _, residuals = loop.run()
    sweeps = len(residuals) - 1
    return loop._replace(most=sweeps).run()[0] if sweeps else loop.start, residuals


@mistake(Fault.SLIP, fixed=[1e-6, 1e-9])
def tol_ignored(loop, *, fixed):
    """The loop doesn't stop at the given tol. Stop after the first sweep that is within it."""
    return loop._replace(tol=fixed).run()


@mistake(Fault.SLIP)
def rescaled_tol(loop):
    """The code scales tol by the discount. Compare the change with tol as it is given."""
    scale = (1 - loop.gamma) / loop.gamma if loop.gamma else 1
    return loop._replace(tol=loop.tol * scale).run()


def rescaled_tol__simply(loop):
    return loop._replace(tol=loop.tol * (1 - loop.gamma)).run()


@mistake(Fault.EDGE)
def relative_tolerance(loop):
    """The stopping condition allows a change relative to the values' size, as np.allclose does by
    default. Compare the change with tol alone."""
    return loop.run(done=lambda V, old: np.allclose(V, old, atol=loop.tol))


@mistake(Fault.SLIP)
def integer_values(loop):
    """The values are kept in an array of integers, which drops their fractions."""
    return loop._replace(sweep=lambda V: np.trunc(loop.sweep(V))).run()


@mistake(Fault.EDGE, cap=[100, 2000])
def iteration_cap(loop, *, cap):
    return loop._replace(most=min(cap, loop.most or cap)).run()
