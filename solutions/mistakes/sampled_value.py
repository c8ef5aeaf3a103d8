"""Wrong versions of sampled_value. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import induced_process, rollouts
from solutions.planning import sampled_value as _right


@mistake(Fault.SLIP)
def missing_discount(R, P, gamma, policy, start, steps, episodes, seed):
    """The rewards aren't discounted. Pass gamma to every helper."""
    return _right(R, P, 1, policy, start, steps, episodes, seed)


@mistake(Fault.SLIP)
def sum_of_returns(R, P, gamma, policy, start, steps, episodes, seed):
    """The returns are added up, and never divided by the number of episodes."""
    return episodes * _right(R, P, gamma, policy, start, steps, episodes, seed)


@mistake(Fault.SLIP)
def one_step_too_many(R, P, gamma, policy, start, steps, episodes, seed):
    """Each episode collects one reward too many."""
    return _right(R, P, gamma, policy, start, steps + 1, episodes, seed)


@mistake(Fault.EQUATION)
def discounts_by_episode(R, P, gamma, policy, start, steps, episodes, seed):
    """The axes are swapped: it averages over the steps, and discounts over the episodes."""
    _, _, rewards = rollouts(R, P, policy, start, steps, episodes, seed)
    return gamma ** np.arange(episodes) @ rewards.mean(axis=1)


@mistake(Fault.OTHER_ALGORITHM)
def not_sampled(R, P, gamma, policy, start, steps, episodes, seed):
    """This is the exact expected return. The question asks for the mean of a sample."""
    R_pi, P_pi = induced_process(R, P, policy)
    return sum(np.linalg.matrix_power(gamma * P_pi, k)[start] @ R_pi for k in range(steps))


def actions_misdrawn(R, P, gamma, policy, start, steps, episodes, seed):
    likeliest = np.eye(len(P))[policy.argmax(axis=1)]
    return _right(R, P, gamma, likeliest, start, steps, episodes, seed)


def moves_misdrawn(R, P, gamma, policy, start, steps, episodes, seed):
    likeliest = np.eye(len(R))[P.argmax(axis=2)]
    return _right(R, likeliest, gamma, policy, start, steps, episodes, seed)


def chance_mishandled(R, P, gamma, policy, start, steps, episodes, seed):
    return _right(R, P, gamma, policy, start, steps, 1, seed)


@mistake(Fault.SLIP)
def mean_reward_paid(R, P, gamma, policy, start, steps, episodes, seed):
    """Each step uses the policy's average reward. Use the reward of the action that was drawn."""
    means = np.broadcast_to((policy * R).sum(axis=1, keepdims=True), R.shape)
    return _right(means, P, gamma, policy, start, steps, episodes, seed)


@mistake(Fault.SLIP)
def fixed_discount(R, P, gamma, *rest):
    """A fixed discount is used in place of gamma. Pass gamma to every helper."""
    return _right(R, P, 0.9, *rest)


@mistake(Fault.SLIP)
def first_reward_discounted(R, P, gamma, *rest):
    """The first reward is discounted too. It should count in full."""
    return gamma * _right(R, P, gamma, *rest)


@mistake(Fault.SLIP)
def one_step_too_few(R, P, gamma, policy, start, steps, episodes, seed):
    """Each episode collects one reward too few."""
    return _right(R, P, gamma, policy, start, steps - 1, episodes, seed)


@mistake(Fault.SLIP)
def start_ignored(R, P, gamma, policy, start, *rest):
    """Episodes begin in state 0, whatever `start` is."""
    return _right(R, P, gamma, policy, 0, *rest)


@mistake(Fault.SLIP)
def divided_by_steps(R, P, gamma, policy, start, steps, episodes, seed):
    """It divides by the number of steps. Divide only by the number of episodes."""
    return _right(R, P, gamma, policy, start, steps, episodes, seed) / steps


def divided_by_steps__instead(R, P, gamma, policy, start, steps, episodes, seed):
    return episodes * divided_by_steps(R, P, gamma, policy, start, steps, episodes, seed)


@mistake(Fault.SLIP)
def discount_not_reset(R, P, gamma, policy, start, steps, episodes, seed):
    """The discount goes on shrinking from one episode to the next. Reset it for each."""
    _, _, rewards = rollouts(R, P, policy, start, steps, episodes, seed)
    return gamma ** np.arange(rewards.size) @ rewards.ravel() / episodes


@mistake(Fault.SLIP)
def no_reset(R, P, gamma, policy, start, steps, episodes, seed):
    """An episode begins where the one before it ended. Each should begin at `start`."""
    _, _, rewards = rollouts(R, P, policy, start, steps * episodes, 1, seed)
    return rewards.reshape(episodes, steps).mean(axis=0) @ gamma ** np.arange(steps)
