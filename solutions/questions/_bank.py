"""What the questions beyond the default four share."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from autograder.authoring import Aspects, Case, Cases, Equal, Fragile, Not, Question, Rng
from environments import MDP, deterministic
from solutions.questions._common import discount

# Graded functions that a student may call to evaluate a policy, and to look one step ahead.
EVALUATION = ["policy_evaluation", "induced_process", "solve_process", "iterate_process"]
LOOK_AHEAD = ["q_values", "advantages"]

TWO_STATES = deterministic([[1, 2], [4, 0]], [[0, 1], [1, 0]])
# Giving up the first state's reward is best at a discount of 0.5, and not at 0.2.
DETOUR = deterministic([[2, 0], [1, 8]], [[0, 1], [1, 1]])


def add_side_effect_rows(
    question: Question, case: Callable[[Rng], Case], weight: float = 0.25
) -> None:
    """A public and a hidden test, so that a changed argument costs these and no others."""

    def draw(rng: Rng) -> Cases:
        yield case(rng)
        yield case(rng)

    function = question.function
    name, row = f"{function}_side_effects", partial(question.row, side_effects=True, weight=weight)
    row(name=name, title=f"{function} changes no argument, and remembers nothing")(draw)
    row(
        name=f"hidden_{name}", title=f"{function} has no side effects on other inputs", hidden=True
    )(draw)


def add_random_rows(question: Question, draw: Callable[[Rng], Cases], weight: float = 1) -> None:
    """A public and a hidden test of the whole result, for the faults that nobody foresaw."""
    name, title = f"{question.function}_random", f"The whole result of {question.function}, on"
    question.row(name=name, title=f"{title} many small inputs", weight=weight)(draw)
    question.row(name=f"hidden_{name}", title=f"{title} others", weight=weight, hidden=True)(draw)


def coarse_tol(rng: Rng, mdp: MDP) -> dict[str, Any]:
    """A discount and a tol that take only a few sweeps, whatever the rewards' scale."""
    tol = float(f"{np.abs(mdp.R).max() / rng.choice([20, 50, 200]):.2g}") or 0.01
    return {"gamma": discount(rng), "tol": tol}


def require_clear_stop(V: np.ndarray, residuals: Sequence[float], tol: float) -> None:
    """Refuses a run whose number of sweeps could hang on rounding."""
    rounding = 100 * np.spacing(np.abs(V).max()) + 1e-7 * tol
    if np.abs(np.array(residuals) - tol).min() <= rounding:
        raise Fragile("a residual is too close to tol")


def wrong_result(applies: object) -> Aspects | None:
    """The signs of "it returns a wrong result only on this kind of case, if not on all of them"."""
    return {"result": Not(Equal(None))} if applies else None
