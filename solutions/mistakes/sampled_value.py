"""Wrong versions of sampled_value. Each docstring is the student's hint."""

import numpy as np

from solutions.planning import induced_process, rollouts
from solutions.planning import sampled_value as _right


def missing_discount(R, P, gamma, policy, start, steps, episodes, seed):
    """The rewards aren't discounted. Pass gamma to every helper."""
    return _right(R, P, 1, policy, start, steps, episodes, seed)


def sum_of_returns(R, P, gamma, policy, start, steps, episodes, seed):
    """The returns are added up, and never divided by the number of episodes."""
    return episodes * _right(R, P, gamma, policy, start, steps, episodes, seed)


def one_step_too_many(R, P, gamma, policy, start, steps, episodes, seed):
    """Each episode collects one reward too many."""
    return _right(R, P, gamma, policy, start, steps + 1, episodes, seed)


def discounts_by_episode(R, P, gamma, policy, start, steps, episodes, seed):
    """The axes are swapped: it averages over the steps, and discounts over the episodes."""
    _, _, rewards = rollouts(R, P, policy, start, steps, episodes, seed)
    return gamma ** np.arange(episodes) @ rewards.mean(axis=1)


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


def mean_reward_paid(R, P, gamma, policy, start, steps, episodes, seed):
    """Each step uses the policy's average reward. Use the reward of the action that was drawn."""
    means = np.broadcast_to((policy * R).sum(axis=1, keepdims=True), R.shape)
    return _right(means, P, gamma, policy, start, steps, episodes, seed)
