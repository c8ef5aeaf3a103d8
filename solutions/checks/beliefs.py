"""Counterexamples that take a solver to check. This module stays with staff."""

from typing import Any

import numpy as np

from solutions.checks import limits
from solutions.checks.limits import ROUNDING, check, require
from solutions.planning import backward_induction, policy_evaluation, policy_iteration, q_values

Array = np.ndarray


def _shortfalls(Q: Array) -> Array:
    behind: Array = Q.max(axis=1, keepdims=True) - Q
    return behind


def _shortfall_of(policy: Array, Q: Array) -> float:
    return float(_shortfalls(Q)[np.arange(len(Q)), policy].max())


@check
def misleading_residual(*parts: Any) -> None:
    R, P, gamma, k = limits.read_misleading_residual(*parts)
    V, _ = backward_induction(R, P, gamma, k)
    residual = np.abs(V[-1] - V[-2]).max()
    error = np.abs(V[-1] - policy_iteration(R, P, gamma)[0]).max()
    require(error >= 0.01 - ROUNDING, f"the error is {error:.3g}, not 0.01 or more")
    require(
        error >= 5 * residual - ROUNDING,
        f"the error is {error:.3g}, which is less than 5 times the residual of {residual:.3g}",
    )


@check
def misleading_values(*parts: Any) -> None:
    R, P, gamma, k, policy = limits.read_misleading_values(*parts)
    V = backward_induction(R, P, gamma, k)[0][-1]
    behind = _shortfall_of(policy, q_values(R, P, gamma, V))
    require(behind <= ROUNDING, f"the policy isn't greedy for V_k: it falls {behind:.3g} short")
    gap = np.abs(policy_evaluation(R, P, gamma, policy) - V).max()
    require(gap >= 0.1 - ROUNDING, f"the policy's value is only {gap:.3g} from V_k")


@check
def harmful_step(*parts: Any) -> None:
    R, P, gamma, old, new = limits.read_harmful_step(*parts)
    V = policy_evaluation(R, P, gamma, old)
    Q = q_values(R, P, gamma, V)
    require(_shortfall_of(old, Q) >= 0.01 - ROUNDING, "no state can gain 0.01 over the old policy")
    behind = _shortfall_of(new, Q)
    require(behind <= 1 + ROUNDING, f"a new action is {behind:.3g} from the best, not within 1")
    change = (policy_evaluation(R, P, gamma, new) - V).sum()
    require(change <= -0.1 + ROUNDING, f"the sum of values changes by {change:+.3g}, not by -0.1")


@check
def changing_policy(*parts: Any) -> None:
    R, P, gamma, horizon = limits.read_changing_policy(*parts)
    V, _ = backward_induction(R, P, gamma, horizon)
    worst = np.max([_shortfalls(q_values(R, P, gamma, later)) for later in V[:-1]], axis=0)
    require(
        (worst >= 0.01 - ROUNDING).all(axis=1).any(),
        "each state has an action that is within 0.01 of the best, however many steps are left",
    )
