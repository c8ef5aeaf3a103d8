from collections import namedtuple
import numpy as np

VIResult = namedtuple("VIResult", "values policy residuals")
PIResult = namedtuple("PIResult", "values policy history")


class MDP:
    def __init__(self, rewards, transitions, discount):
        self.r, self.p, self.g = rewards, transitions, discount
        self.n, self.m = rewards.shape

    def lookahead(self, s, v):
        return self.r[s] + self.g * self.p[:, s, :].dot(v)

    def greedy(self, v):
        return np.array([self.lookahead(s, v).argmax() for s in range(self.n)])

    def chain(self, pi):
        if np.ndim(pi) == 1:
            return (
                [self.r[s, a] for s, a in enumerate(pi)],
                [self.p[a, s] for s, a in enumerate(pi)],
            )
        return (
            [pi[s] @ self.r[s] for s in range(self.n)],
            [pi[s] @ self.p[:, s] for s in range(self.n)],
        )


def policy_evaluation(rewards, transitions, discount, pi):
    r, p = MDP(rewards, transitions, discount).chain(pi)
    return np.linalg.inv(np.identity(len(r)) - discount * np.array(p)) @ np.array(r)


def stopping_threshold(eps, discount):
    if eps > 0 and discount == 0:
        return np.inf
    if eps > 0 and 0 < discount < 1:
        return eps / discount * (1 - discount)
    raise ValueError("need eps > 0 and 0 <= discount < 1")


def value_iteration(rewards, transitions, discount, tol=1e-9, max_sweeps=None):
    mdp = MDP(rewards, transitions, discount)
    v, log, done = np.zeros(mdp.n), [], False
    while not done:
        nxt = np.array([mdp.lookahead(s, v).max() for s in range(mdp.n)])
        log.append(float(abs(nxt - v).max()))
        v = nxt
        done = log[-1] <= tol or len(log) == max_sweeps
    return VIResult(v, mdp.greedy(v), tuple(log))


def policy_iteration(rewards, transitions, discount, policy=None):
    mdp = MDP(rewards, transitions, discount)
    seen = [(0,) * mdp.n if policy is None else tuple(map(int, policy))]
    while True:
        v = policy_evaluation(rewards, transitions, discount, seen[-1])
        nxt = tuple(map(int, mdp.greedy(v)))
        if nxt in seen:
            return PIResult(v, seen[-1], seen)
        seen.append(nxt)
