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
    S, A = R.shape
    pi = np.asarray(policy)
    if pi.ndim == 1:
        pi = np.eye(A)[pi.astype(int)]
    R_pi = np.einsum("sa,sa->s", pi, R)
    P_pi = np.einsum("sa,ast->st", pi, P)
    return np.linalg.solve(np.eye(S) - gamma * P_pi, R_pi)


def stopping_threshold(epsilon: float, gamma: float) -> float:
    """Return the largest residual that guarantees values within `epsilon` of the optimum.

    A sweep's residual is the largest absolute change of any state's value, and the guarantee is
    for the values after that sweep. Return infinity if gamma == 0, where any residual will do.

    Raise ValueError unless epsilon > 0 and 0 <= gamma < 1.
    """
    if not (epsilon > 0 and 0 <= gamma < 1):
        raise ValueError(f"need epsilon > 0 and 0 <= gamma < 1, got {epsilon} and {gamma}")
    return epsilon * (1 - gamma) / gamma if gamma > 0 else float("inf")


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
    V = np.zeros(len(R))
    residuals: list[float] = []
    while True:
        V, previous = _q_values(R, P, gamma, V).max(axis=1), V
        residuals.append(float(np.abs(V - previous).max()))
        if residuals[-1] <= tol or len(residuals) == max_sweeps:
            return V, _q_values(R, P, gamma, V).argmax(axis=1), residuals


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
    states = np.arange(len(R))
    pi = np.zeros_like(states) if policy is None else np.array(policy, dtype=int)
    history = []
    while True:
        history.append(pi)
        V = policy_evaluation(R, P, gamma, pi)
        Q = _q_values(R, P, gamma, V)
        # Rounding can flip tied actions for ever, so change an action only for a real gain.
        improves = Q.max(axis=1) > Q[states, pi] + 1e-12 * np.abs(V).max()
        if not improves.any():
            return V, pi, history
        pi = np.where(improves, Q.argmax(axis=1), pi)


def _q_values(R: np.ndarray, P: np.ndarray, gamma: float, V: np.ndarray) -> np.ndarray:
    """One step of look-ahead: Q[s, a] = R[s, a] + gamma * sum over t of P[a, s, t] * V[t]."""
    Q: np.ndarray = R + gamma * (P @ V).T
    return Q
