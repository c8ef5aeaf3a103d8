"""Wrong versions of robust_policy_iteration. Each docstring is the student's hint."""

from itertools import count

import numpy as np

from solutions.planning import policy_evaluation, q_values, value_iteration
from solutions.planning import robust_policy_iteration as _right


def _iterate(R, P, gamma, done):
    history = [np.zeros(len(R), dtype=int)]
    for rounds in count(1):
        V = policy_evaluation(R, P, gamma, history[-1])
        Q = q_values(R, P, gamma, V)
        unchanged = (Q.argmax(axis=1) == history[-1]).all()
        if done(unchanged, Q.max(axis=1) - V, rounds):
            break
        history.append(Q.argmax(axis=1))
    return V, history[-1], history


def endless_loop(R, P, gamma):
    """It never stops, or is far too slow. Where actions tie, the evaluation's error can favour each
    in turn, so the policy may never stop changing. Stop when no state can gain."""
    return _iterate(R, P, gamma, lambda unchanged, gains, rounds: unchanged)


def outlasts_the_cycle(R, P, gamma):
    return _iterate(R, P, gamma, lambda unchanged, gains, rounds: unchanged or rounds == 50)


def capped_rounds(R, P, gamma):
    """It gives up after a fixed number of rounds, while states can still gain."""
    return _iterate(R, P, gamma, lambda _, gains, rounds: gains.max() < 1e-9 or rounds == 20)


def margin_too_wide(R, P, gamma):
    """A small but real gain is treated as a tie. The margin should be far below 0.001."""
    return _iterate(R, P, gamma, lambda unchanged, gains, rounds: gains.max() < 0.005)


def stops_when_any_state_is_done(R, P, gamma):
    """It stops as soon as one state has nothing to gain. Go on while any state can gain."""
    return _iterate(R, P, gamma, lambda unchanged, gains, rounds: gains.min() < 1e-9)


def wrong_history(R, P, gamma):
    V, policy, _ = value_iteration(R, P, gamma)
    return V, policy, [0 * policy, policy]


def wrong_history__no_start(R, P, gamma):
    V, policy, history = _right(R, P, gamma)
    return V, policy, history[1:]
