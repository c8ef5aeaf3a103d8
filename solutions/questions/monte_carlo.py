from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np

from autograder.authoring import (
    Aspects,
    Between,
    Case,
    Cases,
    Choice,
    Close,
    Code,
    Equal,
    Fault,
    Matcher,
    Not,
    Question,
    Rng,
    Satisfies,
    mistake,
)
from environments import MDP, chain, deterministic, loops
from solutions.checks.sampling import hoeffding_radius
from solutions.planning import discounted_return, rollouts
from solutions.questions._bank import add_random_rows, add_side_effect_rows, wrong_result
from solutions.questions._common import (
    any_failure,
    discount,
    near,
    random_actions,
    varied_cases,
    world,
)

Array = np.ndarray
# Every pair pays its own amount, and the last state is terminal.
PATH = deterministic([[1, 2], [4, 8], [0, 0]], [[0, 1], [2, 0], [2, 2]])
ALONG_THE_PATH = np.array([[0.0, 1.0], [1.0, 0.0], [1.0, 0.0]])
# The first state pays nothing and often stays put, but it is not terminal.
WAIT = MDP([[0], [8]], np.array([[[0.75, 0.25], [0, 1]]]))
# Any fault that doesn't need chance shows on this. It stands in for the large samples after it.
RING = deterministic(
    [[3, 1], [2, 5], [7, 4], [6, 11], [13, 9]], [[1, 0], [1, 2], [3, 2], [3, 4], [0, 4]]
)
ROUND_THE_RING = np.eye(2)[[0, 1, 0, 1, 0]]
PATIENCE = 8  # For thousands of draws, at some 20 microseconds each.


def coin(heads: float, prize: int = 8) -> MDP:
    """The first state leads to the second, which pays, with probability `heads`."""
    tails = round(1 - heads, 6)
    return MDP([[0], [prize], [0]], np.array([[[0, heads, tails], [0, 1, 0], [0, 0, 1]]]))


def fork(rng: Rng) -> Case:
    """One episode, where every step pays, so that a fault shows whichever way the draws go."""
    first, low, high = rng.randrange(3, 20), 2 * rng.randrange(11, 14), 2 * rng.randrange(34, 38)
    moves = [[1, 0, 0, 0], [0, 0, 0.25, 0.75], [0, 0, 1, 0], [0, 0, 0, 1]]
    mdp = MDP([[0], [first], [low], [high]], np.array([moves]))
    return run(mdp, np.ones((4, 1)), 1, 2, 1, gamma=0.5)


def by_chance(distributions: Array) -> bool:
    return bool(distributions.max(axis=-1).min() < 1)


def sure_policy(rng: Rng, states: int, actions: int) -> Array:
    policy: Array = np.eye(actions)[random_actions(rng, states, actions)]
    return policy


def lopsided(rng: Rng) -> list[float]:
    """Far both from even and from sure, so that a sample can tell it from either."""
    first = rng.choice([rng.randrange(23, 28), rng.randrange(73, 78)])
    return [first / 100, (100 - first) / 100]


def expect_return(rewards: Array, gamma: float) -> Close:
    return near(discounted_return(rewards, gamma))


returns = Question("discounted_return", expect_return, returns="the return")


def episode(rng: Rng, length: int = 6) -> Case:
    rewards = np.array([rng.randrange(-100, 101) / 10 for _ in range(length)])
    return Case(rewards=rewards, gamma=rng.randrange(50, 96) / 100)


@returns.row()
def four_rewards(rng: Rng) -> Cases:
    """Rewards of 4, 4, 4 and 10 return 22, or 18.13 at a discount of 0.9."""
    yield Case(rewards=np.array([4.0, 4.0, 4.0, 10.0]), gamma=1.0)
    yield Case(rewards=np.array([4.0, 4.0, 4.0, 10.0]), gamma=0.9)
    yield episode(rng)
    yield episode(rng, 3)
    yield Case(rewards=np.array([2.0, 0.0, 2.0, 5.0, 2.0]), gamma=0.5)


@returns.row(weight=0.5)
def return_edge_cases(rng: Rng) -> Cases:
    """The return of no rewards or very many, of rewards of 0 or less, and at a discount of 0."""
    yield Case(rewards=np.array([]), gamma=0.5)
    yield Case(rewards=np.array([0.0, -4.0, 0.0, -8.0]), gamma=0.5)
    yield Case(rewards=np.array([3.0, 5.0]), gamma=0.0)
    yield Case(rewards=Code("np.full(300, 100.0)"), gamma=0.9)


@returns.row(hidden=True, weight=1.5)
def hidden_returns(rng: Rng) -> Cases:
    """The return of other episodes."""
    for length in range(2, 10):
        yield episode(rng, length)


add_side_effect_rows(returns, episode)


@returns.symptom
@mistake(Fault.EDGE)
def no_rewards(rewards: Array, gamma: float) -> Aspects | None:
    """It fails only when there are no rewards. The return is then 0."""
    return any_failure(not len(rewards))


@returns.symptom
@mistake(Fault.EDGE)
def zero_discount(rewards: Array, gamma: float) -> Aspects | None:
    """It fails only when gamma is 0. The first reward then still counts in full."""
    return any_failure(gamma == 0)


@returns.symptom
@mistake(Fault.EQUATION)
def wrong_discounting(rewards: Array, gamma: float) -> Aspects | None:
    """It is right when gamma is 1 and wrong otherwise, so check the discounting. The reward at
    index k is multiplied by gamma ** k."""
    return wrong_result(gamma < 1)


def expect_rollouts(
    R: Array, P: Array, policy: Array, start: int, steps: int, episodes: int, seed: int
) -> Aspects:
    if by_chance(P) or by_chance(policy):
        return {"sample": Satisfies("solutions.checks.sampling:plausible_rollouts")}
    states, actions, rewards = rollouts(R, P, policy, start, steps, episodes, seed)
    return {"states": near(states), "actions": near(actions), "rewards": near(rewards)}


sampling = Question("rollouts", expect_rollouts, returns=["states", "actions", "rewards"])


def run(mdp: MDP, policy: Array, start: int, steps: int, episodes: int, **gamma: Any) -> Case:
    return Case(
        mdp,
        **gamma,
        policy=policy,
        start=start,
        steps=steps,
        episodes=episodes,
        seed=0,
        patience=PATIENCE if episodes > 100 else 1,
    )


def sure_run(rng: Rng, **gamma: Any) -> Case:
    """An episode that gets somewhere, since one that stays put hides most mistakes."""
    while True:
        mdp, policy = world(rng, "deterministic", 5, 3, -10, 10), sure_policy(rng, 5, 3)
        start = rng.randrange(1, 5)
        states, _, _ = rollouts(mdp.R, mdp.P, policy, start, 4, 1, seed=0)
        if len(np.unique(states)) > 2:
            return run(mdp, policy, start, 4, 2, **gamma)


def all_by_chance(rng: Rng) -> tuple[MDP, Array]:
    P = [[lopsided(rng), lopsided(rng)] for _ in range(2)]
    return MDP([[0, 1], [2, 3]], P), np.array([lopsided(rng), lopsided(rng)])


@sampling.row()
def sure_rollouts(rng: Rng) -> Cases:
    """Rollouts with no randomness."""
    yield run(PATH, ALONG_THE_PATH, 0, 2, 2)
    yield run(PATH, ALONG_THE_PATH, 0, 4, 1)
    yield run(PATH, ALONG_THE_PATH, 1, 1, 3)
    yield sure_run(rng)


@sampling.row()
def chance_rollouts(rng: Rng) -> Cases:
    """Rollouts draw actions and next states with the right probabilities."""
    yield run(RING, ROUND_THE_RING, 1, 3, 2)
    yield run(loops([[0, 8]]), np.array([[0.25, 0.75]]), 0, 1, 1500)
    yield run(coin(0.75), np.ones((3, 1)), 0, 2, 1500)
    yield run(*all_by_chance(rng), 0, 10, 600)


@sampling.row(hidden=True)
def hidden_sure_rollouts(rng: Rng) -> Cases:
    """Rollouts with no randomness, on other worlds."""
    yield sure_run(rng)
    yield sure_run(rng)


@sampling.row(hidden=True)
def hidden_chance_rollouts(rng: Rng) -> Cases:
    """Random rollouts, on another world."""
    yield run(RING, ROUND_THE_RING, 1, 3, 2)
    yield run(*all_by_chance(rng), 1, 10, 600)


def random_runs(rng: Rng, number: int, mdp: MDP) -> dict[str, Any]:
    policy, start = sure_policy(rng, *mdp.R.shape), rng.randrange(len(mdp.R))
    counts = {"steps": 2 + number % 4, "episodes": 1 + number % 3}
    return {"policy": policy, "start": start, **counts, "seed": 0}


# These leave nothing to chance, so that luck can't decide what a fault costs.
def random_rollouts(rng: Rng) -> Cases:
    return varied_cases(rng, expect_rollouts, partial(random_runs, rng), ["deterministic"])


add_random_rows(sampling, random_rollouts, weight=0.5)


def possible_returns(
    R: Array, P: Array, gamma: float, policy: Array, start: int, steps: int
) -> dict[float, float]:
    """Each return that an episode can have, with its probability."""
    if not steps:
        return {0.0: 1.0}
    chances: dict[float, float] = defaultdict(float)
    moves = policy[start, :, None] * P[:, start]
    for a, t in np.argwhere(moves):
        for rest, chance in possible_returns(R, P, gamma, policy, t, steps - 1).items():
            chances[R[start, a] + gamma * rest] += moves[a, t] * chance
    return chances


def expect_value(
    R: Array,
    P: Array,
    gamma: float,
    policy: Array,
    start: int,
    steps: int,
    episodes: int,
    seed: int,
) -> Matcher:
    chances = possible_returns(R, P, gamma, policy, start, steps)
    low, high = min(chances), max(chances)
    if low == high:
        return near(low)
    if episodes == 1:
        assert all(each == int(each) >= 0 for each in chances), "a Choice is among whole numbers"
        return Choice([each in chances for each in range(int(high) + 1)])
    mean = sum(each * chance for each, chance in chances.items())
    radius = (high - low) * hoeffding_radius(episodes)
    return Between(mean - radius, mean + radius)


value = Question(
    "sampled_value", expect_value, returns="the mean", helpers=["rollouts", "discounted_return"]
)


@value.row()
def sure_values(rng: Rng) -> Cases:
    """The sampled value is exact when there is no randomness."""
    yield run(PATH, ALONG_THE_PATH, 0, 2, 3, gamma=0.5)
    yield run(chain(), np.ones((5, 1)), 3, 3, 2, gamma=0.9)
    yield run(chain(), np.ones((5, 1)), 4, 3, 1, gamma=1.0)
    yield sure_run(rng, gamma=0.7)


@value.row()
def chance_values(rng: Rng) -> Cases:
    """One episode gives one of the possible returns, and many give nearly the expected one."""
    yield fork(rng)
    yield run(loops([[6, 22]]), np.array([[0.25, 0.75]]), 0, 1, 1, gamma=0.5)
    yield run(RING, ROUND_THE_RING, 1, 3, 2, gamma=0.5)
    yield run(loops([[0, 8]]), np.array([[0.25, 0.75]]), 0, 1, 1000, gamma=0.5)
    yield run(coin(0.75), np.ones((3, 1)), 0, 2, 1000, gamma=0.5)
    yield run(WAIT, np.ones((2, 1)), 0, 6, 1000, gamma=1.0)


@value.row(hidden=True)
def hidden_sure_values(rng: Rng) -> Cases:
    """The sampled value with no randomness, on other worlds."""
    yield sure_run(rng, gamma=discount(rng))
    yield sure_run(rng, gamma=discount(rng))


@value.row(hidden=True)
def hidden_chance_values(rng: Rng) -> Cases:
    """The sampled value with randomness, on other worlds."""
    prize, sure = 2 * rng.randrange(5, 50), np.ones((3, 1))
    yield fork(rng)
    yield run(RING, ROUND_THE_RING, 1, 3, 2, gamma=0.5)
    yield run(loops([[prize, 0]]), np.array([lopsided(rng)]), 0, 1, 1000, gamma=0.5)
    yield run(coin(lopsided(rng)[0], prize), sure, 0, 2, 1000, gamma=discount(rng))


def random_values(rng: Rng) -> Cases:
    def arguments(number: int, mdp: MDP) -> dict[str, Any]:
        return {"gamma": discount(rng), **random_runs(rng, number, mdp)}

    yield from varied_cases(rng, expect_value, arguments, ["deterministic"])
    yield from (fork(rng) for _ in range(3))


add_random_rows(value, random_values)


def add_chance_symptoms(question: Question, policy_at: int) -> None:
    """A sample's numbers differ with the way it is drawn, so its faults go by where they show."""

    def is_large(arguments: tuple[Array, ...]) -> bool:
        return bool(arguments[-2] > 100)

    @question.symptom
    @mistake(Fault.MISSING)
    def actions_misdrawn(*arguments: Array) -> Aspects | None:
        """It fails only when the policy's action is random. Draw each action with the probabilities
        in its state's row of the policy."""
        return any_failure(is_large(arguments) and by_chance(arguments[policy_at]))

    @question.symptom
    @mistake(Fault.MISSING)
    def moves_misdrawn(*arguments: Array) -> Aspects | None:
        """It fails only when the next state is random. Draw it with the probabilities in P[a,
        s]."""
        return any_failure(is_large(arguments) and by_chance(arguments[1]))

    @question.symptom
    @mistake(Fault.MISSING)
    def chance_mishandled(*arguments: Array) -> Aspects | None:
        """It fails only on large samples. Check that draws use their probabilities, that every
        episode counts, and that episodes differ: a generator that is seeded again repeats the same
        numbers."""
        return any_failure(is_large(arguments))

    @question.symptom
    def chance_mishandled__with_some_luck(*arguments: Array) -> Aspects | None:
        return wrong_result(is_large(arguments))


add_chance_symptoms(sampling, policy_at=2)
add_chance_symptoms(value, policy_at=3)


@sampling.symptom
@mistake(Fault.SLIP)
def wrong_rewards(R: Array, P: Array, policy: Array, *rest: int) -> Aspects:
    """The states and actions are right, and the rewards are not. Each is R[s, a], for the state and
    the action of its own step."""
    right = expect_rollouts(R, P, policy, *rest)
    right.pop("rewards", None)
    return {"result": Not(Equal(None))} if "sample" in right else right


@value.symptom
@mistake(Fault.EQUATION)
def wrong_return(R: Array, P: Array, gamma: float, policy: Array, *rest: int) -> Aspects:
    """It is wrong even where nothing is left to chance, so the draws are not the cause. Check that
    each episode begins at `start`, and collects `steps` rewards discounted from its own first step.
    Then take the mean over the episodes."""
    return any_failure(np.array_equal(R, RING.R)) or {"result": Between(-np.inf, np.inf)}
