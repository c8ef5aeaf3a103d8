from typing import Any

import numpy as np

from autograder.authoring import AnyOf, Aspects, Case, Cases, Close, Each, Equal, Not, Question, Rng
from environments import Dice, TableWorld, Tram, World, random_world, state_order
from solutions.planning import _action_values, evaluate_world, solve_world
from solutions.questions._bank import add_side_effect_rows
from solutions.questions._common import best_actions, discount, near

Policy = dict[Any, Any]
# One action lists the same next state twice, with different rewards.
TWICE = TableWorld(
    {
        "in": [("bet", 0.25, 8, "end"), ("bet", 0.75, 4, "end"), ("fold", 1, 4.5, "end")],
        "end": [],
    }
)
SLOW = TableWorld({"in": [("wait", 0.99, 1, "in"), ("wait", 0.01, 1, "end")], "end": []})
# A test such as `if not best` takes each of these zeros for nothing: a state, an action, a value.
ZEROS = TableWorld(
    {
        2: [(0, 1, 3, 0), (1, 1, 1, 1)],
        0: [(1, 1, -2, 3), (0, 1, -5, 3)],
        1: [(1, 1, -1, 3), (2, 1, -4, 3)],
        3: [(0, 1, 0, 4), (1, 1, -1, 4)],
        4: [],
    }
)


def later(gamma: float) -> TableWorld:
    """Waiting for the larger reward is best unless the discount is low."""
    steps = {"a": [("take", 1, 6, "end"), ("wait", 1, 1, "b")], "b": [("take", 1, 8, "end")]}
    return TableWorld(steps | {"end": []}, gamma)


def other_world(rng: Rng, states: int, gamma: float = 1) -> TableWorld:
    table = random_world(states, seed=rng.randrange(10**6))
    return table if gamma == 1 else TableWorld(table.table, gamma)


def other_tram(rng: Rng) -> Tram:
    return Tram(rng.randrange(11, 25), rng.randrange(10, 60) / 100)


def values_near(V: dict[Any, float]) -> Each:
    return Each({state: near(round(value, 8)) for state, value in V.items()})


def nearly(V: dict[Any, float]) -> Aspects:
    roughly = Each({state: Close(value, 1e-3, 1e-3) for state, value in V.items()})
    return {"V": roughly, "V.exact": Not(values_near(V))}


def expect_values(world: World, policy: Policy) -> Each:
    return values_near(evaluate_world(world, policy))


# No helpers are declared here, because a world can't be sent to a substituted function.
evaluation = Question("evaluate_world", expect_values, returns="V")


def any_policy(rng: Rng, world: World) -> Case:
    live = [state for state in state_order(world) if not world.is_end(state)]
    policy = {state: rng.choice(world.successors(state)).action for state in live}
    return Case(world=world, policy=policy, patience=2)


@evaluation.row()
def dice_and_tram_policies(rng: Rng) -> Cases:
    """In the dice game, quitting is worth 10 and staying 12."""
    yield Case(world=Dice(), policy={"in": "quit"})
    yield Case(world=Dice(), policy={"in": "stay"})
    yield Case(world=Tram(4), policy={1: "walk", 2: "tram", 3: "walk"})


@evaluation.row()
def any_world_policies(rng: Rng) -> Cases:
    """A policy's value, with states of any type and a next state that is listed twice."""
    yield Case(world=TWICE, policy={"in": "bet"})
    yield Case(world=ZEROS, policy={2: 0, 0: 0, 1: 1, 3: 1})
    yield any_policy(rng, other_world(rng, 3))
    yield any_policy(rng, other_world(rng, 6))


@evaluation.row(weight=0.5)
def discounted_and_slow_policies(rng: Rng) -> Cases:
    """A policy's value with a discount, and when episodes are long."""
    yield Case(world=later(0.5), policy={"a": "wait", "b": "take"})
    yield Case(world=SLOW, policy={"in": "wait"})
    yield any_policy(rng, Tram(20))


@evaluation.row(hidden=True, weight=2)
def hidden_policies(rng: Rng) -> Cases:
    """A policy's value, in other worlds."""
    yield any_policy(rng, other_tram(rng))
    yield any_policy(rng, other_world(rng, 7))


@evaluation.row(hidden=True, weight=0.5)
def hidden_discounted_policies(rng: Rng) -> Cases:
    """A policy's value, in another world with a discount."""
    yield any_policy(rng, other_world(rng, 4, discount(rng)))


add_side_effect_rows(evaluation, lambda rng: any_policy(rng, other_world(rng, 3)))


@evaluation.symptom
def imprecise_values(world: World, policy: Policy) -> Aspects:
    """The values are nearly right, so the sweeps stop too soon, or something rounds them. When
    episodes are long, the error is many times the last change."""
    return nearly(evaluate_world(world, policy))


def expect_solution(world: World) -> Aspects:
    V, policy = solve_world(world)
    best = {}
    for state in policy:
        Q = _action_values(world, state, V)
        (mask,) = best_actions(np.array([list(Q.values())]))
        best[state] = AnyOf([Equal(action) for action, tied in zip(Q, mask, strict=True) if tied])
    return {"V": values_near(V), "policy": Each({**best})}


solution = Question("solve_world", expect_solution, returns=["V", "policy"])


@solution.row()
def dice_game(rng: Rng) -> Cases:
    """The dice game is worth 12 by staying, or 10 by quitting if staying pays only 2."""
    yield Case(world=Dice())
    yield Case(world=Dice(stay=2))


@solution.row()
def flaky_tram(rng: Rng) -> Cases:
    """On the way to place 10, the tram is worth taking only at place 5."""
    yield Case(world=Tram(4, 0.0))
    yield Case(world=Tram())
    yield Case(world=Tram(24, 0.25), patience=2)


@solution.row()
def any_world(rng: Rng) -> Cases:
    """The optimum, with states of any type and a next state that is listed twice."""
    yield Case(world=TWICE)
    yield Case(world=ZEROS)
    yield Case(world=other_world(rng, 3))
    yield Case(world=other_world(rng, 6))


@solution.row(weight=0.5)
def discounted_and_slow_worlds(rng: Rng) -> Cases:
    """The optimum with a discount, and when episodes are long."""
    yield Case(world=later(0.5))
    yield Case(world=later(0.75))
    yield Case(world=SLOW)


@solution.row(hidden=True, judges=["V"], weight=1.5)
def hidden_optimal_values(rng: Rng) -> Cases:
    """Optimal values, in other worlds."""
    yield Case(world=other_tram(rng), patience=2)
    yield Case(world=other_world(rng, 7))


@solution.row(hidden=True, judges=["policy"], weight=1.5)
def hidden_optimal_policies(rng: Rng) -> Cases:
    """An optimal policy, in other worlds."""
    yield Case(world=other_tram(rng), patience=2)
    yield Case(world=other_world(rng, 12))


@solution.row(hidden=True, weight=0.5)
def hidden_discounted_worlds(rng: Rng) -> Cases:
    """The optimum, in another world with a discount."""
    yield Case(world=other_world(rng, 4, discount(rng)))


add_side_effect_rows(solution, lambda rng: Case(world=other_world(rng, 3)))


@solution.symptom
def wrong_policy(world: World) -> Aspects:
    """The values are right, and the policy is not. Each state that isn't an end needs an action
    whose Q-value equals its value."""
    right = expect_solution(world)
    return {"V": right["V"], "policy": Not(right["policy"])}


@solution.symptom
def imprecise_optimum(world: World) -> Aspects:
    """The values are nearly right, so the sweeps stop too soon, or something rounds them. When
    episodes are long, the error is many times the last change."""
    return nearly(solve_world(world)[0])
