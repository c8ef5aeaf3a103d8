from itertools import cycle

import numpy as np

from autograder.authoring import (
    Aspects,
    Between,
    Case,
    Cases,
    Close,
    Equal,
    Fault,
    Fragile,
    Question,
    Rng,
    mistake,
)
from solutions.planning import distribution_after, forgets_start, stationary_distribution
from solutions.questions._bank import (
    add_random_rows,
    add_side_effect_rows,
    wrong_result,
)
from solutions.questions._common import (
    VARIED,
    any_failure,
    near,
    random_probabilities,
)

Array = np.ndarray
FIRST = np.array([1.0, 0.0])
WEATHER = np.array([[0.9, 0.1], [0.2, 0.8]])
FLIP = np.array([[0.0, 1.0], [1.0, 0.0]])
SLOW = np.array([[0.999, 0.001], [0.002, 0.998]])
BOUNCE = np.array([[0, 1, 0], [0.25, 0, 0.75], [0, 1, 0]])
TRAP = np.array([[0.5, 0.5], [0, 1]])

# Kinds of chain, for `grouped`. Entry g lists the groups that the states of group g move to.
MIXING = [[0, 1], [0, 1]]
NO_LOOPS = [[1], [0, 2], [0]]
LEAKY = [[0, 1], [1]]
LEAKY_CYCLE = [[1], [0, 2], [2]]
TWO_CYCLE = [[1], [0]]
THREE_CYCLE = [[1], [2], [0]]
INTO_CYCLE = [[0, 1], [2], [1]]
FORK = [[0, 1, 2], [1], [2]]
APART = [[0], [1]]
SETTLING = [MIXING, NO_LOOPS, LEAKY, LEAKY_CYCLE]


def grouped(rng: Rng, moves: list[list[int]]) -> Array:
    """A random chain of this kind, with one to three states in each group, shuffled."""
    groups = [group for group in range(len(moves)) for _ in range(rng.randrange(1, 4))]
    rng.shuffle(groups)
    T = np.zeros((len(groups), len(groups)))
    for s, group in enumerate(groups):
        reached = np.isin(groups, moves[group])
        T[s, reached] = random_probabilities(rng, 1, int(reached.sum()))[0]
    return T


def expect_after(T: Array, start: Array, steps: int) -> Close:
    return near(distribution_after(T, start, steps))


after = Question("distribution_after", expect_after, returns="the distribution")


def walk(rng: Rng, moves: list[list[int]] = MIXING, steps: int = 3) -> Case:
    T = grouped(rng, moves)
    return Case(T=T, start=random_probabilities(rng, 1, len(T))[0], steps=steps)


@after.row()
def few_steps(rng: Rng) -> Cases:
    """The distribution after a few steps."""
    yield Case(T=WEATHER, start=FIRST, steps=1)
    yield Case(T=WEATHER, start=FIRST, steps=2)
    yield Case(T=BOUNCE, start=np.array([0.25, 0.75, 0]), steps=3)
    yield walk(rng)


@after.row(weight=0.5)
def no_steps_or_many(rng: Rng) -> Cases:
    """The distribution after no steps, and after very many."""
    yield Case(T=WEATHER, start=FIRST, steps=0)
    yield Case(T=FLIP, start=FIRST, steps=101)
    yield Case(T=SLOW, start=FIRST, steps=500)
    yield Case(T=SLOW, start=FIRST, steps=2500)
    # No one step moves it visibly, so a test for "it has settled" stops too soon.
    yield Case(T=np.array([[0.9999999, 1e-7], [0, 1]]), start=np.array([0.5, 0.5]), steps=500)


@after.row(hidden=True, weight=1.5)
def hidden_steps(rng: Rng) -> Cases:
    """The distribution after some steps, on other chains."""
    yield walk(rng, MIXING, 2)
    yield walk(rng, LEAKY_CYCLE, rng.randrange(3, 7))
    yield walk(rng, THREE_CYCLE, rng.randrange(20, 40))


def random_walks(rng: Rng) -> Cases:
    for number, moves in zip(range(VARIED), cycle([*SETTLING, TWO_CYCLE, FORK, APART])):
        yield walk(rng, moves, 1 + number % 5)


add_random_rows(after, random_walks)
add_side_effect_rows(after, walk)


@after.symptom
@mistake(Fault.EDGE)
def zero_steps(T: Array, start: Array, steps: int) -> Aspects | None:
    """It fails only when steps is 0. The chain is then still where it started."""
    return any_failure(steps == 0)


@after.symptom
@mistake(Fault.EDGE)
def stops_too_soon(T: Array, start: Array, steps: int) -> Aspects | None:
    """It is wrong only after very many steps of a slow chain. Take every step: small changes
    add up."""
    return wrong_result(steps >= 500)


@after.symptom
@mistake(Fault.EQUATION)
def wrong_step(T: Array, start: Array, steps: int) -> Aspects | None:
    """It is right after 0 steps and wrong after more, so check one step. The new probability of t
    adds up, over every s, the old probability of s times T[s, t]."""
    return wrong_result(steps > 0)


def expect_stationary(T: Array) -> Close:
    # Rounded, so that feedback shows a 0 as 0.
    return near(stationary_distribution(T).round(12))


stationary = Question(
    "stationary_distribution",
    expect_stationary,
    returns="the distribution",
    helpers=["distribution_after"],
)


@stationary.row()
def stationary_when_mixing(rng: Rng) -> Cases:
    """The stationary distribution of a chain that settles."""
    yield Case(T=WEATHER)
    yield Case(T=np.array([[0.5, 0.5, 0], [0, 0.75, 0.25], [1, 0, 0]]))
    yield Case(T=grouped(rng, NO_LOOPS))


@stationary.row(weight=0.5)
def stationary_when_cycling(rng: Rng) -> Cases:
    """The stationary distribution of a chain that cycles."""
    yield Case(T=FLIP)
    yield Case(T=BOUNCE)
    yield Case(T=np.array([[0, 0.25, 0.75, 0], [0, 0, 0, 1], [0, 0, 0, 1], [1, 0, 0, 0]]))


@stationary.row(weight=0.5)
def stationary_edge_cases(rng: Rng) -> Cases:
    """The stationary distribution with one state, states never revisited, and rare moves."""
    yield Case(T=np.array([[1.0]]))
    yield Case(T=TRAP)
    yield Case(T=TRAP[::-1, ::-1].copy())
    yield Case(T=SLOW, patience=4)


@stationary.row(hidden=True, weight=1.5)
def hidden_stationary(rng: Rng) -> Cases:
    """The stationary distribution, of other chains that settle."""
    for moves in MIXING, NO_LOOPS, LEAKY:
        yield Case(T=grouped(rng, moves))


@stationary.row(hidden=True, weight=0.5)
def hidden_stationary_when_cycling(rng: Rng) -> Cases:
    """The stationary distribution, of other chains that cycle."""
    for moves in TWO_CYCLE, THREE_CYCLE, INTO_CYCLE:
        yield Case(T=grouped(rng, moves))


def random_chains(rng: Rng) -> Cases:
    """None cycles, since stepping forward would never end there and would lose these tests too."""
    for moves in SETTLING * (VARIED // len(SETTLING)):
        yield Case(T=grouped(rng, moves))


add_random_rows(stationary, random_chains)
add_side_effect_rows(stationary, lambda rng: Case(T=grouped(rng, MIXING)))


@stationary.symptom
@mistake(Fault.EDGE)
def fails_on_cycles(T: Array) -> Aspects | None:
    """It is wrong only on chains that cycle. There, stepping forward never settles, and more than
    one eigenvalue has size 1."""
    return wrong_result(not forgets_start(T))


@stationary.symptom
@mistake(Fault.SLIP)
def imprecise(T: Array) -> Aspects:
    """The result is near the answer, but not within 1e-6. Stepping stops too soon, or something
    rounds it. In a slow chain, the error is many times the last change."""
    return {"result": Close(stationary_distribution(T), 0.01 if T[T > 0].min() > 0.01 else 0.5)}


@stationary.symptom
@mistake(Fault.EQUATION)
def not_stationary(T: Array) -> Aspects:
    """The result doesn't satisfy both of mu @ T == mu and mu.sum() == 1. If you use eigenvectors,
    take the column of np.linalg.eig(T.T) whose eigenvalue is nearest to 1."""
    return {"result": Between(np.full(len(T), -np.inf), np.inf)}


def expect_forgets(T: Array) -> Equal:
    forgets = forgets_start(T)
    if forgets and np.ptp(np.linalg.matrix_power(T, 1000), axis=0).max() > 1e-10:
        raise Fragile("the chain forgets too slowly")
    return Equal(forgets)


# Every test has chains of both kinds, so that a constant answer earns nothing.
forgets = Question(
    "forgets_start",
    expect_forgets,
    returns="the answer",
    helpers=["distribution_after", "stationary_distribution"],
)


@forgets.row()
def cycles(rng: Rng) -> Cases:
    """Whether it forgets, for chains with and without cycles."""
    yield Case(T=WEATHER)
    yield Case(T=FLIP)
    yield Case(T=np.array([[0, 1, 0], [0.5, 0, 0.5], [1, 0, 0]]))
    yield Case(T=np.roll(np.eye(3), 1, axis=1))
    yield Case(T=np.array([[0.5, 0.5, 0], [0, 0, 1], [0, 1, 0]]))
    yield Case(T=np.array([[1 / 64, 63 / 64], [63 / 64, 1 / 64]]))


@forgets.row()
def closed_classes(rng: Rng) -> Cases:
    """Whether it forgets, for chains with one closed class or two."""
    yield Case(T=np.array([[1.0]]))
    yield Case(T=np.eye(2))
    yield Case(T=TRAP)
    yield Case(T=np.array([[0, 1, 0], [0.5, 0, 0.5], [0, 0, 1]]))
    yield Case(T=np.array([[1, 0, 0], [0.5, 0, 0.5], [0, 0, 1]]))
    yield Case(T=np.array([[0.5, 0, 0.5], [0, 1, 0], [0.5, 0, 0.5]]))
    for moves in APART, LEAKY, FORK, LEAKY_CYCLE:
        yield Case(T=grouped(rng, moves), patience=3)


def shuffled(rng: Rng, kinds: list[list[list[int]]]) -> Cases:
    for moves in rng.sample(3 * kinds, 3 * len(kinds)):
        yield Case(T=grouped(rng, moves), patience=3)


@forgets.row(hidden=True)
def hidden_cycles(rng: Rng) -> Cases:
    """Whether it forgets, for other chains with and without cycles."""
    return shuffled(rng, [MIXING, NO_LOOPS, TWO_CYCLE, THREE_CYCLE, INTO_CYCLE])


@forgets.row(hidden=True)
def hidden_closed_classes(rng: Rng) -> Cases:
    """Whether it forgets, for other chains with one closed class or two."""
    return shuffled(rng, [LEAKY, LEAKY_CYCLE, FORK, APART])


def every_kind(rng: Rng) -> Cases:
    return shuffled(rng, [*SETTLING, TWO_CYCLE, INTO_CYCLE, FORK, APART])


add_random_rows(forgets, every_kind, weight=0.75)


@forgets.symptom
@mistake(Fault.SLIP)
def too_strict(T: Array) -> Aspects | None:
    """It says no for some chains that do forget. Such a chain may have zeros in T, and states that
    it never returns to. If you compare numbers, allow for rounding."""
    return {"result": Equal(False)} if forgets_start(T) else None


@forgets.symptom
@mistake(Fault.SLIP)
def too_lenient(T: Array) -> Aspects | None:
    """It says yes for some chains that don't forget. From every start, the distribution must both
    settle and reach the same limit. If you use eigenvalues, allow for rounding."""
    return None if forgets_start(T) else {"result": Equal(True)}
