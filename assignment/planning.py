"""Planning in a finite Markov decision process with S states and A actions.

    R       floats, shape (S, A). R[s, a] is the expected reward of action a in state s.
    P       floats, shape (A, S, S). P[a, s, t] is the probability of t after a in s.
    gamma   the discount, from 0 to 0.999 (1 only where a function says so).

Rewards have either sign. A terminal state loops to itself with reward 0.
No function changes its arguments or depends on an earlier call.
"""

import numpy as np


def policy_evaluation(R: np.ndarray, P: np.ndarray, gamma: float, policy: np.ndarray) -> np.ndarray:
    """Return V, shape (S,): the expected discounted return of `policy` from each state.

    `policy` is either integer action indices, shape (S,), or probabilities, shape (S, A).

    V must be within 1e-6 of the true value in every state. A linear solve and iteration are
    equally right, but a last change of 1e-6 is not an error of 1e-6.
    """
    raise NotImplementedError


def stopping_threshold(epsilon: float, gamma: float) -> float:
    """Return the largest residual that guarantees values within `epsilon` of the optimum.

    A sweep's residual is the largest absolute change of any state's value, and the guarantee is
    for the values after that sweep. Return infinity if gamma == 0, where any residual is safe.

    Raise ValueError unless epsilon > 0 and 0 <= gamma < 1.
    """
    raise NotImplementedError


def value_iteration(
    R: np.ndarray, P: np.ndarray, gamma: float, tol: float = 1e-9, max_sweeps: int | None = None
) -> tuple[np.ndarray, np.ndarray, list[float]]:
    """Return (V, policy, residuals) after sweeps of the Bellman optimality backup.

    Start from zeros. Each sweep reads only the previous sweep's values. Stop after the first sweep
    whose residual is at most `tol`, or after `max_sweeps` sweeps (1 or more; None for no limit),
    whichever comes first. gamma may be 1, on episodic worlds only.

    V          the last sweep's values, shape (S,).
    policy     action indices, shape (S,), greedy for V or for the values one sweep before.
               Where actions tie, any best action will do.
    residuals  one entry a sweep: the largest absolute change of any state's value.
    """
    raise NotImplementedError


def policy_iteration(
    R: np.ndarray, P: np.ndarray, gamma: float, policy: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
    """Return (V, policy, history), alternating evaluation with greedy improvement of every state.

    Start from `policy`: action indices, shape (S,), or action 0 everywhere if it is None.
    Where actions tie exactly, any best action will do, but the function must still stop.

    V        the returned policy's value, shape (S,), within 1e-6 in every state.
    policy   the last policy evaluated, which is optimal: action indices, shape (S,).
    history  the policies evaluated, first to last. The last may be listed once or twice.
    """
    raise NotImplementedError
