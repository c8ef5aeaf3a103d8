from typing import Any

import numpy as np

from autograder.authoring import (
    AnyOf,
    Anything,
    Aspects,
    At,
    Case,
    Cases,
    Choice,
    Fault,
    Fragile,
    Length,
    Not,
    Question,
    Rng,
    mistake,
)
from environments import MDP, centre_grid, deterministic, loops, rover
from solutions.planning import _q_values, in_place_value_iteration, truncated_policy_iteration
from solutions.questions._bank import (
    DETOUR,
    LOOK_AHEAD,
    add_random_rows,
    add_side_effect_rows,
    coarse_tol,
    require_clear_stop,
    wrong_result,
)
from solutions.questions._common import (
    USUAL_CAPS,
    best_actions,
    discount,
    near,
    onward,
    random_actions,
    varied_cases,
    world,
)
from solutions.questions._symptoms import add_edge_symptoms, wrong_look_ahead

Array = np.ndarray
# Everything moves toward state 0, so one sweep in order carries its reward all the way.
DOWNHILL = deterministic([[8], [0], [0]], [[0], [0], [1]])
SWAP = deterministic([[1, 0], [0, 2]], [[1, 0], [1, 0]])


def expect_in_place(R: Array, P: Array, gamma: float, tol: float, max_sweeps: int) -> Aspects:
    V, residuals = in_place_value_iteration(R, P, gamma, tol, max_sweeps)
    require_clear_stop(V, residuals, tol)
    return {
        "V": near(V),
        "residuals.count": Length(len(residuals)),
        "residuals": near(residuals),
        # This is the same however the loop ends, so it shows other faults apart from that.
        "residuals.0": At(0, near(residuals[0])),
    }


in_place = Question(
    "in_place_value_iteration", expect_in_place, returns=["V", "residuals"], helpers=LOOK_AHEAD
)


def few_sweeps(rng: Rng, family: str = "dense", states: int = 3, actions: int = 2) -> Case:
    return Case(world(rng, family, states, actions), gamma=discount(rng), tol=1e-6, max_sweeps=3)


@in_place.row(judges=["V"], weight=1.5)
def newest_values(rng: Rng) -> Cases:
    """In place, each state's backup reads the newest values."""
    yield Case(DOWNHILL, gamma=0.5, tol=1e-6, max_sweeps=1)
    yield Case(SWAP, gamma=0.5, tol=1e-6, max_sweeps=2)
    yield Case(rover(), gamma=0.5, tol=1e-6, max_sweeps=2)
    yield few_sweeps(rng, "dense", 3, 3)
    yield few_sweeps(rng, "sparse", 6, 2)
    for states in (2, 3):
        yield Case(onward(rng, states), gamma=0.9, tol=1e-6, max_sweeps=2)


@in_place.row(judges=["V"], weight=0.5)
def same_optimum(rng: Rng) -> Cases:
    """In-place sweeps reach the optimal values, negative ones too."""
    yield Case(loops([[-4, -2], [-1, -3]]), gamma=0.5, tol=1e-8, max_sweeps=100)
    yield Case(centre_grid(), gamma=0.5, tol=1e-8, max_sweeps=100)
    yield Case(rover(), gamma=0.5, tol=1e-8, max_sweeps=100)


@in_place.row()
def in_place_residuals(rng: Rng) -> Cases:
    """Each in-place sweep adds a residual, and it stops at the first one within tol."""
    yield Case(loops([[8, 1], [2, 3]]), gamma=0.5, tol=1.5, max_sweeps=10)
    yield Case(loops([[8, 1], [2, 3]]), gamma=0.5, tol=50.0, max_sweeps=10)
    yield Case(loops([[1, 0], [-8, -9]]), gamma=0.5, tol=0.3, max_sweeps=10)
    yield Case(loops([[8, 1], [2, 3]]), gamma=0.0, tol=0.1, max_sweeps=10)
    yield Case(SWAP, gamma=0.5, tol=0.1, max_sweeps=10)
    yield Case(loops([[-6, -3], [2, 1]]), gamma=0.9, tol=0.1, max_sweeps=1)
    yield Case(loops([[1, 4], [-7, -5], [3, 2]]), gamma=0.9, tol=0.1, max_sweeps=1)
    yield Case(loops([[6, 1], [2, 5], [1, 0]]), gamma=0.9, tol=4.0, max_sweeps=20)


@in_place.row(judges=["V", "residuals.count"], weight=0.75)
def in_place_long_run(rng: Rng) -> Cases:
    """It takes as many in-place sweeps as it needs."""
    yield Case(loops([[100]]), gamma=0.95, tol=1e-3, max_sweeps=10**4)
    yield Case(loops([[90]]), gamma=0.97, tol=0.01, max_sweeps=10**4)
    yield Case(loops([[100]]), gamma=0.999, tol=0.6, max_sweeps=10**4, patience=4)  # 5,115 sweeps.


@in_place.row(hidden=True, judges=["V"], weight=2)
def hidden_newest_values(rng: Rng) -> Cases:
    """The values after a few in-place sweeps, on other worlds."""
    yield few_sweeps(rng, "dense", 4, 4)
    yield few_sweeps(rng, "sparse", 8, 3)


@in_place.row(hidden=True)
def hidden_in_place_residuals(rng: Rng) -> Cases:
    """In-place residuals and stopping, on another world."""
    yield Case(world(rng, "negative", 5, 2), gamma=discount(rng), tol=0.01, max_sweeps=50)


def random_sweeps(rng: Rng) -> Cases:
    def arguments(number: int, mdp: MDP) -> dict[str, Any]:
        return coarse_tol(rng, mdp) | {"max_sweeps": 50 if number % 2 else rng.randrange(2, 5)}

    return varied_cases(rng, expect_in_place, arguments)


add_random_rows(in_place, random_sweeps, weight=1.5)
add_side_effect_rows(in_place, few_sweeps, weight=0.35)
add_edge_symptoms(in_place)


@in_place.sure_symptom
def iteration_cap(R: Array, P: Array, gamma: float, tol: float, max_sweeps: int) -> Aspects | None:
    """It stops at a fixed number of sweeps. Only tol and max_sweeps may end the loop."""
    _, residuals = in_place_value_iteration(R, P, gamma, tol, max_sweeps)
    if len(residuals) < 2000:
        return None
    ends = [cap + k for cap in USUAL_CAPS for k in (-1, 0, 1) if cap + 1 < len(residuals)]
    return {"residuals": AnyOf([At(-1, near(residuals[k - 1])) for k in ends])}


@in_place.symptom
@mistake(Fault.SLIP)
def wrong_stop(R: Array, P: Array, gamma: float, tol: float, max_sweeps: int) -> Aspects:
    """The first sweep is right, but `residuals` has the wrong length. Add one entry for every
    sweep, and stop after the first that is within tol, or after max_sweeps of them."""
    right = expect_in_place(R, P, gamma, tol, max_sweeps)
    return {"residuals.0": right["residuals.0"], "residuals.count": Not(right["residuals.count"])}


@in_place.symptom
@mistake(Fault.SLIP)
def wrong_residuals(R: Array, P: Array, gamma: float, tol: float, max_sweeps: int) -> Aspects:
    """The values are right, and the residuals are not. Each sweep adds one: the largest absolute
    change of any state's value."""
    right = expect_in_place(R, P, gamma, tol, max_sweeps)
    return {"V": right["V"], "residuals": Not(right["residuals"])}


@in_place.symptom
@mistake(Fault.EQUATION)
def wrong_sweep(R: Array, P: Array, gamma: float, tol: float, max_sweeps: int) -> Aspects | None:
    """It is right when gamma is 0 and wrong otherwise, so check the look-ahead. For each action it
    is R[s, a], plus gamma times the sum over every t of P[a, s, t] * V[t], with the newest V."""
    return wrong_look_ahead(P, gamma, in_place_value_iteration(R, P, gamma, tol, max_sweeps)[0])


def expect_truncated(
    R: Array, P: Array, gamma: float, policy: Array, sweeps: int, rounds: int
) -> Aspects:
    for done in range(1, rounds + 1):
        V, _ = truncated_policy_iteration(R, P, gamma, policy, sweeps, done)
        best = best_actions(Q := _q_values(R, P, gamma, V))
        if done < rounds and (best.sum(axis=1) > 1).any():
            raise Fragile("the later rounds depend on how a tie is broken")
    return {"V": near(V), "policy": Choice(best, Q)}


truncated = Question(
    "truncated_policy_iteration",
    expect_truncated,
    returns=["V", "policy"],
    helpers=["induced_process", *LOOK_AHEAD],
)


def few_rounds(rng: Rng, states: int = 3, rounds: int = 2, low: int = 0, high: int = 10) -> Case:
    mdp, policy = world(rng, "sparse", states, 3, low, high), random_actions(rng, states, 3)
    return Case(mdp, gamma=0.8, policy=policy, sweeps=rng.randrange(2, 5), rounds=rounds)


@truncated.row()
def one_round(rng: Rng) -> Cases:
    """A round is a few sweeps of the policy's own backup, and then an improvement."""
    yield Case(DETOUR, gamma=0.5, policy=np.array([0, 1]), sweeps=2, rounds=1)
    yield Case(rover(), gamma=0.5, policy=np.zeros(7, dtype=int), sweeps=2, rounds=1)
    yield few_rounds(rng, 3, 1)
    yield few_rounds(rng, 6, 1)
    yield Case(DETOUR, gamma=0.0, policy=np.array([1, 0]), sweeps=2, rounds=1)
    for states in (2, 3, 4):
        yield Case(onward(rng, states), gamma=0.9, policy=np.zeros(states, int), sweeps=2, rounds=1)


@truncated.row(weight=1.5)
def several_rounds(rng: Rng) -> Cases:
    """Each round goes on from the values of the round before."""
    yield Case(DETOUR, gamma=0.5, policy=np.array([0, 0]), sweeps=2, rounds=2)
    yield Case(DETOUR, gamma=0.5, policy=np.array([1, 1]), sweeps=1, rounds=4)
    yield few_rounds(rng, 4, 3)
    yield few_rounds(rng, 6, 2)


@truncated.row(weight=0.5)
def truncation_is_safe(rng: Rng) -> Cases:
    """Enough short rounds reach the optimal values, negative ones too."""
    losses = loops([[-4, -2], [-1, -3]])
    yield Case(losses, gamma=0.5, policy=np.array([0, 1]), sweeps=2, rounds=20)
    yield Case(rover(), gamma=0.9, policy=np.zeros(7, dtype=int), sweeps=8, rounds=25)


@truncated.row(hidden=True)
def hidden_one_round(rng: Rng) -> Cases:
    """One round, on other worlds."""
    yield few_rounds(rng, 4, 1)
    yield few_rounds(rng, 8, 1)


@truncated.row(hidden=True, weight=2)
def hidden_several_rounds(rng: Rng) -> Cases:
    """Several rounds, on other worlds."""
    yield few_rounds(rng, 5, 3)
    yield few_rounds(rng, 8, 4)


def random_rounds(rng: Rng) -> Cases:
    def arguments(number: int, mdp: MDP) -> dict[str, Any]:
        counts = {"sweeps": 1 + number % 3, "rounds": 1 + number // 3 % 3}
        return {"gamma": discount(rng), "policy": random_actions(rng, *mdp.R.shape), **counts}

    return varied_cases(rng, expect_truncated, arguments)


add_random_rows(truncated, random_rounds, weight=1.5)
add_side_effect_rows(truncated, few_rounds, weight=0.35)
add_edge_symptoms(truncated)


@truncated.symptom
@mistake(Fault.SLIP)
def wrong_policy(
    R: Array, P: Array, gamma: float, policy: Array, sweeps: int, rounds: int
) -> Aspects:
    """The values are right, and the policy is not greedy for them. The last round ends with an
    improvement too."""
    right = expect_truncated(R, P, gamma, policy, sweeps, rounds)
    return {"V": right["V"], "policy": Not(right["policy"])}


@truncated.symptom
@mistake(Fault.SLIP)
def wrong_later_rounds(
    R: Array, P: Array, gamma: float, policy: Array, sweeps: int, rounds: int
) -> Aspects | None:
    """One round is right, and several are not. Each round goes on from the last round's values,
    with the policy that is greedy for them."""
    return wrong_result(rounds > 1)


@truncated.symptom
@mistake(Fault.EQUATION)
def wrong_evaluation(
    R: Array, P: Array, gamma: float, policy: Array, sweeps: int, rounds: int
) -> Aspects | None:
    """V is wrong after only one round, so check the evaluation. It makes exactly `sweeps` sweeps of
    R[s, a] + gamma * (P[a, s] @ V), where a is the policy's action and V is the last sweep's."""
    right = expect_truncated(R, P, gamma, policy, sweeps, rounds)
    if rounds == 1 and sweeps > 1 and gamma and len(R) > 2 and P.all():
        return {"V": Not(right["V"]), "result": Anything()}
    return wrong_result(True)
