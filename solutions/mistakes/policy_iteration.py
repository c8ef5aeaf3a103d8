"""Wrong versions of policy_iteration. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake, mistakes_in
from solutions.mistakes import _backups
from solutions.mistakes._backups import right as _q
from solutions.mistakes.policy_evaluation import _until, in_equations
from solutions.planning import policy_evaluation as _evaluate
from solutions.planning import policy_iteration as _right


def _iterate(
    R,
    P,
    gamma,
    policy=None,
    *,
    evaluate=_evaluate,
    backup=_q,
    improve=lambda Q, old: Q.argmax(axis=1),
    done=lambda new, old, history: (new == old).all(),
):
    """Policy iteration, with a place to go wrong at each step."""
    policy = np.zeros(len(R), int) if policy is None else policy.copy()
    history = []
    while True:
        history.append(policy)
        V = evaluate(R, P, gamma, policy)
        new = improve(backup(R, P, gamma, V), policy)
        if done(new, policy, history):
            return V, policy, history
        policy = new


_THROUGHOUT = [
    "first_successor_only",
    "likeliest_successor",
    "reward_per_successor",
    "reward_per_successor__reachable",
    "discounted_reward",
]
_IN_IMPROVEMENT = [
    "no_future",
    "transposed_transitions",
    "likeliest_successor",
    "unweighted_successors",
    "last_successor_only",
    "last_successor_only__reachable",
    "first_successor_only",
    "unweighted_successors__summed",
]


@mistake(backup=mistakes_in(_backups, *_IN_IMPROVEMENT))
def in_improvement(*arguments, backup):
    return _iterate(*arguments, backup=backup)


@mistake(Fault.SLIP, discount=[1, 0.9, 0.95])
def improvement_omits_discount(*arguments, discount):
    """The improvement step uses no discount, or the wrong one. Pass gamma to that step, and
    multiply only the future value by it."""
    return _iterate(*arguments, backup=lambda R, P, gamma, V: _q(R, P, discount, V))


@mistake(Fault.EQUATION)
def improvement_misweighs_reward(*arguments):
    """In the improvement step, the reward counts too much. Add it once, and add up the weighted
    next values without averaging them."""
    return _iterate(*arguments, backup=_backups.reward_per_successor)


@mistake(Fault.SLIP, discount=[0.9, 0.95, 0.99])
def fixed_discount(*arguments, discount):
    """A fixed discount is used in place of gamma. Pass gamma to every helper, so that none uses a
    default value."""
    return _iterate(*arguments, evaluate=lambda R, P, _, policy: _evaluate(R, P, discount, policy))


@mistake(discount=[0.9, 0.99])
def fixed_discount__throughout(R, P, gamma, policy=None, *, discount):
    return _right(R, P, discount, policy)


def transposed_transitions__throughout(R, P, gamma, policy=None):
    return _iterate(R, P.transpose(0, 2, 1), gamma, policy)


@mistake(Fault.EQUATION)
def improvement_omits_reward(*arguments):
    """The improvement looks only at the next state's value. The action's own reward counts too."""
    return _iterate(*arguments, backup=lambda R, P, gamma, V: (P @ V).T)


@mistake(Fault.EQUATION)
def improvement_takes_worst(*arguments):
    """The improvement takes the worst action. These are rewards, not costs."""
    return _iterate(*arguments, improve=lambda Q, old: Q.argmin(axis=1))


def _floored(arguments, floor, fallback):
    def improve(Q, old):
        return np.where(Q.max(axis=1) > floor, Q.argmax(axis=1), fallback(old))

    return _iterate(*arguments, improve=improve)


@mistake(Fault.SLIP)
def maximum_has_floor(*arguments):
    """The search for the best action starts too high, for example at 0, so sometimes no action is
    chosen. Start from the first action's value, or from minus infinity."""
    return _floored(arguments, 0, lambda old: 0)


@mistake(Fault.EDGE)
def maximum_starts_too_high(*arguments):
    """The best value so far starts at a large negative number, but values can be lower still. Start
    from minus infinity."""
    return _floored(arguments, -9999, lambda old: old)


@mistake(floor=[-1, -100])
def maximum_has_floor__keeps_action(*arguments, floor):
    return _floored(arguments, floor, lambda old: old)


@mistake(Fault.SLIP)
def small_gains_ignored(*arguments):
    """A better action is taken only when it is much better. A margin for rounding errors should be
    far smaller."""

    def improve(Q, old):
        gain = Q.max(axis=1) - Q[np.arange(len(Q)), old]
        return np.where(gain > 0.01, Q.argmax(axis=1), old)

    return _iterate(*arguments, improve=improve)


@mistake(Fault.SLIP)
def one_state_at_a_time(*arguments):
    """Each round changes only one state's action. Improve every state in each round."""

    def improve(Q, old):
        differs = Q.argmax(axis=1) != old
        return np.where(differs & (differs.cumsum() == 1), Q.argmax(axis=1), old)

    return _iterate(*arguments, improve=improve)


@mistake(Fault.SLIP)
def first_better_action(*arguments):
    """A state takes the first or last action that is better, which may not be the best."""

    def improve(Q, old):
        better = Q > Q[np.arange(len(Q)), old][:, None] + 1e-9
        return np.where(better.any(axis=1), better.argmax(axis=1), old)

    return _iterate(*arguments, improve=improve)


@mistake(Fault.OTHER_ALGORITHM)
def history_skips_steps(*arguments):
    """The answer is right, but the history leaves out the policies on the way to it. List every
    policy that policy iteration evaluates. You can't use value iteration instead."""
    V, final, _ = _right(*arguments)
    return V, final, [final]


def history_skips_steps__start_and_end(*arguments):
    V, final, history = _right(*arguments)
    return V, final, [history[0], final]


@mistake(Fault.OTHER_ALGORITHM)
def value_iteration_in_disguise(R, P, gamma, policy=None):
    """The answer is right, but each policy is greedy for values after one more sweep, which is
    value iteration. Policy iteration evaluates each policy fully before it improves it."""
    V, _, history = _right(R, P, gamma, policy)
    swept, history = np.zeros(len(R)), history[:1]
    for _ in range(40):
        Q = _q(R, P, gamma, swept)
        swept = Q.max(axis=1)
        if (Q.argmax(axis=1) != history[-1]).any():
            history.append(Q.argmax(axis=1))
    return V, history[-1], history


@mistake(Fault.OTHER_ALGORITHM)
def never_improves(*arguments):
    """It returns the starting policy, and never tries a better one. If you do improve it, check the
    stopping condition, and which policy you return."""
    return _iterate(*arguments, done=lambda new, old, history: True)


@mistake(Fault.SLIP)
def only_last_state_improved(*arguments):
    """The first improvement changes only the last state. The assignment belongs inside the loop
    over states, so check its indentation."""
    return _iterate(*arguments, improve=lambda Q, old: np.append(old[:-1], Q[-1].argmax()))


def only_last_state_improved__from_zeros(*arguments):
    return _iterate(*arguments, improve=lambda Q, old: np.append(0 * old[:-1], Q[-1].argmax()))


def small_gains_ignored__in_stopping(R, P, gamma, policy=None):
    def done(new, old, history):
        return abs(_evaluate(R, P, gamma, new) - _evaluate(R, P, gamma, old)).max() < 0.01

    return _iterate(R, P, gamma, policy, done=done)


@mistake(Fault.SLIP)
def stops_too_soon(*arguments):
    return _iterate(*arguments, done=lambda new, old, h: (new == old).all() or len(h) == 2)


@mistake(Fault.SLIP)
def never_stops(*arguments):
    return _iterate(*arguments, done=lambda new, old, history: len(history) == 50)


@mistake(Fault.EDGE)
def none_mishandled(R, P, gamma, policy=None):
    return _right(R, P, gamma, policy.copy())


@mistake(Fault.SLIP, tol=[1e-2, 1e-3, 1e-4])
def imprecise__evaluation(*arguments, tol):
    return _iterate(*arguments, evaluate=lambda *step: _until(*step, tol, earlier=False))


@mistake(backup=mistakes_in(_backups, *_THROUGHOUT))
def throughout(*arguments, backup):
    def evaluate(*step):
        return in_equations(*step, backup=backup)

    return _iterate(*arguments, backup=backup, evaluate=evaluate)


@mistake(Fault.SLIP)
def stops_after_one_round__aliased(R, P, gamma, policy=None):
    V, improved, _ = stops_after_one_round(R, P, gamma, policy)
    return V, improved, [improved]


def stops_after_one_round(*arguments):
    """It stops after the first evaluation, as if nothing had changed. If the old and the new policy
    are one array, they are always equal. Also check that the stopping condition isn't reversed."""
    return _returning_improved(never_improves)(*arguments)


@mistake(Fault.SLIP)
def stops_when_any_agrees(*arguments):
    """It stops as soon as one state keeps its action. Stop only when every state does."""
    return _iterate(*arguments, done=lambda new, old, history: (new == old).any())


def stops_when_any_agrees__last_state(*arguments):
    return _iterate(*arguments, done=lambda new, old, history: new[-1] == old[-1])


@mistake(Fault.SLIP)
def compares_summaries(*arguments):
    """The stopping condition compares a summary of each policy, such as `.all()` or a sum. Compare
    them state by state."""
    return _iterate(*arguments, done=lambda new, old, history: new.all() == old.all())


def compares_summaries__sum(*arguments):
    return _iterate(*arguments, done=lambda new, old, history: new.sum() == old.sum())


def _returning_improved(stops_early):
    """The same early stop, in code that returns the policy that it has just improved."""

    def iterate(R, P, gamma, policy=None):
        V, _, history = stops_early(R, P, gamma, policy)
        return V, _q(R, P, gamma, V).argmax(axis=1), history

    return iterate


stops_when_any_agrees__improved = _returning_improved(stops_when_any_agrees)
stops_when_any_agrees__last_improved = _returning_improved(stops_when_any_agrees__last_state)
compares_summaries__improved = _returning_improved(compares_summaries)


@mistake(Fault.EDGE)
def iteration_cap(*arguments):
    """It stops after a fixed number of rounds, while the policy is still changing. Only a policy
    that stays the same may end the loop."""
    return _iterate(*arguments, done=lambda new, old, h: (new == old).all() or len(h) == 20)


def endless_loop(*arguments):
    def improve(Q, old):
        others = Q.copy()
        others[np.arange(len(Q)), old] = -np.inf
        return np.where(others.max(axis=1) >= Q.max(axis=1), others.argmax(axis=1), old)

    return _iterate(*arguments, improve=improve)


@mistake(Fault.SLIP)
def ignores_starting_policy(R, P, gamma, policy=None):
    """The starting policy that it is given is ignored."""
    return _right(R, P, gamma)


@mistake(Fault.SLIP)
def wrong_default_start(R, P, gamma, policy=None):
    """With no starting policy, it has to start from action 0 everywhere."""
    return _right(R, P, gamma, R.argmax(axis=1) if policy is None else policy)


def wrong_default_start__last_action(R, P, gamma, policy=None):
    return _right(R, P, gamma, np.full(len(R), R.shape[1] - 1) if policy is None else policy)


@mistake(Fault.EDGE)
def given_policy(R, P, gamma, policy=None):
    return _right(R, P, gamma, policy or None)


@mistake(Fault.SLIP)
def history_omits_start(*arguments):
    """The history records each policy after it is improved, so the starting one is missing."""
    V, policy, history = _right(*arguments)
    return V, policy, [*history[1:], policy]


def history_omits_start__changes_only(*arguments):
    V, policy, history = _right(*arguments)
    return V, policy, history[1:]


@mistake(Fault.SLIP)
def history_omits_last(*arguments):
    """The last policy is evaluated but never recorded."""
    V, policy, history = _right(*arguments)
    return V, policy, history[:-1]


@mistake(Fault.SLIP)
def history_reversed(*arguments):
    """The history runs from last to first."""
    V, policy, history = _right(*arguments)
    return V, policy, history[::-1]


@mistake(Fault.SLIP)
def history_aliased(*arguments):
    """Every entry of the history is the same array, which later rounds overwrite. Record a copy."""
    V, policy, history = _right(*arguments)
    return V, policy, [policy] * len(history)


@mistake(Fault.SLIP)
def history_repeats(*arguments):
    """Policies are recorded more than once: both before and after each improvement."""
    V, policy, history = _right(*arguments)
    return V, policy, [each for each in history for _ in range(2)]


def history_repeats__but_first(*arguments):
    V, policy, history = history_repeats(*arguments)
    return V, policy, [*history[1:], policy]


@mistake(Fault.MISSING)
def history_of_values(R, P, gamma, policy=None):
    """The history holds values. It should hold the policies."""
    V, policy, history = _right(R, P, gamma, policy)
    return V, policy, [_evaluate(R, P, gamma, each) for each in history]


@mistake(Fault.SLIP)
def earlier_values_returned(R, P, gamma, policy=None):
    """V belongs to an earlier policy than the one returned."""
    _, policy, history = _right(R, P, gamma, policy)
    return _evaluate(R, P, gamma, history[-2:][0]), policy, history


def earlier_values_returned__first(R, P, gamma, policy=None):
    _, policy, history = _right(R, P, gamma, policy)
    return _evaluate(R, P, gamma, history[0]), policy, history


@mistake(Fault.SLIP)
def earlier_policy_returned(*arguments):
    """The policy returned is an earlier one than the last."""
    V, _, history = _right(*arguments)
    return V, history[-2:][0], history


def earlier_policy_returned__first(*arguments):
    V, _, history = _right(*arguments)
    return V, history[0], history


def imprecise(*arguments):
    V, policy, history = _right(*arguments)
    return V.round(3), policy, history


def zero_discount(R, P, gamma, policy=None):
    return _right(R, P, gamma + 0 / gamma, policy)


def changed_argument(R, P, gamma, policy=None):
    V, final, history = _right(R, P, gamma, policy)
    if policy is not None:
        policy[:] = final
    return V, final, history


_history = []


def remembers_earlier_calls(*arguments):
    V, policy, history = _right(*arguments)
    _history.extend(history)
    return V, policy, _history
