"""Wrong versions of discounted_return. Each docstring is the student's hint."""

import numpy as np

from solutions.planning import discounted_return as _right


def first_reward_discounted(rewards, gamma):
    """The first reward is discounted too. It should count in full."""
    return gamma * _right(rewards, gamma)


def discounted_backwards(rewards, gamma):
    """The earliest reward is discounted most. It should be the latest."""
    return _right(rewards[::-1], gamma)


def missing_discount(rewards, gamma):
    """The rewards are added up without a discount."""
    return _right(rewards, 1)


def discount_does_not_compound(rewards, gamma):
    """Every later reward is discounted once. Each further step discounts it again."""
    return rewards[:1].sum() + gamma * rewards[1:].sum()


def step_found_by_value(rewards, gamma):
    """Equal rewards get the same discount. A search such as list.index finds only the first."""
    return sum(gamma ** list(rewards).index(reward) * reward for reward in rewards)


def last_reward_left_out(rewards, gamma):
    """The last reward is left out."""
    return _right(rewards[:-1], gamma)


def changed_argument(rewards, gamma):
    rewards *= gamma ** np.arange(len(rewards))
    return rewards.sum()
