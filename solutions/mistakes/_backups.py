"""Wrong ways to look one step ahead. Each can turn up in any of the functions."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import _q_values as right


@mistake(Fault.SLIP)
def missing_discount(R, P, gamma, V):
    """Future values aren't discounted. Check that gamma is used, and passed to every helper."""
    return right(R, P, 1, V)


@mistake(Fault.SLIP)
def fixed_discount(R, P, gamma, V):
    """A fixed discount is used in place of gamma. Pass gamma to every helper, so that none uses a
    default value."""
    return right(R, P, 0.9, V)


@mistake(discount=[0.95, 0.99])
def fixed_discount__higher(R, P, gamma, V, *, discount):
    return right(R, P, discount, V)


@mistake(Fault.EQUATION)
def discounted_reward(R, P, gamma, V):
    """The immediate reward is discounted too. Only what comes after it should be."""
    return right(gamma * R, P, gamma, V)


@mistake(Fault.EQUATION)
def discounted_twice(R, P, gamma, V):
    """Future values are discounted twice in one step."""
    return right(R, P, gamma**2, V)


@mistake(Fault.EQUATION)
def averaged_reward(R, P, gamma, V):
    """The reward is scaled by 1 - gamma. A value is a discounted sum, not a weighted average."""
    return right((1 - gamma) * R, P, gamma, V)


@mistake(Fault.EQUATION)
def subtracted_future(R, P, gamma, V):
    """The future value is subtracted where it should be added. Check the signs."""
    return right(R, P, -gamma, V)


@mistake(Fault.EQUATION)
def no_future(R, P, gamma, V):
    """Only the immediate reward counts: the next state's value is never used."""
    return right(R, P, 0, V)


@mistake(Fault.EQUATION)
def transposed_transitions(R, P, gamma, V):
    """The transitions are read backwards. In P[a, s, t], s is the current state and t is the next
    state, so the sum runs over t."""
    return right(R, P.transpose(0, 2, 1), gamma, V)


@mistake(Fault.EQUATION)
def likeliest_successor(R, P, gamma, V):
    """Only the most likely next state counts. Weight every next state by its probability."""
    return R + gamma * V[P.argmax(axis=2)].T


@mistake(Fault.EQUATION)
def best_successor(R, P, gamma, V):
    """A maximum is taken over next states. Take it over actions only, and weight the next states by
    their probabilities."""
    return R + gamma * (P * V).max(axis=2).T


def best_successor__reachable(R, P, gamma, V):
    return R + gamma * np.where(P > 0, V, -np.inf).max(axis=2).T


@mistake(Fault.EQUATION)
def unweighted_successors(R, P, gamma, V):
    """The next states' values aren't weighted by their probabilities."""
    return right(R, (P > 0) / (P > 0).sum(axis=2, keepdims=True), gamma, V)


def unweighted_successors__summed(R, P, gamma, V):
    return right(R, P > 0, gamma, V)


def unweighted_successors__all(R, P, gamma, V):
    return R + gamma * V.mean()


@mistake(Fault.EQUATION)
def mean_of_successors(R, P, gamma, V):
    """The weighted next values are averaged. Probabilities already sum to 1, so just add them."""
    return R + gamma * (P * V).mean(axis=2).T


def mean_of_successors__reachable(R, P, gamma, V):
    return R + gamma * ((P @ V) / (P > 0).sum(axis=2)).T


@mistake(Fault.EQUATION)
def last_successor_only(R, P, gamma, V):
    """Only one next state counts: the sum over them is overwritten at each step, or ends early."""
    return R + gamma * (P[:, :, -1] * V[-1]).T


def last_successor_only__reward_inside(R, P, gamma, V):
    return P[:, :, -1].T * (R + gamma * V[-1])


def last_successor_only__reachable(R, P, gamma, V):
    last = len(V) - 1 - (P[:, :, ::-1] > 0).argmax(axis=2)
    return right(R, P * np.eye(len(V))[last], gamma, V)


def last_successor_only__reachable_reward_inside(R, P, gamma, V):
    last = len(V) - 1 - (P[:, :, ::-1] > 0).argmax(axis=2)
    kept = P * np.eye(len(V))[last]
    return right(R * kept.sum(axis=2).T, kept, gamma, V)


@mistake(Fault.EQUATION)
def first_successor_only(R, P, gamma, V):
    """Only the first possible next state counts. An expectation adds up all of them, each times
    its probability."""
    return R + gamma * V[(P > 0).argmax(axis=2)].T


def first_successor_only__weighted(R, P, gamma, V):
    return right(R, P * np.eye(len(V))[(P > 0).argmax(axis=2)], gamma, V)


def first_successor_only__reward_inside(R, P, gamma, V):
    kept = P * np.eye(len(V))[(P > 0).argmax(axis=2)]
    return right(R * kept.sum(axis=2).T, kept, gamma, V)


@mistake(Fault.SLIP)
def last_state_left_out(R, P, gamma, V):
    """The last state is left out of the sum, or treated as terminal. Treat it like any other
    state."""
    return right(R, P[:, :, :-1], gamma, V[:-1])


@mistake(Fault.EQUATION)
def own_value(R, P, gamma, V):
    """The look-ahead reads the current state's value where it needs the next state's."""
    return R + gamma * V[:, None]


@mistake(Fault.EQUATION)
def reward_per_successor(R, P, gamma, V):
    """The reward is added once for each next state. It is already an expectation: add it once."""
    return right(R * len(V), P, gamma, V)


def reward_per_successor__reachable(R, P, gamma, V):
    return right(R * (P > 0).sum(axis=2).T, P, gamma, V)


@mistake(Fault.EQUATION)
def next_state_reward(R, P, gamma, V):
    """The reward is taken from the next state. R[s, a] belongs to the state that you act in."""
    return right(np.einsum("ast,ta->sa", P, R), P, gamma, V)


@mistake(Fault.EQUATION)
def reward_ignores_action(R, P, gamma, V):
    """The reward doesn't depend on the action taken. Each action has its own column of R."""
    return right(R[:, :1], P, gamma, V)


def reward_ignores_action__mean(R, P, gamma, V):
    return right(R.mean(axis=1, keepdims=True), P, gamma, V)


def reward_ignores_action__best(R, P, gamma, V):
    return right(R.max(axis=1, keepdims=True), P, gamma, V)


@mistake(Fault.EQUATION)
def transitions_ignore_action(R, P, gamma, V):
    """The transitions don't depend on the action taken. Each action has its own matrix in P."""
    return right(R, P[:1], gamma, V)


def transitions_ignore_action__mean(R, P, gamma, V):
    return right(R, P.mean(axis=0, keepdims=True), gamma, V)


@mistake(Fault.SLIP)
def self_loops_skipped(R, P, gamma, V):
    """The chance of staying in the same state is left out of the sum."""
    return right(R, P * (1 - np.eye(len(V))), gamma, V)


@mistake(Fault.SLIP)
def absorbing_as_terminal(R, P, gamma, V):
    """A state that loops to itself is treated as terminal. Its reward counts at every step.
    Terminal states need no special case."""
    return right(R, P, gamma, V) * ~_absorbing(P)[:, None]


def absorbing_as_terminal__paid_once(R, P, gamma, V):
    return right(R, P * ~_absorbing(P)[:, None], gamma, V)


@mistake(Fault.EDGE)
def unpaid_as_terminal(R, P, gamma, V):
    """A state with no reward is treated as terminal. It may still lead to states with rewards."""
    return right(R, P, gamma, V) * R.any(axis=1, keepdims=True)


@mistake(Fault.EDGE, smallest=[0.001, 0.01, 0.05])
def rare_moves_dropped(R, P, gamma, V, *, smallest):
    """Small probabilities are dropped. A rare move to a valuable state still counts."""
    return right(R, P * (P > smallest), gamma, V)


def _absorbing(P):
    return (P.diagonal(axis1=1, axis2=2) == 1).all(axis=0)
