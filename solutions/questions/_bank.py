"""What the questions beyond the default four share."""

from collections.abc import Callable, Sequence

import numpy as np

from autograder.authoring import Aspects, Case, Cases, Equal, Fragile, Not, Question, Rng
from environments import deterministic

# Graded functions that a student may call to evaluate a policy, and to look one step ahead.
EVALUATION = ["policy_evaluation", "induced_process", "solve_process", "iterate_process"]
LOOK_AHEAD = ["q_values", "advantages"]

TWO_STATES = deterministic([[1, 2], [4, 0]], [[0, 1], [1, 0]])
# Giving up the first state's reward is best at a discount of 0.5, and not at 0.2.
DETOUR = deterministic([[2, 0], [1, 8]], [[0, 1], [1, 1]])


def add_side_effect_rows(question: Question, case: Callable[[Rng], Case]) -> None:
    """A public and a hidden row, so that a changed argument costs these and no others."""

    def add(name: str, title: str, hidden: bool) -> None:
        def draw(rng: Rng) -> Cases:
            yield case(rng)
            yield case(rng)

        draw.__name__, draw.__doc__ = name, title
        question.row(hidden=hidden, side_effects=True, weight=0.25)(draw)

    name = question.function
    add(f"{name}_side_effects", f"{name} changes no argument, and remembers nothing.", False)
    add(f"hidden_{name}_side_effects", f"{name} has no side effects on other inputs.", True)


def require_clear_stop(V: np.ndarray, residuals: Sequence[float], tol: float) -> None:
    """Refuses a run whose number of sweeps could hang on rounding."""
    rounding = 100 * np.spacing(np.abs(V).max()) + 1e-7 * tol
    if np.abs(np.array(residuals) - tol).min() <= rounding:
        raise Fragile("a residual is too close to tol")


def wrong_result(applies: object) -> Aspects | None:
    """The signs of "it returns a wrong result only on this kind of case, if not on all of them"."""
    return {"result": Not(Equal(None))} if applies else None
