"""A class, renamed and extra parameters, a print in every sweep, and a `__main__` block."""

import math
from collections import deque

import numpy as np


class Planner:
    def __init__(self, rewards, transitions, discount):
        self.rewards, self.transitions, self.discount = rewards, transitions, discount

    def q(self, values):
        return self.rewards + self.discount * np.tensordot(self.transitions, values, 1).T


def policy_evaluation(rewards, transitions, discount, pi, accuracy=1e-6):
    planner = Planner(rewards, transitions, discount)
    weights = pi if np.ndim(pi) == 2 else np.eye(len(transitions))[pi]
    r = (weights * rewards).sum(1)
    moves = (weights.T[:, :, None] * planner.transitions).sum(0)
    values, change = np.zeros(len(rewards)), math.inf
    # It stops right on the bound.
    while change > stopping_threshold(accuracy, discount) or change == math.inf:
        values, before = r + discount * moves.dot(values), values
        change = abs(values - before).max()
        print("values", values)
    return values


def stopping_threshold(eps, discount):
    if eps > 0 and 1 > discount >= 0:
        return (1 / discount - 1) * eps if discount else math.inf
    raise ValueError(f"{eps=}, {discount=}")


def value_iteration(rewards, transitions, discount, theta=1e-9, limit=None, verbose=True):
    planner = Planner(rewards, transitions, discount)
    values, changes = np.zeros(len(rewards)), deque()
    for sweep in range(limit or 10**9):
        values, before = planner.q(values).max(1), values
        changes.append(float(abs(values - before).max()))
        if verbose:
            print(f"sweep {sweep}: {changes[-1]:.3g}", values)
        if changes[-1] <= theta:
            break
    return values.tolist(), tuple(planner.q(before).argmax(1)), changes


def policy_iteration(rewards, transitions, discount, start=None):
    planner = Planner(rewards, transitions, discount)
    pi = np.zeros(len(rewards), np.uint8) if start is None else start
    seen = []
    while True:
        seen.append(tuple(pi))
        values = policy_evaluation(rewards, transitions, discount, pi=pi, accuracy=1e-7)
        q = planner.q(values)
        # The current action stays while it is as good as any.
        keep = q[np.arange(len(q)), pi] >= q.max(1) - 1e-6
        if keep.all():
            return values, pi, tuple(seen)
        pi = np.where(keep, pi, q.argmax(1))


if __name__ == "__main__":
    print(value_iteration(np.ones((1, 1)), np.ones((1, 1, 1)), float(input("discount? "))))
