"""Whether a history of policies went round in circles."""

from typing import Any

import numpy as np

SAFE_TO_SHIP = True
MOST_REPEATS = 2


def makes_progress(result: Any, R: np.ndarray, P: np.ndarray, gamma: float) -> str | None:
    S, A = R.shape
    malformed = f"history should be a list of policies, each of {S} action indices"
    try:
        history = np.array(result[2], dtype=float)
    except (TypeError, ValueError):
        return malformed
    if history.shape[1:] != (S,) or not history.size or not np.isin(history, range(A)).all():
        return malformed
    if history[0].any():
        return "history should begin with action 0 everywhere"
    different = len(np.unique(history, axis=0))
    if len(history) - different > MOST_REPEATS:
        return f"history repeats itself: {len(history)} entries hold {different} policies"
    return None
