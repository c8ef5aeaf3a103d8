from contextlib import suppress
from itertools import islice

import numpy as np

from autograder.authoring import (
    Anything,
    Aspects,
    At,
    Case,
    Cases,
    Choice,
    Close,
    Fault,
    Fragile,
    Not,
    Question,
    Rng,
    Satisfies,
    Steps,
    mistake,
)
from environments import MDP, deterministic, from_text, loops, rover
from solutions.planning import _q_values, policy_evaluation, robust_policy_iteration
from solutions.questions._bank import (
    DETOUR,
    EVALUATION,
    LOOK_AHEAD,
    add_random_rows,
    add_side_effect_rows,
    wrong_result,
)
from solutions.questions._common import (
    best_actions,
    corridor,
    discount,
    near,
    roughly,
    varied_cases,
    world,
)
from solutions.questions._symptoms import add_edge_symptoms

Array = np.ndarray
# With a linear solve, the textbook's version cycles on about three in four of these grids, though
# which ones depends on the machine. Many more would use up the time of a solution with plain loops.
GRIDS = 16
CENTRE_GOAL = "\n".join([".....", ".....", "..G..", ".....", "....."])
PATIENCE = 3


def expect(R: Array, P: Array, gamma: float) -> Aspects:
    V, _, history = robust_policy_iteration(R, P, gamma)
    optimal = best_actions(Q := _q_values(R, P, gamma, V))
    start = np.eye(R.shape[1], dtype=bool)[history[0]]
    answer: Aspects = {
        "V": near(V),
        "policy": Choice(optimal, Q),
        # This is the same whatever comes later, so it shows a fault apart from any others.
        "history.start": At(0, Choice(start)),
    }
    if has_ties(optimal):
        return answer | {"circling": Satisfies("solutions.checks.histories:makes_progress")}
    values = [policy_evaluation(R, P, gamma, policy) for policy in history[:-1]]
    greedy = [best_actions(_q_values(R, P, gamma, each)) for each in values]
    if any(map(has_ties, greedy)):
        raise Fragile("there is more than one history")
    return answer | {"history": Steps([start, *greedy], optimal, spare=1)}


def has_ties(best: Array) -> bool:
    return bool(best.sum() > len(best))


question = Question(
    "robust_policy_iteration",
    expect,
    returns=["V", "policy", "history"],
    helpers=[*EVALUATION, *LOOK_AHEAD, "greedy_improvement"],
)


def eventful(rng: Rng, states: int) -> Case:
    """A random world that takes three policies or more, and so tells methods apart."""
    while True:
        mdp = world(rng, "sparse", states, 3, -10, 10)
        if len(robust_policy_iteration(mdp.R, mdp.P, 0.7)[2]) > 2:
            return Case(mdp, gamma=0.7, patience=PATIENCE)


def symmetric_grids(rng: Rng) -> Cases:
    """An endless supply, less those where actions that don't tie come close."""
    while True:
        goal, slip = rng.randrange(5, 50), rng.randrange(5, 35) / 100
        grid = from_text(CENTRE_GOAL, exits={"G": goal}, step=-1, slip=slip)
        gamma = rng.randrange(70, 86) / 100
        with suppress(Fragile):
            expect(grid.R, grid.P, gamma)
            yield Case(grid, gamma=gamma, patience=PATIENCE)


def wait_or_leave(pay: int) -> Cases:
    """Waiting for ever ties with leaving at once, but evaluation by sweeps undervalues waiting.

    So the textbook's version cycles on one of these, whichever end of a tie it takes.
    """
    yield Case(deterministic([[pay, 2 * pay], [0, 0]], [[0, 1], [1, 1]]), gamma=0.5)
    yield Case(deterministic([[2 * pay, pay], [0, 0]], [[1, 0], [1, 1]]), gamma=0.5)


@question.row()
def without_ties(rng: Rng) -> Cases:
    """Without ties, it is plain policy iteration."""
    yield Case(DETOUR, gamma=0.5)
    yield Case(rover(), gamma=0.5)
    yield Case(loops([[-4, -2], [-1, -3]]), gamma=0.5)
    yield Case(loops([[-9, -5], [-1, -3], [2, 1]]), gamma=0.9)
    yield Case(DETOUR, gamma=0.0)
    yield Case(world(rng, "dense", 3, 1), gamma=0.6)
    yield Case(corridor(5), gamma=0.9, patience=PATIENCE)
    yield eventful(rng, 8)


@question.row(judges=["V", "policy"], weight=1.5)
def real_gains(rng: Rng) -> Cases:
    """It takes every real gain, however small, for as many rounds as that needs."""
    yield Case(loops([[1, 1.002, 0.5]]), gamma=0.5)
    yield Case(loops([[40, 40.01]]), gamma=0.5)
    yield Case(corridor(30), gamma=0.9, patience=4 * PATIENCE)


@question.row(weight=3)
def blurred_ties(rng: Rng) -> Cases:
    """It ends, with an optimal policy, when rounding errors hide ties."""
    yield from wait_or_leave(1)
    yield from islice(symmetric_grids(rng), GRIDS)


@question.row(hidden=True, weight=1.5)
def hidden_without_ties(rng: Rng) -> Cases:
    """Plain policy iteration, on other worlds."""
    yield eventful(rng, 6)
    yield eventful(rng, 10)


@question.row(hidden=True, weight=3.5)
def hidden_blurred_ties(rng: Rng) -> Cases:
    """Ties with rounding errors, on other worlds."""
    yield from wait_or_leave(rng.randrange(2, 50))
    yield from islice(symmetric_grids(rng), GRIDS)


def random_worlds(rng: Rng) -> Cases:
    def without_any_tie(R: Array, P: Array, gamma: float) -> None:
        if "circling" in expect(R, P, gamma):
            raise Fragile("ties have tests of their own")

    for case in varied_cases(rng, without_any_tie, lambda number, mdp: {"gamma": discount(rng)}):
        (R, P), gamma = case.bundles[0], case.named["gamma"]
        # The contract promises that no optimal value is above 100 in size.
        yield case if np.abs(R).max() <= 40 else Case(MDP((R * 0.4).round(3), P), gamma=gamma)


add_random_rows(question, random_worlds)
add_side_effect_rows(question, lambda rng: eventful(rng, 5), weight=0.4)
add_edge_symptoms(question)


@question.symptom
@mistake(Fault.EQUATION)
def outlasts_the_cycle(R: Array, P: Array, gamma: float) -> Aspects | None:
    """Where actions tie, the answer is right but the history is not. A cap on the rounds only hides
    a cycle: stop when no state can gain."""
    right = expect(R, P, gamma)
    return {"V": right["V"], "policy": right["policy"]} if "circling" in right else None


@question.sure_symptom
def history_omits_start(R: Array, P: Array, gamma: float) -> Aspects | None:
    """The history doesn't begin with the starting policy, which is action 0 everywhere. Record each
    policy before you improve it."""
    V, _, history = robust_policy_iteration(R, P, gamma)
    if len(history) < 3 or "circling" in expect(R, P, gamma):
        return None
    return {"V": near(V), "history": At(0, Close(history[1]))}


@question.symptom
def history_omits_start__any(R: Array, P: Array, gamma: float) -> Aspects:
    return {"history": Not(expect(R, P, gamma)["history.start"])}


@question.symptom
@mistake(Fault.SLIP)
def wrong_history(R: Array, P: Array, gamma: float) -> Aspects:
    """The answer is right, but history is not the path of policy iteration. Record each policy
    that you evaluate; evaluate it fully; then improve every state at once."""
    right = expect(R, P, gamma)
    return {"V": right["V"], "policy": right["policy"]}


@question.symptom
@mistake(Fault.SLIP)
def imprecise(R: Array, P: Array, gamma: float) -> Aspects:
    """V is near the optimal values, but not within 1e-6. The evaluation stops too soon, or
    something rounds it."""
    V = robust_policy_iteration(R, P, gamma)[0]
    return {"V": roughly(V), "V.exact": Not(near(V))}


@question.symptom
@mistake(Fault.SLIP)
def wrong_values_returned(R: Array, P: Array, gamma: float) -> Aspects:
    """The policy is optimal, but V is not its value. Check the evaluation, and which array is
    returned."""
    right = expect(R, P, gamma)
    return {"policy": right["policy"], "V": Not(right["V"])}


@question.symptom
@mistake(Fault.SLIP)
def wrong_policy_returned(R: Array, P: Array, gamma: float) -> Aspects:
    """V is right, but the policy is not optimal. Return the policy that V belongs to."""
    right = expect(R, P, gamma)
    return {"V": right["V"], "policy": Not(right["policy"])}


@question.symptom
@mistake(Fault.EQUATION)
def wrong_improvement(R: Array, P: Array, gamma: float) -> Aspects | None:
    """The evaluation is right with one action, so look at the improvement and at when it stops.
    Every state takes the action with the largest R[s, a] + gamma * (P[a, s] @ V), until none
    can gain."""
    return {"history": expect(R, P, gamma)["history.start"]} if R.shape[1] > 1 else None


@question.symptom
@mistake(Fault.EQUATION)
def wrong_evaluation(R: Array, P: Array, gamma: float) -> Aspects | None:
    """The evaluation is wrong: it fails even with one action, where there is nothing to improve."""
    signs = wrong_result(True) or {}
    return signs | {"any": Anything()} if R.shape[1] == 1 else signs
