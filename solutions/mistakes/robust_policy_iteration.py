"""Wrong versions of robust_policy_iteration. Each docstring is the student's hint."""

from itertools import count

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import policy_evaluation, q_values
from solutions.planning import robust_policy_iteration as _right


def _no_gain(unchanged, gains, rounds):
    return gains.max() < 1e-9


def _iterate(R, P, gamma, done=_no_gain, backup=q_values, evaluate=policy_evaluation):
    history = [np.zeros(len(R), dtype=int)]
    for rounds in count(1):
        V = evaluate(R, P, gamma, history[-1])
        Q = backup(R, P, gamma, V)
        unchanged = (Q.argmax(axis=1) == history[-1]).all()
        if done(unchanged, Q.max(axis=1) - Q[np.arange(len(R)), history[-1]], rounds):
            break
        history.append(Q.argmax(axis=1))
    return V, history[-1], history


@mistake(Fault.EQUATION)
def endless_loop(*arguments):
    """It never stops, or is far too slow. Where actions tie, the evaluation's error can favour each
    in turn, so the policy may never stop changing. Stop when no state can gain."""
    return _iterate(*arguments, lambda unchanged, gains, rounds: unchanged)


def outlasts_the_cycle(*arguments):
    return _iterate(*arguments, lambda unchanged, gains, rounds: unchanged or rounds == 50)


@mistake(Fault.EDGE, cap=[10, 20])
def capped_rounds(*arguments, cap):
    """It gives up after a fixed number of rounds, while states can still gain."""
    return _iterate(*arguments, lambda _, gains, rounds: gains.max() < 1e-9 or rounds == cap)


@mistake(Fault.SLIP, margin=[0.005, 0.1])
def margin_too_wide(*arguments, margin):
    """A small but real gain is treated as a tie. The margin should be far below 0.001."""
    return _iterate(*arguments, lambda unchanged, gains, rounds: gains.max() < margin)


@mistake(Fault.SLIP)
def stops_when_any_state_is_done(*arguments):
    """It stops as soon as one state has nothing to gain. Go on while any state can gain."""
    return _iterate(*arguments, lambda unchanged, gains, rounds: gains.min() < 1e-9)


def stops_when_any_state_is_done__last(*arguments):
    return _iterate(*arguments, lambda unchanged, gains, rounds: gains[-1] < 1e-9)


@mistake(Fault.SLIP)
def stops_after_one_round(R, P, gamma):
    """It stops after the first evaluation, as if nothing had changed. If the old and the new policy
    are one array, they are always equal."""
    V, _, history = _iterate(R, P, gamma, lambda *_: True)
    return V, q_values(R, P, gamma, V).argmax(axis=1), history


@mistake(Fault.SLIP)
def maximum_has_floor(*arguments):
    """The search for the best action starts at 0, so it goes wrong where every Q-value is negative.
    Start from the first action's value, or from minus infinity."""
    return _iterate(*arguments, backup=lambda *step: q_values(*step).clip(0))


def _or_gives_up(unchanged, gains, rounds):
    return gains.max() < 1e-9 or rounds == 40


@mistake(Fault.EQUATION)
def improvement_omits_reward(*arguments):
    """The improvement looks only at the next state's value. The action's own reward counts too."""
    return _iterate(*arguments, _or_gives_up, lambda R, P, gamma, V: (P @ V).T)


@mistake(Fault.SLIP)
def improvement_omits_discount(*arguments):
    """The improvement doesn't multiply the future value by gamma."""
    return _iterate(*arguments, _or_gives_up, lambda R, P, gamma, V: q_values(R, P, 1, V))


@mistake(Fault.SLIP)
def fixed_discount(R, P, gamma):
    """A fixed discount is used in place of gamma. Pass gamma to every helper, so that none uses a
    default value."""
    return _right(R, P, 0.9)


def fixed_discount__in_evaluation(*arguments):
    def evaluate(R, P, gamma, policy):
        return policy_evaluation(R, P, 0.9, policy)

    return _iterate(*arguments, _or_gives_up, evaluate=evaluate)


def imprecise(*arguments):
    V, policy, history = _right(*arguments)
    return V.round(4), policy, history


@mistake(Fault.OTHER_ALGORITHM)
def history_skips_steps(R, P, gamma):
    """The answer is right, but the history leaves out the policies on the way to it. List every
    policy that policy iteration evaluates. You can't use value iteration instead."""
    V, policy, _ = _right(R, P, gamma)
    return V, policy, [policy]


@mistake(Fault.SLIP)
def history_omits_start(*arguments):
    V, policy, history = _right(*arguments)
    return V, policy, history[1:]


def history_omits_start__last_twice(*arguments):
    V, policy, history = _right(*arguments)
    return V, policy, [*history[1:], policy]


@mistake(Fault.SLIP)
def history_aliased(*arguments):
    """Every entry of the history is the same array, which later rounds overwrite. Record a copy."""
    V, policy, history = _right(*arguments)
    return V, policy, [policy] * len(history)


def wrong_history(*arguments):
    V, policy, history = _right(*arguments)
    return V, policy, [history[0], policy]


def wrong_order(*arguments):
    V, policy, history = _right(*arguments)
    return policy, V, history


def wrong_result_count(*arguments):
    return _right(*arguments)[:2]


def changed_argument(R, P, gamma):
    result = _right(R, P, gamma)
    P *= gamma
    return result
