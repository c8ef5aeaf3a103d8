"""Wrong versions of truncated_policy_iteration. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.mistakes._usual import usual_backups
from solutions.planning import backward_induction, policy_evaluation, q_values
from solutions.planning import truncated_policy_iteration as _right


def _rounds(R, P, gamma, policy, rounds, evaluate):
    V = np.zeros(len(R))
    for _ in range(rounds):
        V = evaluate(policy, V)
        policy = q_values(R, P, gamma, V).argmax(axis=1)
    return V, policy


@mistake(Fault.SLIP)
def restarts_from_zeros(R, P, gamma, policy, sweeps, rounds):
    """Each round's evaluation begins again from zeros. It should go on from the last values."""
    for _ in range(rounds):
        V, policy = _right(R, P, gamma, policy, sweeps, 1)
    return V, policy


@mistake(Fault.OTHER_ALGORITHM)
def full_evaluation(R, P, gamma, policy, sweeps, rounds):
    """Each policy is evaluated exactly. It should get only `sweeps` sweeps."""
    return _rounds(R, P, gamma, policy, rounds, lambda pi, V: policy_evaluation(R, P, gamma, pi))


@mistake(Fault.OTHER_ALGORITHM)
def maximum_in_evaluation(R, P, gamma, policy, sweeps, rounds):
    """The sweeps take the best action. Within a round, they should keep to the current policy."""
    V, policies = backward_induction(R, P, gamma, sweeps * rounds + 1)
    return V[-2], policies[-1]


@mistake(Fault.SLIP)
def in_place_sweep(R, P, gamma, policy, sweeps, rounds):
    """V is overwritten during a sweep, so later states read new values."""

    def evaluate(pi, V):
        for s in [*range(len(R))] * sweeps:
            V[s] = R[s, pi[s]] + gamma * P[pi[s], s] @ V
        return V

    return _rounds(R, P, gamma, policy, rounds, evaluate)


@mistake(Fault.SLIP)
def stops_when_stable(R, P, gamma, policy, sweeps, rounds):
    """It stops when the policy doesn't change. After a short evaluation the values are still
    moving, so run all the rounds."""
    before = policy
    for done in range(1, rounds + 1):
        V, after = _right(R, P, gamma, policy, sweeps, done)
        if (after == before).all():
            break
        before = after
    return V, after


@mistake(Fault.SLIP)
def first_policy_ignored(R, P, gamma, policy, sweeps, rounds):
    """It starts from action 0 everywhere, whatever policy it is given."""
    return _right(R, P, gamma, 0 * policy, sweeps, rounds)


def wrong_policy(R, P, gamma, policy, sweeps, rounds):
    V, _ = _right(R, P, gamma, policy, sweeps, rounds)
    return V, _right(R, P, gamma, policy, sweeps, rounds - 1)[1]


def changed_argument(R, P, gamma, policy, sweeps, rounds):
    V, policy[:] = _right(R, P, gamma, policy, sweeps, rounds)
    return V, policy


@mistake(backup=usual_backups())
def throughout(R, P, gamma, policy, sweeps, rounds, *, backup):
    V = np.zeros(len(R))
    for _ in range(rounds):
        for _ in range(sweeps):
            V = (backup(R, P, gamma, V) + 0 * R)[np.arange(len(R)), policy]
        policy = backup(R, P, gamma, V).argmax(axis=1)
    return V, policy


def _improving(R, P, gamma, policy, sweeps, rounds, improve):
    states, V = np.arange(len(R)), np.zeros(len(R))
    for _ in range(rounds):
        for _ in range(sweeps):
            V = q_values(R, P, gamma, V)[states, policy]
        policy = improve(R, P, gamma, V).argmax(axis=1)
    return V, policy


@mistake(Fault.SLIP)
def improvement_omits_reward(*arguments):
    """The improvement looks only at the next state's value. The action's own reward counts too."""
    return _improving(*arguments, lambda R, P, gamma, V: (P @ V).T)


@mistake(Fault.SLIP)
def improvement_omits_discount(*arguments):
    """The improvement doesn't multiply the future value by gamma."""
    return _improving(*arguments, lambda R, P, gamma, V: q_values(R, P, 1, V))


@mistake(Fault.SLIP)
def maximum_has_floor(*arguments):
    """The search for the best action starts at 0, so it goes wrong where every Q-value is negative.
    Start from the first action's value, or from minus infinity."""
    return _improving(*arguments, lambda *step: q_values(*step).clip(0))


@mistake(Fault.SLIP, off=[-1, 1])
def sweeps_off_by_one(R, P, gamma, policy, sweeps, rounds, *, off):
    """Each round makes one sweep more or fewer than `sweeps`."""
    return _right(R, P, gamma, policy, sweeps + off, rounds)


@mistake(Fault.SLIP, off=[-1, 1])
def rounds_off_by_one(R, P, gamma, policy, sweeps, rounds, *, off):
    """It makes one round more or fewer than `rounds`."""
    return _right(R, P, gamma, policy, sweeps, rounds + off)


@mistake(Fault.SLIP)
def sweeps_do_not_build(R, P, gamma, policy, sweeps, rounds):
    """A round has the effect of only one sweep. Each sweep should read the one before it."""
    return _right(R, P, gamma, policy, 1, rounds)


@mistake(Fault.SLIP)
def counts_swapped(R, P, gamma, policy, sweeps, rounds):
    """`sweeps` and `rounds` are swapped."""
    return _right(R, P, gamma, policy, rounds, sweeps)


@mistake(Fault.SLIP)
def keeps_first_policy(R, P, gamma, policy, sweeps, rounds):
    """Every round evaluates the first policy. Use the improved one's rewards and transitions."""
    return _right(R, P, gamma, policy, sweeps * rounds, 1)


@mistake(Fault.SLIP)
def improves_first(R, P, gamma, policy, sweeps, rounds):
    """Each round improves the policy before it evaluates it. Evaluate first."""
    start = R.argmax(axis=1)
    return wrong_policy(R, P, gamma, start, sweeps, rounds)


def wrong_order(*arguments):
    return _right(*arguments)[::-1]
