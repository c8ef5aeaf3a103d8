import math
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
    Close,
    Every,
    Fault,
    Fragile,
    LastOf,
    Length,
    Not,
    Question,
    Raises,
    Rng,
    Steps,
    mistake,
)
from environments import MDP, deterministic, loops, rover
from solutions.planning import _q_values, policy_evaluation, policy_iteration
from solutions.questions._common import (
    TOLERANCE,
    any_failure,
    best_actions,
    corridor,
    discount,
    near,
    onward,
    random_actions,
    separate_states,
    varied_cases,
    world,
)
from solutions.questions._symptoms import add_edge_symptoms

Array = np.ndarray
MOST_OPTIMAL_POLICIES = 9  # So that drawing among ties at random soon draws one twice running.
DETOUR = deterministic([[2, 0], [1, 8]], [[0, 1], [1, 1]])
# Each policy opens up the next, so there are more policies than states.
LADDER = deterministic([[0, 4, 3, 2], [0, 2, 1, 10]], [[0, 0, 0, 1], [1, 0, 1, 1]])


def legal_steps(
    R: Array, P: Array, gamma: float, policy: Array | None
) -> tuple[list[Array], Array]:
    """The actions that each policy of a right history may take, and the optimal ones."""
    history = policy_iteration(R, P, gamma, policy)[2]
    values = [policy_evaluation(R, P, gamma, each) for each in history]
    greedy = [best_actions(_q_values(R, P, gamma, V)) for V in values]
    for mask in greedy:
        for s in np.flatnonzero(mask.sum(axis=1) > 1):
            # Only copies of one sure move tie in any arithmetic, and lead to the same history.
            moves = P[mask[s], s]
            if np.ptp(R[s, mask[s]]) or np.ptp(moves, axis=0).any() or moves.max() < 1:
                raise Fragile("rounding could break a tie, and there is more than one history")
    if math.prod(greedy[-1].sum(axis=1).tolist()) > MOST_OPTIMAL_POLICIES:
        raise Fragile("there are so many ties that drawing among them might never settle")
    return [np.eye(R.shape[1], dtype=bool)[history[0]], *greedy[:-1]], greedy[-1]


def expect(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects:
    steps, optimal = legal_steps(R, P, gamma, policy)
    V, _, history = policy_iteration(R, P, gamma, policy)
    Q = [_q_values(R, P, gamma, policy_evaluation(R, P, gamma, each)) for each in history]
    # The last policy may be listed twice. With ties, any number of optimal ones may follow it.
    spare = 1000 if optimal.sum() > len(optimal) else 1
    return {
        "V": near(V),
        "policy": Choice(optimal, Q[-1]),
        "history": Steps(steps, optimal, spare, np.array(Q)),
        "history.start": At(0, Choice(steps[0])),
        "ending": LastOf(1, 2, "the policy that it returns should be the last one in history"),
    }


question = Question(
    "policy_iteration",
    expect,
    returns=["V", "policy", "history"],
    helpers=["policy_evaluation", "q_values", "advantages", "greedy_improvement"],
)
ANSWER = ["V", "policy"]
PATH = ["history", "ending"]


def eventful(
    rng: Rng, family: str, states: int, actions: int, gamma: float, start: Array | None = None
) -> Case:
    """A random world that takes three policies or more, and so tells methods apart."""
    mdp = world(rng, family, states, actions)
    if len(policy_iteration(mdp.R, mdp.P, gamma, start)[2]) < 3:
        return eventful(rng, family, states, actions, gamma, start)
    return Case(mdp, gamma=gamma) if start is None else Case(mdp, gamma=gamma, policy=start)


@question.row(judges=PATH, weight=0.5)
def rover_two_policies(rng: Rng) -> Cases:
    """The rover needs only two of its 128 policies."""
    yield Case(rover(), gamma=0.5)


@question.row(judges=["V"], weight=0.5)
def first_evaluation(rng: Rng) -> Cases:
    """With only one action, V is the value of the starting policy."""
    yield Case(deterministic([[1], [2]], [[1], [0]]), gamma=0.5)
    yield Case(loops([[3]]), gamma=0.9, policy=np.array([0]))
    yield Case(loops([[7]]), gamma=0.9)
    yield Case(loops([[5]]), gamma=0.6, policy=np.array([0]))
    yield Case(world(rng, "dense", 2, 1), gamma=0.9)
    yield Case(world(rng, "dense", 3, 1), gamma=0.9, policy=np.zeros(3, dtype=int))


@question.row(judges=ANSWER)
def optimal_policy(rng: Rng) -> Cases:
    """It returns an optimal policy, and that policy's value."""
    yield Case(DETOUR, gamma=0.5)
    yield Case(DETOUR, gamma=0.2)
    yield Case(loops([[1, 1.002, 0.5], [1.002, 1, 0.5]]), gamma=0.5)
    yield eventful(rng, "dense", 3, 3, 0.6)
    # Given a start, so that a crash on None leaves other faults to be seen. A discount of 0.9 is
    # often a helper's default, and these show other faults apart from that one.
    for mdp in (onward(rng), onward(rng, 4), separate_states(rng, 3), separate_states(rng, 4)):
        yield Case(mdp, gamma=0.9, policy=mdp.R.argmin(axis=1))


@question.row(judges=PATH, weight=2.5)
def history(rng: Rng) -> Cases:
    """Each policy in the history is greedy for the one before."""
    yield Case(DETOUR, gamma=0.5)
    yield Case(LADDER, gamma=0.5)
    yield eventful(rng, "sparse", 12, 3, 0.6)


@question.row(judges=PATH, weight=2)
def starting_policy(rng: Rng) -> Cases:
    """It starts from the policy that it is given, even an optimal one."""
    yield Case(DETOUR, gamma=0.5, policy=np.array([1, 1]))
    yield Case(DETOUR, gamma=0.5, policy=np.array([1, 0]))
    # The first improvement here leaves the sum of the action indices as it was.
    yield Case(loops([[2, 1], [1, 2]]), gamma=0.5, policy=np.array([1, 0]))
    yield Case(LADDER, gamma=0.5, policy=np.array([0, 0]))
    yield Case(corridor(6), gamma=0.9, policy=np.array([0, 1, 0, 0, 0, 0]))


@question.row(judges=[*ANSWER, "ending"], weight=1.5)
def ties(rng: Rng) -> Cases:
    """It stops when actions tie."""
    tied = deterministic([[1, 1], [0, 2]], [[1, 1], [1, 0]])
    yield Case(tied, gamma=0.5)
    yield Case(tied, gamma=0.5, policy=np.array([1, 1]))
    yield Case(deterministic([[0, 0, 0], [1, 2, 2]], [[0, 0, 0], [0, 0, 0]]), gamma=0.5)
    yield Case(loops([[0, 0]]), gamma=0.5)  # A margin relative to the values is no margin here.


@question.row(judges=ANSWER)
def negative_values(rng: Rng) -> Cases:
    """Values may be negative."""
    yield Case(loops([[-4, -2], [-1, -3]]), gamma=0.5)
    yield Case(loops([[-4, -2], [3, 5]]), gamma=0.9, policy=np.array([0, 0]))
    yield Case(loops([[-9, -5], [-1, -3], [2, 1]]), gamma=0.9, policy=np.array([1, 1, 0]))
    yield Case(world(rng, "negative", 4, 3, 50, 100), gamma=0.5)


@question.row(judges=ANSWER)
def edge_cases(rng: Rng) -> Cases:
    """A discount of 0, and a first policy that is worth nothing."""
    yield Case(DETOUR, gamma=0.0)
    yield Case(loops([[0, 0.125]]), gamma=0.5)


@question.row(judges=ANSWER, weight=1.5)
def long_run(rng: Rng) -> Cases:
    """It takes as many rounds as it needs, and is exact at a high discount."""
    yield Case(corridor(4), gamma=0.9)
    yield Case(corridor(30), gamma=0.9, patience=8)
    yield Case(loops([[-100, -60]]), gamma=0.999, patience=10)


@question.row(side_effects=True)
def no_side_effects(rng: Rng) -> Cases:
    """It doesn't change its arguments, and remembers nothing between calls."""
    # Each differs from an earlier call in one argument, which a careless cache would miss.
    R, P = DETOUR
    yield Case(MDP(R + 1, P), gamma=0.5)
    yield Case(MDP(R, P[::-1]), gamma=0.5)


@question.row(judges=[*ANSWER, *PATH], weight=2.5)
def random_worlds(rng: Rng) -> Cases:
    """The whole result, on many small worlds."""

    def arguments(number: int, mdp: MDP) -> dict[str, Any]:
        start = random_actions(rng, *mdp.R.shape) if number % 2 else None
        return {"gamma": discount(rng), "policy": start}

    yield from varied_cases(rng, expect, arguments)


# These judge the same hidden worlds, so that a fault in one part costs only that part's share.
for name, weight, parts, title in (
    ("hidden_random_worlds", 4, [*ANSWER, *PATH], "The whole result, on other worlds"),
    ("hidden_optimal_policy", 1.5, ANSWER, "An optimal policy and its value, on other worlds"),
):
    question.row(hidden=True, judges=parts, weight=weight, name=name, title=title)(random_worlds)


@question.row(hidden=True, judges=PATH, weight=4.5)
def hidden_history(rng: Rng) -> Cases:
    """The history, on other worlds."""
    yield eventful(rng, "deterministic", 10, 3, 0.6)
    yield eventful(rng, "sparse", 7, 3, 0.6)
    yield eventful(rng, "dense", 3, 4, 0.6)


@question.row(hidden=True, judges=PATH, weight=2.5)
def hidden_starting_policy(rng: Rng) -> Cases:
    """A starting policy, on other worlds."""
    for family in ("sparse", "deterministic"):
        yield eventful(rng, family, 6, 3, 0.6, random_actions(rng, 6, 3))


@question.row(hidden=True, judges=ANSWER, weight=1.5)
def hidden_edge_cases(rng: Rng) -> Cases:
    """Ties, negative values, one action and a discount of 0, on other worlds."""
    # These come first, since no wrong improvement can make them run for ever.
    for states in (1, 2, 3):
        yield Case(world(rng, "dense", states, 1), gamma=0.9, policy=np.zeros(states, dtype=int))
    yield Case(world(rng, "dense", 3, 2), gamma=0.0)
    yield Case(world(rng, "ties", 6, 2, -100, -1), gamma=discount(rng))


@question.row(hidden=True, side_effects=True)
def hidden_side_effects(rng: Rng) -> Cases:
    """No side effects, on other worlds."""
    yield Case(world(rng, "dense", 4, 4), gamma=discount(rng), policy=random_actions(rng, 4, 4))


add_edge_symptoms(question)


@question.symptom
def stops_too_soon(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects | None:
    """The history is right as far as it goes, but it ends while a state can still improve. Check
    the stopping condition, and any cap on the rounds."""
    steps, _ = legal_steps(R, P, gamma, policy)
    # A long history is recognised at the usual caps only, which keeps the suite small.
    ends = [k for k in range(1, len(steps)) if k <= 6 or k in (10, 11, 15, 16, 20, 21, 25, 26)]
    short = [Steps(steps[:k], steps[k - 1], spare=1) for k in ends]
    return (
        {"history": AnyOf([*short]), "V": Not(expect(R, P, gamma, policy)["V"])} if ends else None
    )


@question.symptom
def imprecise(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects:
    """The policy is right, and V is near its value but not within 1e-6. The evaluation stops too
    soon, or something rounds it."""
    right = expect(R, P, gamma, policy)
    V = policy_iteration(R, P, gamma, policy)[0]
    roughly = Close(V, 0.01, 1e-3 if gamma < 0.99 else 0.99)
    return {"policy": right["policy"], "V": roughly, "V.exact": Not(right["V"])}


@question.symptom
@mistake(Fault.SLIP)
def wrong_values_returned(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects:
    """The policies are right, but V is not the value of the last one."""
    right = expect(R, P, gamma, policy)
    return {"history": right["history"], "policy": right["policy"], "V": Not(right["V"])}


@question.symptom
@mistake(Fault.SLIP)
def wrong_start(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects:
    """The answer is right, but history doesn't begin with the starting policy: the one given, or
    action 0 everywhere."""
    right, start = expect(R, P, gamma, policy), legal_steps(R, P, gamma, policy)[0][0]
    return {"V": right["V"], "history": Not(At(0, Choice(start)))}


@question.symptom
def never_stops(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects:
    """It goes on after the policy has stopped changing. End the loop as soon as an improvement
    leaves every state's action as it was."""
    steps, optimal = legal_steps(R, P, gamma, policy)
    return {"history": Steps(steps, optimal, 10**6), "history.long": Length(len(steps) + 2, 10**6)}


@question.symptom
@mistake(Fault.SLIP)
def history_misrecorded(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects:
    """The answer is right, and so are the policies in history, but not their order or number. Add a
    copy of each policy to it once, just before you evaluate it."""
    right, (steps, optimal) = expect(R, P, gamma, policy), legal_steps(R, P, gamma, policy)
    on_the_path = Every(AnyOf([Choice(step) for step in (*steps, optimal)]))
    return {"V": right["V"], "history": on_the_path, "history.all": Length(len(steps) - 1, 10**6)}


@question.symptom
def wrong_history(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects:
    """The answer is right, but history is not the path of policy iteration. Record each policy
    that you evaluate; evaluate it fully; then make every state greedy at once."""
    right = expect(R, P, gamma, policy)
    return {"V": right["V"], "policy": right["policy"]}


@question.symptom
def given_policy(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects | None:
    """It fails only when it is given a starting policy. An array has no single truth value, so
    test it with `is None`, and work on a copy of it."""
    return any_failure(policy is not None)


@question.symptom
@mistake(Fault.EDGE)
def unusable_start(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects | None:
    """Indexing fails only when no starting policy is given. The policy must hold S integers, but
    np.zeros makes floats unless you pass dtype=int."""
    return {"result": Raises("IndexError")} if policy is None else None


@question.symptom
def none_mishandled(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects | None:
    """It fails when no starting policy is given. Test for None first, and then start from action 0
    in every state."""
    return {"result": Raises("Exception"), "any": Anything()} if policy is None else None


@question.symptom
@mistake(Fault.SLIP)
def fails_below_zero(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects | None:
    """It fails only where values are negative. Look for a maximum that starts at 0."""
    return any_failure((policy_iteration(R, P, gamma, policy)[0] < -TOLERANCE).any())


@question.symptom
@mistake(Fault.SLIP)
def wrong_improvement(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects | None:
    """The first evaluation is right, so the fault is in the improvement or in when it stops. Every
    state takes the action with the largest R[s, a] + gamma * (P[a, s] @ V)."""
    return {"history": expect(R, P, gamma, policy)["history.start"]} if R.shape[1] > 1 else None


@question.symptom
@mistake(Fault.EQUATION)
def wrong_evaluation(R: Array, P: Array, gamma: float, policy: Array | None) -> Aspects:
    """The first evaluation is already wrong: it fails even with one action, where there is nothing
    to improve. Compare it with what your policy_evaluation gives."""
    start = {"history": expect(R, P, gamma, policy)["history.start"]}
    return start | ({"result": Anything()} if R.shape[1] == 1 and len(R) > 1 and P.all() else {})
