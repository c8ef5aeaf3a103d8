"""Wrong versions of in_place_value_iteration. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake, mistakes_in
from solutions.mistakes import _backups, _loops
from solutions.mistakes._loops import _in_place, _Loop
from solutions.mistakes._usual import usual_backups
from solutions.planning import in_place_value_iteration as _right
from solutions.planning import value_iteration


def _loop(R, P, gamma, tol, max_sweeps, backup=_backups.right):
    sweep = _in_place(R, P, gamma, backup)
    return _Loop(sweep, np.zeros(len(R)), gamma, tol, max_sweeps)


@mistake(run=[each for each in mistakes_in(_loops) if each.cause != "earlier_values_returned"])
def in_loop(*arguments, run):
    return run(_loop(*arguments))


@mistake(backup=usual_backups())
def in_sweep(*arguments, backup):
    return _loop(*arguments, backup).run()


@mistake(Fault.OTHER_ALGORITHM)
def synchronous_sweep(R, P, gamma, tol, max_sweeps):
    """Each sweep reads only the previous sweep's values. Here a state should see the new values of
    the states before it."""
    V, _, residuals = value_iteration(R, P, gamma, tol, max_sweeps)
    return V, residuals


@mistake(Fault.SLIP)
def backward_order(R, P, gamma, tol, max_sweeps):
    """The states are swept from last to first. Begin with state 0."""
    V, residuals = _right(R[::-1], P[:, ::-1, ::-1], gamma, tol, max_sweeps)
    return V[::-1], residuals


@mistake(Fault.SLIP)
def compared_with_itself(*arguments):
    """The first residual is 0, so it stops at once. Copy the old values before you overwrite them.
    `old = V` doesn't make a copy."""
    return _loop(*arguments).run(lambda change: 0.0)


@mistake(Fault.SLIP)
def max_sweeps_ignored(R, P, gamma, tol, max_sweeps):
    """It doesn't stop at max_sweeps."""
    return _right(R, P, gamma, tol, None)


@mistake(Fault.SLIP)
def max_sweeps_off_by_one(R, P, gamma, tol, max_sweeps):
    """It does one sweep more or fewer than max_sweeps. Check where the count starts."""
    return _right(R, P, gamma, tol, max_sweeps + 1)


def max_sweeps_off_by_one__fewer(R, P, gamma, tol, max_sweeps):
    return _right(R, P, gamma, tol, max_sweeps - 1) if max_sweeps > 1 else (0 * R[:, 0], [])


@mistake(Fault.SLIP)
def last_residual_left_out(R, P, gamma, tol, max_sweeps):
    """The last sweep's residual is missing. Record each residual before you test it."""
    V, residuals = _right(R, P, gamma, tol, max_sweeps)
    return V, [each for each in residuals if each > tol]


@mistake(Fault.SLIP, floor=[0, -1])
def maximum_has_floor(*arguments, floor):
    """The search for the best value starts too high, for example at 0, so lower values are lost.
    Start from the first action's value, or from minus infinity."""
    return _loop(*arguments, lambda *step: _backups.right(*step).clip(floor)).run()


def maximum_has_floor__old_value(*arguments):
    return _loop(*arguments, lambda *step: _backups.right(*step).clip(step[-1][:, None])).run()


def wrong_order(*arguments):
    return _right(*arguments)[::-1]


def wrong_result_count(*arguments):
    return _right(*arguments)[0]


def changed_argument(R, P, gamma, tol, max_sweeps):
    P *= gamma
    return _right(R, P, 1, tol, max_sweeps)
