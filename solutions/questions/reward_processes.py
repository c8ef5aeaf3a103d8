from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.authoring import (
    Aspects,
    Case,
    Cases,
    Close,
    Fault,
    Question,
    Raises,
    Rng,
    mistake,
)
from environments import MDP, chain, loops, rover
from solutions.planning import induced_process, solve_process
from solutions.questions._bank import (
    TWO_STATES,
    add_random_rows,
    add_side_effect_rows,
    coarse_tol,
    wrong_result,
)
from solutions.questions._common import (
    any_failure,
    discount,
    near,
    onward,
    random_actions,
    random_probabilities,
    varied_cases,
    world,
)
from solutions.questions._count_symptoms import add_count_symptoms, expect_counted
from solutions.questions._symptoms import wrong_look_ahead

Array = np.ndarray
SWAP = MDP([[1], [4]], [[[0, 1], [1, 0]]])
LEAK = MDP([[3], [0]], np.array([[[0.5, 0.5], [0, 1]]]))


def expect_induced(R: Array, P: Array, policy: Array) -> Aspects:
    R_pi, P_pi = induced_process(R, P, policy)
    return {"R_pi": near(R_pi), "P_pi": near(P_pi)}


induced = Question("induced_process", expect_induced, returns=["R_pi", "P_pi"])


def with_actions(rng: Rng, mdp: MDP) -> Case:
    return Case(mdp, policy=random_actions(rng, *mdp.R.shape))


def with_probabilities(rng: Rng, mdp: MDP) -> Case:
    return Case(mdp, policy=random_probabilities(rng, *mdp.R.shape))


@induced.row()
def action_indices(rng: Rng) -> Cases:
    """The process of a policy given as action indices."""
    yield Case(TWO_STATES, policy=np.array([1, 0]))
    yield Case(loops([[1, 3]]), policy=np.array([1]))
    yield Case(loops([[1, 3, 5], [2, 4, 6]]), policy=np.array([1, 0]))  # No state takes the last.
    yield with_actions(rng, world(rng, "dense", 3, 3))
    yield with_actions(rng, world(rng, "sparse", 5, 2, -10, 10))


@induced.row()
def probabilities(rng: Rng) -> Cases:
    """The process of a policy given as probabilities."""
    yield Case(TWO_STATES, policy=np.array([[0.75, 0.25], [0.5, 0.5]]))
    yield Case(chain(3), policy=np.ones((3, 1)))
    yield Case(rover(), policy=np.full((7, 2), 0.5))
    yield with_probabilities(rng, world(rng, "dense", 3, 3))
    yield with_probabilities(rng, world(rng, "sparse", 2, 4, -10, 10))


@induced.row(hidden=True)
def hidden_action_indices(rng: Rng) -> Cases:
    """The process of action indices, on other worlds."""
    for size in (3, 4):
        yield with_actions(rng, world(rng, "dense", size, size))
    yield with_actions(rng, world(rng, "sparse", 7, 3, -10, 10))


@induced.row(hidden=True)
def hidden_probabilities(rng: Rng) -> Cases:
    """The process of probabilities, on other worlds."""
    for size in (3, 4):
        yield with_probabilities(rng, world(rng, "dense", size, size))
    yield with_probabilities(rng, world(rng, "sparse", 3, 5, -10, 10))


add_side_effect_rows(induced, lambda rng: with_probabilities(rng, world(rng, "dense", 3, 2)))


def random_policies(rng: Rng) -> Cases:
    def arguments(number: int, mdp: MDP) -> dict[str, Any]:
        draw = random_probabilities if number % 2 else random_actions
        return {"policy": draw(rng, *mdp.R.shape)}

    return varied_cases(rng, expect_induced, arguments)


add_random_rows(induced, random_policies)


@induced.symptom
@mistake(Fault.MISSING)
def indices_unhandled(R: Array, P: Array, policy: Array) -> Aspects | None:
    """It fails only when the policy is action indices, shape (S,)."""
    return any_failure(policy.ndim == 1)


@induced.symptom
@mistake(Fault.MISSING)
def probabilities_unhandled(R: Array, P: Array, policy: Array) -> Aspects | None:
    """It fails only when the policy is probabilities, shape (S, A)."""
    return any_failure(policy.ndim == 2)


@induced.symptom
@mistake(Fault.MISSING)
def wrong_rewards(R: Array, P: Array, policy: Array) -> Aspects:
    """P_pi is right, and R_pi is not. R_pi[s] adds up R[s, a] over the actions, each times its
    probability in state s."""
    return {"P_pi": expect_induced(R, P, policy)["P_pi"]}


@induced.symptom
@mistake(Fault.MISSING)
def wrong_transitions(R: Array, P: Array, policy: Array) -> Aspects:
    """R_pi is right, and P_pi is not. Row s adds up P[a, s] over the actions, each times its
    probability in state s. Note that the action comes first in P."""
    return {"R_pi": expect_induced(R, P, policy)["R_pi"]}


@induced.symptom
@mistake(Fault.EQUATION)
def swapped_axes(R: Array, P: Array, policy: Array) -> Aspects | None:
    """It crashes only when there are not as many states as actions, so two axes are mixed up. R is
    (S, A) and P is (A, S, S)."""
    return {"result": Raises("Exception")} if R.shape[0] != R.shape[1] else None


def process(mdp: MDP, gamma: float, **more: Any) -> Case:
    """The process that always takes action 0."""
    R, P = mdp
    return Case(R_pi=R[:, 0], P_pi=P[0], gamma=gamma, **more)


def expect_solved(R_pi: Array, P_pi: Array, gamma: float) -> Close:
    return near(solve_process(R_pi, P_pi, gamma))


solved = Question("solve_process", expect_solved, returns="V")


@solved.row()
def solved_values(rng: Rng) -> Cases:
    """A process's value, by a solve."""
    yield process(LEAK, 0.5)
    yield process(SWAP, 0.5)
    yield process(rover(), 0.5)
    yield process(world(rng, "sparse", 4, 1, -10, 10), 0.6)


@solved.row(weight=0.5)
def extreme_discounts(rng: Rng) -> Cases:
    """The solve is exact at discounts of 0, 0.9 and 0.999."""
    yield process(SWAP, 0.0)
    yield process(chain(), 0.9)
    yield process(loops([[-100], [3]]), 0.999, patience=4)
    yield process(loops([[70], [20]]), 0.998, patience=4)


@solved.row(hidden=True, weight=1.5)
def hidden_solved_values(rng: Rng) -> Cases:
    """The value by a solve, of other processes."""
    yield process(world(rng, "dense", 4, 1), discount(rng))
    yield process(world(rng, "sparse", 8, 1, -10, 10), discount(rng))


@solved.row(hidden=True, weight=0.5)
def hidden_extreme_discounts(rng: Rng) -> Cases:
    """The solve at discounts of 0 and 0.999, of other processes."""
    yield process(world(rng, "dense", 3, 1), 0.0)
    yield process(loops([[rng.randrange(50, 100)], [1]]), 0.999, patience=4)


def random_processes(
    rng: Rng, expect: Callable[..., object], arguments: Callable[[int, MDP], dict[str, Any]]
) -> Cases:
    def on_first_action(R: Array, P: Array, **named: Any) -> object:
        return expect(R[:, 0], P[0], **named)

    for case in varied_cases(rng, on_first_action, arguments):
        yield process(MDP(*case.bundles[0]), **case.named)


def solved_processes(rng: Rng) -> Cases:
    return random_processes(rng, expect_solved, lambda number, mdp: {"gamma": discount(rng)})


add_random_rows(solved, solved_processes)
add_side_effect_rows(solved, lambda rng: process(world(rng, "sparse", 3, 1), 0.5))


@solved.symptom
@mistake(Fault.EDGE)
def cut_short(R_pi: Array, P_pi: Array, gamma: float) -> Aspects | None:
    """It is wrong only at a high discount, where sweeps settle slowly. Look for a cap on the
    sweeps, or a loose stopping condition: the error is many times the last change."""
    return wrong_result(gamma >= 0.9)


@solved.symptom
@mistake(Fault.SLIP)
def imprecise_values(R_pi: Array, P_pi: Array, gamma: float) -> Aspects:
    """The values are nearly right, so sweeps stop too soon, or something rounds them. At a high
    discount, the error is many times the last change."""
    return {"V": Close(solve_process(R_pi, P_pi, gamma), 0.02, 1e-3 if gamma < 0.99 else 0.9)}


@solved.symptom
@mistake(Fault.EQUATION)
def wrong_equation(R_pi: Array, P_pi: Array, gamma: float) -> Aspects | None:
    """It is right when gamma is 0 and wrong otherwise. V must satisfy V = R_pi + gamma * P_pi @ V,
    so check how gamma and P_pi are used."""
    return wrong_look_ahead(P_pi, gamma, solve_process(R_pi, P_pi, gamma))


def as_world(R_pi: Array, P_pi: Array, *rest: float) -> tuple[Any, ...]:
    return R_pi[:, None], P_pi[None], *rest


def expect_iterated(R_pi: Array, P_pi: Array, gamma: float, tol: float) -> Aspects:
    return expect_counted(*as_world(R_pi, P_pi, gamma, tol))


iterated = Question("iterate_process", expect_iterated, returns=["V", "sweeps"])


@iterated.row(judges=["V"])
def iterated_values(rng: Rng) -> Cases:
    """Sweeps start from zeros, and each reads only the previous sweep's values."""
    yield process(SWAP, 0.5, tol=3.0)
    yield process(chain(), 0.9, tol=0.85)
    yield process(world(rng, "sparse", 4, 1), 0.6, tol=0.1)
    for states in (2, 3, 4):
        yield process(onward(rng, states), 0.9, tol=1.0)


@iterated.row()
def stopping_rule(rng: Rng) -> Cases:
    """It counts sweeps, and stops after the first that changes no value by more than tol."""
    yield process(loops([[8], [6]]), 0.5, tol=1.5)
    yield process(loops([[8], [6]]), 0.5, tol=50.0)
    yield process(loops([[-8], [1]]), 0.5, tol=0.3)
    yield process(loops([[3], [2]]), 0.0, tol=0.1)
    yield process(loops([[-5], [-7], [2]]), 0.9, tol=2.0)
    yield process(loops([[6], [5], [1]]), 0.9, tol=2.0)


@iterated.row(weight=0.75)
def long_run(rng: Rng) -> Cases:
    """It takes as many sweeps as it needs."""
    yield process(loops([[100]]), 0.95, tol=1e-3)
    yield process(loops([[90]]), 0.97, tol=0.01)
    yield process(loops([[100]]), 0.999, tol=0.6, patience=4)  # It takes 5,115 sweeps.


@iterated.row(hidden=True, judges=["V"])
def hidden_iterated_values(rng: Rng) -> Cases:
    """The values by iteration, of other processes."""
    yield process(world(rng, "dense", 4, 1), discount(rng), tol=0.1)
    yield process(world(rng, "sparse", 8, 1), discount(rng), tol=0.01)


@iterated.row(hidden=True)
def hidden_stopping_rule(rng: Rng) -> Cases:
    """The number of sweeps, on other processes."""
    for gamma in discount(rng), 0.9:
        rewards = [[rng.randrange(-1000, 500) / 100] for _ in range(4)]
        yield process(loops(rewards), gamma, tol=0.01)


def iterated_processes(rng: Rng) -> Cases:
    return random_processes(rng, expect_iterated, lambda number, mdp: coarse_tol(rng, mdp))


add_random_rows(iterated, iterated_processes)
add_count_symptoms(iterated, as_world)
add_side_effect_rows(iterated, lambda rng: process(world(rng, "sparse", 3, 1), 0.5, tol=0.1))
