"""Wrong versions of value_iteration. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake, mistakes_in
from solutions.mistakes import _backups
from solutions.mistakes._backups import right as _q
from solutions.planning import policy_evaluation as _evaluate
from solutions.planning import stopping_threshold as _threshold
from solutions.planning import value_iteration as _right


def _iterate(
    R,
    P,
    gamma,
    tol=1e-9,
    max_sweeps=None,
    *,
    backup=_q,
    sweep=None,
    start=None,
    residual=lambda V, old: abs(V - old).max(),
    done=None,
):
    """Value iteration, with a place to go wrong at each step."""
    V = np.zeros(len(R)) if start is None else start(R)
    residuals = []
    while True:
        old = V
        V = sweep(R, P, gamma, old) if sweep else backup(R, P, gamma, old).max(axis=1)
        residuals.append(residual(V, old))
        converged = done(V, old, residuals, tol) if done else residuals[-1] <= tol
        if converged or len(residuals) == max_sweeps or not np.isfinite(residuals[-1]):
            return V, backup(R, P, gamma, V).argmax(axis=1), residuals


@mistake(backup=mistakes_in(_backups))
def in_sweep(*arguments, backup):
    return _iterate(*arguments, backup=backup)


@mistake(Fault.EQUATION)
def swapped_axes(*arguments):
    """P is indexed as P[s, a], or Q's axes are the wrong way round. R is (S, A), and P is
    (A, S, S)."""

    def backup(R, P, gamma, V):
        return R + gamma * P[np.arange(len(R))][:, np.arange(R.shape[1])] @ V

    return _iterate(*arguments, backup=backup)


def swapped_axes__untransposed(*arguments):
    return _iterate(*arguments, backup=lambda R, P, gamma, V: R + gamma * P @ V)


def swapped_axes__reshaped(*arguments):
    return _iterate(*arguments, backup=lambda R, P, gamma, V: R + gamma * (P @ V).reshape(R.shape))


def swapped_axes__rewards(*arguments):
    return _iterate(*arguments, backup=lambda R, P, gamma, V: (R + gamma * P @ V).T)


def _in_place(order):
    def sweep(R, P, gamma, V):
        V = V.copy()
        for s in order(range(len(V))):
            V[s] = (R[s] + gamma * P[:, s] @ V).max()
        return V

    return sweep


@mistake(Fault.SLIP)
def in_place_sweep(*arguments):
    """V is overwritten during the sweep, so later states read new values."""
    return _iterate(*arguments, sweep=_in_place(list))


def in_place_sweep__backwards(*arguments):
    return _iterate(*arguments, sweep=_in_place(reversed))


def in_place_sweep__policy_from_the_sweep(R, P, gamma, *rest):
    policy = np.zeros(len(R), int)

    def sweep(R, P, gamma, V):
        V = V.copy()
        for s in range(len(V)):
            Q = R[s] + gamma * P[:, s] @ V
            V[s], policy[s] = Q.max(), Q.argmax()
        return V

    V, _, residuals = _iterate(R, P, gamma, *rest, sweep=sweep)
    return V, policy, residuals


@mistake(Fault.SLIP)
def buffer_sized_by_states(R, P, gamma, *rest):
    """The array for a state's action values has one entry for each state. It needs one for each
    action: R has shape (S, A)."""

    def backup(*step):
        Q = np.zeros((len(R), len(R)))
        Q[:, np.arange(R.shape[1])] = _q(*step)
        return Q

    return _iterate(R, P, gamma, *rest, backup=backup)


@mistake(Fault.SLIP)
def only_last_state_updated(*arguments):
    """Only the last state gets a new value. The assignment belongs inside the loop over states, so
    check its indentation."""
    return _iterate(*arguments, sweep=lambda *step: np.append(step[-1][:-1], _q(*step)[-1].max()))


@mistake(Fault.OTHER_ALGORITHM)
def policy_iteration_in_disguise(R, P, gamma, *rest):
    """Each step finds a policy's exact value, which is policy iteration. A sweep looks only one
    step ahead."""

    def sweep(*step):
        return _evaluate(R, P, gamma, _q(*step).argmax(axis=1))

    return _iterate(R, P, gamma, *rest, sweep=sweep)


@mistake(Fault.EDGE)
def none_mishandled(R, P, gamma, tol=1e-9, max_sweeps=None):
    return _right(R, P, gamma, tol, max_sweeps + 0)


@mistake(Fault.SLIP)
def aliased_values(R, P, gamma, tol=1e-9, max_sweeps=None):
    """The old and the new values are one array, so the residual is 0 and it stops at once.
    Assignment gives an array a second name, not a copy."""
    V = _in_place(list)(R, P, gamma, np.zeros(len(R)))
    return V, _q(R, P, gamma, V).argmax(axis=1), [0.0]


def aliased_values__whole_sweep(R, P, gamma, tol=1e-9, max_sweeps=None):
    return *_right(R, P, gamma, tol, 1)[:2], [0.0]


def aliased_values__second_sweep(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, policy, residuals = _right(R, P, gamma, tol, 1)
    if max_sweeps == 1 or residuals[0] <= tol:
        return V, policy, residuals
    return _in_place(list)(R, P, gamma, V), policy, [*residuals, 0.0]


@mistake(Fault.SLIP, floor=[0, -1, -100, -999, -1000, -9999, -10000])
def maximum_has_floor(*arguments, floor):
    """The search for the best value starts too high, for example at 0, so lower values are lost.
    Start from the first action's value, or from minus infinity."""
    return _iterate(*arguments, sweep=lambda *step: np.maximum(_q(*step).max(axis=1), floor))


def maximum_has_floor__old_value(*arguments):
    return _iterate(*arguments, sweep=lambda *step: np.maximum(_q(*step).max(axis=1), step[-1]))


@mistake(Fault.EQUATION)
def minimum_over_actions(*arguments):
    """The sweep takes the worst action. These are rewards, not costs."""
    return _iterate(*arguments, sweep=lambda *step: _q(*step).min(axis=1))


@mistake(Fault.EQUATION)
def mean_over_actions(*arguments):
    """The sweep averages over actions, which evaluates a random policy. Take the best one."""
    return _iterate(*arguments, sweep=lambda *step: _q(*step).mean(axis=1))


@mistake(Fault.SLIP)
def action_left_out(*arguments):
    """The maximum leaves out some actions. Check the loop's bounds and indentation."""
    return _iterate(*arguments, sweep=lambda *step: _q(*step)[:, -1])


def action_left_out__last(R, P, *rest):
    keep = max(1, R.shape[1] - 1)
    return _right(R[:, :keep], P[:keep], *rest)


@mistake(Fault.EQUATION)
def separate_maxima(*arguments):
    """The best reward and the best future are chosen separately. Add them for each action, then
    take the maximum."""
    return _iterate(*arguments, sweep=lambda R, P, g, V: R.max(axis=1) + g * (P @ V).max(axis=0))


@mistake(Fault.EQUATION)
def sum_not_reset(*arguments):
    """The sum over next states carries over from one action to the next. Reset it for each."""
    return _iterate(*arguments, backup=lambda R, P, g, V: R + g * (P @ V).cumsum(axis=0).T)


@mistake(Fault.SLIP)
def best_not_reset(*arguments):
    """The best value so far carries over from one state to the next. Reset it for each."""
    return _iterate(*arguments, sweep=lambda *step: np.maximum.accumulate(_q(*step).max(axis=1)))


@mistake(Fault.SLIP)
def integer_values(*arguments):
    """The values are kept in an array of integers, which drops their fractions."""
    return _iterate(*arguments, sweep=lambda *step: np.trunc(_q(*step).max(axis=1)))


@mistake(Fault.SLIP)
def wrong_start(*arguments):
    """The sweeps don't start from zeros."""
    return _iterate(*arguments, start=lambda R: R.max(axis=1))


def wrong_start__ones(*arguments):
    return _iterate(*arguments, start=lambda R: np.ones(len(R)))


@mistake(Fault.SLIP)
def signed_residual(*arguments):
    """The residual keeps the sign of the change, so values that fall look converged."""
    return _iterate(*arguments, residual=lambda V, old: (V - old).max())


def signed_residual__from_zero(*arguments):
    return _iterate(*arguments, residual=lambda V, old: max(0, (V - old).max()))


def signed_residual__reversed(*arguments):
    return _iterate(*arguments, residual=lambda V, old: max(0, (old - V).max()))


def signed_residual__absolute_last(*arguments):
    return _iterate(*arguments, residual=lambda V, old: abs((V - old).max()))


@mistake(Fault.SLIP)
def wrong_norm(*arguments):
    """The residual combines all the states' changes. It should be the single largest one."""
    return _iterate(*arguments, residual=lambda V, old: abs(V - old).sum())


def wrong_norm__euclidean(*arguments):
    return _iterate(*arguments, residual=lambda V, old: np.linalg.norm(V - old))


def wrong_norm__mean(*arguments):
    return _iterate(*arguments, residual=lambda V, old: abs(V - old).mean())


def wrong_norm__span(*arguments):
    return _iterate(*arguments, residual=lambda V, old: np.ptp(V - old))


@mistake(Fault.SLIP)
def residual_on_q(R, P, gamma, *rest):
    """The residual is the largest change of Q, over all actions. It should be the largest change of
    V, which follows only the best action."""
    seen = [0 * R]

    def residual(V, old):
        seen.append(_q(R, P, gamma, old))
        return abs(seen[-1] - seen[-2]).max()

    return _iterate(R, P, gamma, *rest, residual=residual)


@mistake(Fault.SLIP)
def one_state_residual(*arguments):
    """The residual is one state's change, not the largest over all the states."""
    return _iterate(*arguments, residual=lambda V, old: abs(V - old)[-1])


def one_state_residual__smallest(*arguments):
    return _iterate(*arguments, residual=lambda V, old: abs(V - old).min())


@mistake(Fault.SLIP)
def residual_for_each_state(R, P, gamma, tol=1e-9, max_sweeps=None):
    """A residual is recorded for each state. There should be one for each sweep."""
    changes = []

    def record(V, old):
        changes.extend(np.maximum.accumulate(abs(V - old)))
        return changes[-1]

    return *_iterate(R, P, gamma, tol, max_sweeps, residual=record)[:2], changes


@mistake(Fault.SLIP)
def one_residual_out(*arguments):
    V, policy, residuals = _right(*arguments)
    return V, policy, residuals[:-1]


def one_residual_out__on_convergence(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, policy, residuals = _right(R, P, gamma, tol, max_sweeps)
    return V, policy, [residual for residual in residuals if residual > tol]


def one_residual_out__placeholder(*arguments):
    V, policy, residuals = _right(*arguments)
    return V, policy, [np.inf, *residuals]


def _one_sweep_before(R, P, gamma, sweeps):
    return _right(R, P, gamma, -1, sweeps - 1)[0] if sweeps > 1 else np.zeros(len(R))


@mistake(Fault.SLIP)
def earlier_values_returned(R, P, gamma, tol=1e-9, max_sweeps=None):
    """V is one sweep behind: the loop ends before the last sweep's values are kept."""
    _, policy, residuals = _right(R, P, gamma, tol, max_sweeps)
    return _one_sweep_before(R, P, gamma, len(residuals)), policy, residuals


def earlier_values_returned__on_convergence(R, P, gamma, tol=1e-9, max_sweeps=None):
    result = _right(R, P, gamma, tol, max_sweeps)
    return earlier_values_returned(R, P, gamma, tol, max_sweeps) if result[2][-1] <= tol else result


@mistake(Fault.SLIP)
def extra_backup(R, P, gamma, *rest):
    """V is one sweep ahead: it is updated once more when the policy is computed."""
    V, policy, residuals = _right(R, P, gamma, *rest)
    return _q(R, P, gamma, V).max(axis=1), policy, residuals


@mistake(Fault.SLIP)
def max_sweeps_off_by_one(R, P, gamma, tol=1e-9, max_sweeps=None):
    """It does one sweep more or fewer than max_sweeps. Check where the count starts."""
    return _right(R, P, gamma, tol, max_sweeps and max_sweeps + 1)


def max_sweeps_off_by_one__fewer(R, P, gamma, tol=1e-9, max_sweeps=None):
    if max_sweeps == 1:
        return np.zeros(len(R)), R.argmax(axis=1), []
    return _right(R, P, gamma, tol, max_sweeps and max_sweeps - 1)


@mistake(Fault.SLIP)
def max_sweeps_ignored(R, P, gamma, tol=1e-9, max_sweeps=None):
    """It runs on past max_sweeps. Either limit ends the loop, whichever comes first."""
    return _right(R, P, gamma, tol)


def max_sweeps_ignored__waits_for_both(R, P, gamma, tol=1e-9, max_sweeps=None):
    return _iterate(
        R, P, gamma, tol, done=lambda V, old, r, _: r[-1] <= tol and len(r) >= (max_sweeps or 0)
    )


@mistake(Fault.SLIP, fixed=[1e-9, 1e-8, 1e-6, 1e-4, 1e-3, 1e-2])
def tol_ignored(R, P, gamma, tol=1e-9, max_sweeps=None, *, fixed):
    """The loop doesn't stop at the given tol. Use tol even when max_sweeps is given."""
    return _right(R, P, gamma, fixed, max_sweeps)


def tol_ignored__with_max_sweeps(R, P, gamma, tol=1e-9, max_sweeps=None):
    return _right(R, P, gamma, -1 if max_sweeps else tol, max_sweeps)


@mistake(Fault.EDGE)
def zero_tol_replaced(R, P, gamma, tol=1e-9, max_sweeps=None):
    """A tol of 0 is taken for a missing one. It means that only max_sweeps ends the loop."""
    return _right(R, P, gamma, tol or 1e-9, max_sweeps)


@mistake(Fault.EDGE, default=[1e-6, 1e-8, 1e-10])
def changed_default(R, P, gamma, tol=None, max_sweeps=None, *, default):
    """The default value of tol has been changed. Keep the default from the starter code."""
    return _right(R, P, gamma, default if tol is None else tol, max_sweeps)


@mistake(Fault.SLIP)
def rescaled_tol(R, P, gamma, tol=1e-9, max_sweeps=None):
    """The code scales tol by the discount. Compare the residual with tol as it is given."""
    scale = (1 - gamma) / gamma if 0 < gamma < 1 else 1
    return _right(R, P, gamma, tol * scale, max_sweeps)


def rescaled_tol__simply(R, P, gamma, tol=1e-9, max_sweeps=None):
    return _right(R, P, gamma, tol * (1 - gamma or 1), max_sweeps)


def rescaled_tol__by_threshold(R, P, gamma, tol=1e-9, max_sweeps=None):
    return _right(R, P, gamma, _threshold(tol, gamma), max_sweeps)


@mistake(Fault.SLIP)
def relative_tolerance(*arguments):
    """The stopping condition allows a change relative to the values' size, as np.allclose does by
    default. Compare the residual with tol alone."""
    return _iterate(*arguments, done=lambda V, old, r, tol: np.allclose(V, old, atol=tol))


def relative_tolerance__scaled(*arguments):
    return _iterate(*arguments, done=lambda V, old, r, tol: r[-1] <= tol * max(1, abs(V).max()))


@mistake(Fault.SLIP)
def stops_on_stable_policy(R, P, gamma, tol=1e-9, max_sweeps=None):
    """It stops when the greedy policy stops changing. The values settle much later than that."""
    seen = []

    def done(V, old, residuals, tol):
        seen.append(_q(R, P, gamma, old).argmax(axis=1).tolist())
        return residuals[-1] <= tol or seen[-2:-1] == seen[-1:]

    return _iterate(R, P, gamma, tol, max_sweeps, done=done)


@mistake(Fault.SLIP)
def stops_too_late(*arguments):
    return _iterate(*arguments, done=lambda V, old, r, tol: len(r) > 1 and r[-2] <= tol)


@mistake(Fault.EDGE)
def count_compared_by_identity(R, P, gamma, tol=1e-9, max_sweeps=None):
    """It runs past a large max_sweeps, though it obeys a small one. Compare numbers with `==`: `is`
    only works for numbers up to 256."""
    return _right(R, P, gamma, tol, max_sweeps if max_sweeps and max_sweeps <= 256 else None)


@mistake(Fault.EDGE, cap=[20, 100, 1000, 5000])
def iteration_cap(R, P, gamma, tol=1e-9, max_sweeps=None, *, cap):
    return _right(R, P, gamma, tol, max_sweeps or cap)


def _with_policy(arguments, choose):
    V, _, residuals = _right(*arguments)
    return V, choose(*arguments[:3], V), residuals


@mistake(Fault.SLIP)
def policy_omits_reward(*arguments):
    """The policy looks only at the next state's value. The action's own reward counts too."""
    return _with_policy(arguments, lambda R, P, gamma, V: (P @ V).argmax(axis=0))


@mistake(Fault.SLIP, discount=[1, 0.9])
def policy_omits_discount(*arguments, discount):
    """The sweeps are right, but the step that picks the policy doesn't multiply the future value by
    gamma. Pass gamma to that step."""
    return _with_policy(arguments, lambda R, P, gamma, V: _q(R, P, discount, V).argmax(axis=1))


@mistake(Fault.SLIP)
def policy_of_last_state_only(*arguments):
    """Only the last state gets its best action. The assignment belongs inside the loop over states,
    so check its indentation."""
    V, policy, residuals = _right(*arguments)
    return V, np.append(0 * policy[:-1], policy[-1]), residuals


@mistake(Fault.SLIP)
def policy_omits_future(*arguments):
    """The policy takes the best immediate reward. It should look ahead with the final values."""
    return _with_policy(arguments, lambda R, P, gamma, V: R.argmax(axis=1))


def policy_omits_reward__earlier(R, P, gamma, *rest):
    V, _, residuals = _right(R, P, gamma, *rest)
    before = _one_sweep_before(R, P, gamma, len(residuals))
    return V, (gamma * P @ before).argmax(axis=0), residuals


def policy_omits_reward__discounted(*arguments):
    return _with_policy(arguments, lambda R, P, gamma, V: (gamma * P @ V).argmax(axis=0))


def maximum_has_floor__in_policy(*arguments):
    return _with_policy(arguments, lambda *step: _q(*step).clip(0).argmax(axis=1))


@mistake(Fault.SLIP)
def policy_not_greedy__stale(R, P, gamma, *rest):
    V, _, residuals = _right(R, P, gamma, *rest)
    stale = _one_sweep_before(R, P, gamma, len(residuals) - 1)
    return V, _q(R, P, gamma, stale).argmax(axis=1), residuals


def policy_not_greedy(*arguments):
    return _with_policy(arguments, lambda *step: _q(*step).argmin(axis=1))


@mistake(Fault.EDGE)
def undiscounted_worlds(R, P, gamma, *rest):
    if gamma >= 1:
        raise ValueError("gamma must be below 1")
    return _right(R, P, gamma, *rest)


def zero_discount(R, P, gamma, *rest):
    return _right(R, P, gamma + 0 / gamma, *rest)


def wrong_order(*arguments):
    V, policy, residuals = _right(*arguments)
    return policy, V, residuals


def extra_result(*arguments):
    V, policy, residuals = _right(*arguments)
    return V, policy, residuals, len(residuals)


def one_hot(R, *rest):
    V, policy, residuals = _right(R, *rest)
    return V, np.eye(R.shape[1])[policy], residuals


def wrong_result_count(*arguments):
    return _right(*arguments)[:2]


def changed_argument(R, P, gamma, *rest):
    P *= gamma
    return _right(R, P, 1, *rest)


_residuals = []


def remembers_earlier_calls(*arguments):
    V, policy, residuals = _right(*arguments)
    _residuals.extend(residuals)
    return V, policy, _residuals


@mistake(Fault.SLIP)
def residual_not_reset(*arguments):
    """The largest change is carried over from one sweep to the next, so it never falls. Set it to
    0 at the start of each sweep."""
    largest = [0]

    def residual(V, old):
        largest[0] = max(largest[0], abs(V - old).max())
        return largest[0]

    return _iterate(*arguments, residual=residual)


@mistake(Fault.SLIP)
def stopping_test_reversed(*arguments):
    """It stops while the residual is large, and goes on while it is small. Check the comparison."""
    return _iterate(*arguments, done=lambda V, old, r, tol: r[-1] >= tol or len(r) > 3)


@mistake(Fault.SLIP)
def state_left_out(*arguments):
    """The first or the last state never gets a value. Check the bounds of the loop over states."""
    return _iterate(*arguments, sweep=lambda *step: np.append(_q(*step).max(axis=1)[:-1], 0))


def action_left_out__first(*arguments):
    return _iterate(
        *arguments, sweep=lambda R, *rest: _q(R, *rest)[:, min(1, R.shape[1] - 1) :].max(1)
    )
