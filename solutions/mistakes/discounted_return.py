"""Wrong versions of discounted_return. Each docstring is the student's hint."""

import numpy as np

from autograder.authoring import Fault, mistake
from solutions.planning import discounted_return as _right


@mistake(Fault.SLIP)
def first_reward_discounted(rewards, gamma):
    """The first reward is discounted too. It should count in full."""
    return gamma * _right(rewards, gamma)


@mistake(Fault.EQUATION)
def discounted_backwards(rewards, gamma):
    """The earliest reward is discounted most. It should be the latest."""
    return _right(rewards[::-1], gamma)


@mistake(Fault.SLIP)
def missing_discount(rewards, gamma):
    """The rewards are added up without a discount."""
    return _right(rewards, 1)


@mistake(Fault.EQUATION)
def discount_does_not_compound(rewards, gamma):
    """Every later reward is discounted once. Each further step discounts it again."""
    return rewards[:1].sum() + gamma * rewards[1:].sum()


@mistake(Fault.SLIP)
def step_found_by_value(rewards, gamma):
    """Equal rewards get the same discount. A search such as list.index finds only the first."""
    return sum(gamma ** list(rewards).index(reward) * reward for reward in rewards)


@mistake(Fault.SLIP)
def last_reward_left_out(rewards, gamma):
    """The last reward is left out."""
    return _right(rewards[:-1], gamma)


def changed_argument(rewards, gamma):
    rewards *= gamma ** np.arange(len(rewards))
    return rewards.sum()


@mistake(Fault.SLIP)
def stops_at_zero_reward(rewards, gamma):
    """It stops at a reward of 0, or skips that step's discount. Every step counts."""
    return _right(rewards[np.cumprod(rewards != 0) > 0], gamma)


def stops_at_zero_reward__skipped(rewards, gamma):
    return _right(rewards[rewards != 0], gamma)


@mistake(Fault.EQUATION)
def discount_squared(rewards, gamma):
    """The discount is multiplied by itself at each step. Multiply a separate factor by gamma."""
    return sum(
        gamma ** (2.0 ** min(k - 1, 30) if k else 0) * each for k, each in enumerate(rewards)
    )


def discounted_backwards__from_one(rewards, gamma):
    return gamma * discounted_backwards(rewards, gamma)


def no_rewards(rewards, gamma):
    return rewards[0] + gamma * _right(rewards[1:], gamma)
