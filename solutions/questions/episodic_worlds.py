from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.authoring import (
    AnyOf,
    Anything,
    Aspects,
    Case,
    Cases,
    Close,
    Each,
    Equal,
    Fault,
    Fragile,
    Not,
    Question,
    Raises,
    Rng,
    mistake,
)
from environments import Dice, TableWorld, Tram, World, random_world, state_order
from solutions.planning import _action_values, evaluate_world, solve_world
from solutions.questions._bank import (
    LOOK_AHEAD,
    add_random_rows,
    add_side_effect_rows,
    wrong_result,
)
from solutions.questions._common import VARIED, any_failure, best_actions, discount, near

Policy = dict[Any, Any]
# One action lists the same next state twice, with different rewards.
TWICE = TableWorld(
    {
        "in": [("bet", 0.25, 8, "end"), ("bet", 0.75, 4, "end"), ("fold", 1, 4.5, "end")],
        "end": [],
    }
)
# It takes 2,200 sweeps to come within the tolerance.
SLOW = TableWorld({"in": [("wait", 0.99, 100, "in"), ("wait", 0.01, 100, "end")], "end": []})
BRIEF = TableWorld({"in": [("wait", 0.5, 100, "in"), ("wait", 0.5, 100, "end")], "end": []})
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


def small_worlds(rng: Rng) -> Iterator[TableWorld]:
    """Of every discount and scale, and so small that every known mistake can be tried on them."""
    for number in range(VARIED):
        scale, shift = [(1, 0), (0.01, 0), (5, -50), (4, 50), (1, -10)][number % 5]
        gamma = discount(rng) if number % 2 else 1
        while True:
            table = random_world(3 + number % 2, seed=rng.randrange(10**6)).table
            scaled = {
                state: [(a, p, round(scale * reward + shift, 4), t) for a, p, reward, t in steps]
                for state, steps in table.items()
            }
            with suppress(Fragile):
                expect_solution(world := TableWorld(scaled, gamma))
                if 12 <= sum(map(len, table.values())) <= 20:
                    break
        yield world


def other_tram(rng: Rng) -> Tram:
    return Tram(rng.randrange(6, 9), rng.randrange(5, 25) / 100)


def values_near(V: dict[Any, float]) -> Each:
    return Each({state: near(round(value, 8)) for state, value in V.items()})


def nearly(V: dict[Any, float]) -> Aspects:
    roughly = Each({state: Close(value, 0.01, 1e-3) for state, value in V.items()})
    return {"V": roughly, "V.exact": Not(values_near(V))}


def add_world_symptoms(question: Question) -> None:
    @question.symptom
    @mistake(Fault.EDGE)
    def cut_short(world: World, *_: Policy) -> Aspects | None:
        """It is wrong only when episodes are long. Look for a cap on the sweeps, or a loose
        stopping condition: the error can be 100 times the last change."""
        return any_failure(world == SLOW)

    @question.symptom
    @mistake(Fault.MISSING)
    def fails_without_discount(world: World, *_: Policy) -> Aspects | None:
        """It crashes only when the discount is 1. Don't divide by 1 - gamma, and leave the ends out
        of a linear system, or it is singular."""
        return {"V": Raises("Exception")} if world.discount() == 1 else None


def add_last_symptoms(question: Question) -> None:
    @question.symptom
    @mistake(Fault.SLIP)
    def states_missing(world: World, *_: Policy) -> Aspects:
        """V has no entry for some states. It needs every state that any actions can lead to from
        the start, the ends included."""
        return {"V": Not(Each(dict.fromkeys(state_order(world), Anything())))}

    @question.symptom
    @mistake(Fault.EQUATION)
    def wrong_equation(world: World, *_: Policy) -> Aspects | None:
        """It is right when the discount is 0 and wrong otherwise, so check the future values. An
        action adds up p * (r + gamma * V[t]) over all its steps, until V settles."""
        return wrong_result(world.discount() > 0)


def value_aspects(world: World, V: dict[Any, float]) -> Aspects:
    """The start is there even if other states are left out, so it shows a second fault."""
    return {"V": values_near(V), "V.start": values_near({world.start(): V[world.start()]})}


def expect_values(world: World, policy: Policy) -> Aspects:
    return value_aspects(world, evaluate_world(world, policy))


# For a solution that turns the world into arrays. A world can't be sent to a substituted function.
ON_ARRAYS = ["induced_process", *LOOK_AHEAD]
evaluation = Question("evaluate_world", expect_values, returns="V", helpers=ON_ARRAYS)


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
    yield any_policy(rng, other_world(rng, 4, 0.5))


@evaluation.row(weight=0.75)
def discounted_and_slow_policies(rng: Rng) -> Cases:
    """A policy's value with a discount, and when episodes are long."""
    yield Case(world=later(0.5), policy={"a": "wait", "b": "take"})
    yield Case(world=later(0.0), policy={"a": "wait", "b": "take"})
    yield Case(world=BRIEF, policy={"in": "wait"})
    yield Case(world=SLOW, policy={"in": "wait"}, patience=2)


@evaluation.row(hidden=True)
def hidden_policies(rng: Rng) -> Cases:
    """A policy's value, in other worlds."""
    for _ in range(3):
        yield any_policy(rng, other_tram(rng))


@evaluation.row(hidden=True, weight=0.5)
def hidden_discounted_policies(rng: Rng) -> Cases:
    """A policy's value, in another world with a discount."""
    yield any_policy(rng, other_world(rng, 4, discount(rng)))


def random_policies(rng: Rng) -> Cases:
    return (any_policy(rng, world) for world in small_worlds(rng))


add_random_rows(evaluation, random_policies)
add_side_effect_rows(evaluation, lambda rng: any_policy(rng, other_world(rng, 3)))


add_world_symptoms(evaluation)


@evaluation.symptom
@mistake(Fault.SLIP)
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
    return value_aspects(world, V) | {"policy": Each({**best})}


solution = Question("solve_world", expect_solution, returns=["V", "policy"], helpers=ON_ARRAYS)


@solution.row()
def dice_game(rng: Rng) -> Cases:
    """The dice game is worth 12 by staying, or 10 by quitting if staying pays only 2."""
    yield Case(world=Dice())
    yield Case(world=Dice(stay=2))


@solution.row()
def flaky_tram(rng: Rng) -> Cases:
    """On the way to place 10, the tram is worth taking only at place 5."""
    yield Case(world=Tram(4, 0.0))
    yield Case(world=Tram(6, 0.25))
    yield Case(world=Tram())


@solution.row()
def any_world(rng: Rng) -> Cases:
    """The optimum, with states of any type and a next state that is listed twice."""
    yield Case(world=TWICE)
    yield Case(world=ZEROS)
    yield Case(world=other_world(rng, 3))
    yield Case(world=other_world(rng, 4, 0.5))


@solution.row(weight=0.75)
def discounted_and_slow_worlds(rng: Rng) -> Cases:
    """The optimum with a discount, and when episodes are long."""
    yield Case(world=later(0.5))
    yield Case(world=later(0.75))
    yield Case(world=later(0.0))
    yield Case(world=BRIEF)
    yield Case(world=SLOW, patience=2)


@solution.row(hidden=True, judges=["V"])
def hidden_optimal_values(rng: Rng) -> Cases:
    """Optimal values, in other worlds."""
    for _ in range(3):
        yield Case(world=other_tram(rng))


@solution.row(hidden=True, judges=["policy"])
def hidden_optimal_policies(rng: Rng) -> Cases:
    """An optimal policy, in other worlds."""
    return random_worlds(rng)


@solution.row(hidden=True, weight=0.5)
def hidden_discounted_worlds(rng: Rng) -> Cases:
    """The optimum, in another world with a discount."""
    yield Case(world=other_world(rng, 4, discount(rng)))


def random_worlds(rng: Rng) -> Cases:
    return (Case(world=world) for world in small_worlds(rng))


add_random_rows(solution, random_worlds)
add_side_effect_rows(solution, lambda rng: Case(world=other_world(rng, 3)))


add_world_symptoms(solution)


@solution.symptom
@mistake(Fault.SLIP)
def wrong_policy(world: World) -> Aspects:
    """The values are right, and the policy is not. Each state that isn't an end needs an action
    whose Q-value equals its value."""
    right = expect_solution(world)
    return {"V": right["V"], "policy": Not(right["policy"])}


@solution.symptom
@mistake(Fault.SLIP)
def imprecise_optimum(world: World) -> Aspects:
    """The values are nearly right, so the sweeps stop too soon, or something rounds them. When
    episodes are long, the error is many times the last change."""
    return nearly(solve_world(world)[0])


add_last_symptoms(evaluation)
add_last_symptoms(solution)
