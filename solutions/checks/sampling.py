"""Whether sampled episodes could have come from the right probabilities."""

import math
from typing import Any

import numpy as np

SAFE_TO_SHIP = True
RISK = 1e-11  # The most that one case can wrong a right solution. There are fewer than 100 cases.
# Earlier draws that a badly seeded one might repeat: so many episodes back, and steps along.
NEIGHBOURS = [(0, -1), (1, -1), (1, 0), (1, 1)]


def hoeffding_radius(draws: int, comparisons: int = 1) -> float:
    """How far a mean of draws from [0, 1] may stray, if `comparisons` such means share the risk."""
    return math.sqrt(math.log(2 * comparisons / RISK) / (2 * draws))


def plausible_rollouts(
    result: Any,
    R: np.ndarray,
    P: np.ndarray,
    policy: np.ndarray,
    start: int,
    steps: int,
    episodes: int,
    seed: int,
) -> str | None:
    try:
        states, actions, rewards = (np.array(part, dtype=float) for part in result)
    except (TypeError, ValueError):
        return "states, actions and rewards should each be a rectangular array of numbers"
    for name, part in ("states", states), ("actions", actions), ("rewards", rewards):
        if part.shape != (episodes, steps):
            return f"{name} should have shape {(episodes, steps)} but has shape {part.shape}"
    S, A = R.shape
    for name, part, count in ("states", states, S), ("actions", actions, A):
        if not np.isin(part, range(count)).all():
            return f"{name} should hold only whole numbers from 0 to {count - 1}"
    states, actions = states.astype(int), actions.astype(int)
    if (states[:, 0] != start).any():
        return f"every episode should begin in state {start}"
    if not np.allclose(rewards, R[states, actions], rtol=0, atol=2e-6):
        return "each reward should be the entry of R for that step's state and action"

    # The number of visits is itself random, so the risk is shared among all that it could be.
    comparisons = (policy.size * (1 + len(NEIGHBOURS) * A) + P.size) * states.size
    for s in range(S):
        if odd := _oddity(actions[states == s], policy[s], comparisons):
            return f"in state {s}, action {odd}"
    for s, a in np.ndindex(S, A):
        landings = states[:, 1:][((states == s) & (actions == a))[:, :-1]]
        if odd := _oddity(landings, P[a, s], comparisons):
            return f"after action {a} in state {s}, state {odd}"
    padded = np.pad(actions, 1, constant_values=-1)
    for back, along in NEIGHBOURS:
        earlier = padded[1 - back :, 1 + along :][:episodes, :steps]
        for s, a in np.ndindex(S, A):
            if _oddity(actions[(states == s) & (earlier == a)], policy[s], comparisons):
                where = "the episode before" if back else "the step before"
                return f"its draws depend on those of {where}. Seed one generator only once"
    return None


def _oddity(draws: np.ndarray, probabilities: np.ndarray, comparisons: int) -> str | None:
    """The first outcome that came up too often or too seldom."""
    for outcome, p in enumerate(probabilities if len(draws) else []):
        count = int((draws == outcome).sum())
        allowed = hoeffding_radius(len(draws), comparisons) if p else 0
        if abs(count / len(draws) - p) > allowed:
            return f"{outcome} came up {count} times in {len(draws)}, but has probability {p:g}"
    return None
