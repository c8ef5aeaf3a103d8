"""The MDP type, the random families and the builders."""

import hashlib
import pickle
import re
import subprocess
import sys
from dataclasses import FrozenInstanceError
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import environments as env
from environments import FAMILIES, MDP, Step, TableWorld, random_mdp, random_world
from solutions.planning import value_iteration

SHAPES = [(1, 1), (1, 3), (4, 1), (3, 3), (2, 5), (30, 4)]


class Countdown:
    """An instructor's own world. From below 0 it never ends."""

    def __init__(self, first):
        self.first = first

    def start(self):
        return self.first

    def is_end(self, state):
        return state == 0

    def discount(self):
        return 1.0

    def successors(self, state):
        return [("tick", 1.0, -1, state - 1)]


def build(source):
    names = {name: getattr(env, name) for name in env.__all__}
    return eval(source, {**names, "np": np, "Countdown": Countdown})


def test_importing_loads_nothing_beyond_numpy():
    script = (
        "import sys, numpy; before = set(sys.modules); import environments.drawing\n"
        "print(*{name.split('.')[0] for name in set(sys.modules) - before}"
        " - sys.stdlib_module_names)"
    )
    root = Path(env.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root).split() == [
        b"environments"
    ]


def test_an_mdp_is_frozen_and_unpacks_to_copies():
    rewards = np.asfortranarray([[1, 2], [3, 4]])
    world = MDP(rewards, [np.eye(2)] * 2)
    R, P = world
    assert all(array.dtype == np.float64 and array.flags.c_contiguous for array in (world.R, R, P))
    R[0, 0] = rewards[0, 0] = 9
    assert world.R[0, 0] == 1
    with pytest.raises(ValueError, match="read-only"):
        world.P[0, 0, 0] = 0
    with pytest.raises(FrozenInstanceError):
        world.R = R


@pytest.mark.parametrize(
    "source",
    [
        "rover()",
        "centre_grid()",
        "corner_grid(3, slip=0.1)",
        "chain()",
        "long_chain(4)",
        "dice(stay=2)",
        "tram(1)",
        "loops([[1, 2]])",
        "deterministic([[1], [2]], [[1], [0]])",
        "random_mdp('dense', 5, 3, seed=17, rewards=(-1, 1))",
        "from_text('.#\\n.T', exits={'T': 5}, step=-1)",
        "from_successors(random_world(4, seed=1))",
        "from_successors(Tram(n=6, p=0.5))",
        "Dice(stay=4)",
        "TableWorld(table={(0,): (('go', 1, 2, 'end'),), 'end': ()}, gamma=0.5)",
        "MDP(R=[[0.1]], P=[[[1.0]]])",
    ],
)
def test_a_world_prints_as_the_call_that_made_it(source):
    assert repr(build(source)) == repr(pickle.loads(pickle.dumps(build(source)))) == source
    assert len({build(source), build(source)}) == 1


@pytest.mark.parametrize(
    "source",
    [
        "MDP(*random_mdp('dense', 40, 2, seed=0))",
        "loops(np.array([[1 / 3, -0.0]]))",
        "loops([range(2)])",
        "corner_grid(np.int64(3), np.float64(0.1))",
        "Grid(*centre_grid(), centre_grid().rows)",
        "from_successors(Countdown(3))",
        "from_gymnasium({0: {0: [(1.0, np.int64(0), 1, True)]}})",
    ],
)
def test_any_other_mdp_rebuilds_bit_for_bit(source):
    world = build(source)
    assert not re.search("np|Countdown", repr(world))
    assert [a.tobytes() for a in build(repr(world))] == [a.tobytes() for a in world]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("MDP([1], [[[1]]])", "R must have a non-empty shape (S, A), but has (1,)"),
        ("MDP([[]], [[[1]]])", "R must have a non-empty shape"),
        ("MDP([[1], [1, 2]], [[[1]]])", "R must be a rectangular array of numbers"),
        ("MDP([[1, 2]], [[[1], [1]]])", "P must have shape (A, S, S) = (2, 1, 1)"),
        ("MDP([[1, np.nan]], [[[1]], [[1]]])", "R must be finite, but R[0, 1] is nan"),
        ("MDP([[0], [0]], [[[1, 0], [2, -1]]])", "not be negative, but P[0, 1, 1] is -1"),
        ("MDP([[0, 0]], [[[1]], [[0.9]]])", "(action 1 in state 0) sums to 0.9"),
        ("deterministic([[0]], [[-1]])", "states from 0 to 0, but successors[0, 0] is -1"),
        ("deterministic([[0]], [[0, 0]])", "must have the shape of rewards"),
        ("long_chain(1)", "n must be a whole number, 2 or more"),
        ("chain(2.5)", "n must be a whole number"),
        ("corner_grid(3, slip=2)", "slip must be from 0 to 1"),
        ("Grid(*rover(), ['.......'])", "4 actions"),
        ("Tram(p=-1)", "p must be from 0 to 1"),
        ("random_mdp('thick', 2, 2, seed=0)", "family must be one of dense, sparse"),
        ("random_mdp('dense', 2, 2, seed=None)", "seed must be a whole number"),
        ("random_mdp('dense', 2, 2, seed=0, rewards=(1, 0))", "a range (low, high)"),
        ("from_text(' ')", "at least one cell"),
        ("from_text('..\\n.')", "row 1 has 2 cells and row 2 has 1"),
        ("from_text('..\\n?G')", "unknown symbol '?' in row 2, column 1"),
        ("from_text('.#', exits={'#': 1})", "an exit must be one symbol other than"),
        ("TableWorld({})", "at least one state"),
        ("TableWorld({0: [('a', 0.5, 0, 0)]})", "action 'a' in state 0 must sum to 1, not 0.5"),
        ("TableWorld({0: [('a', 2, 0, 0), ('a', -1, 0, 0)]})", "must be from 0 to 1, but is 2"),
        ("TableWorld({0: [('a', 1, np.inf, 0)]})", "rewards must be finite"),
        ("TableWorld({0: [('a', 1, 0, 7)]})", "leads to 7, which is not in the table"),
        ("TableWorld({0: [('a', 1)]})", "(action, probability, reward, state)"),
        ("from_successors(Countdown(-1))", "more than 2000 states"),
        ("from_successors(Countdown(3), limit=3)", "more than 3 states"),
        ("from_gymnasium({1: {}})", "a dict of states 0, 1, 2"),
        ("from_gymnasium({0: {0: [(1, 0, 0, False)]}, 1: {}})", "state 1 must be a dict"),
        ("from_gymnasium({0: {0: [(1, 1, 0, False)]}})", "next states from the table"),
        ("from_gymnasium({0: {0: [(0.5, 0, 0, False)]}})", "must sum to 1"),
    ],
)
def test_bad_input_is_explained(source, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        build(source)


def test_loops_and_deterministic():
    assert env.loops([[1, 2], [3, 4]]) == env.deterministic([[1, 2], [3, 4]], [[0, 0], [1, 1]])
    P = env.deterministic([[0, 0]] * 3, [[1, 2], [2, 2], [0, 1]]).P
    assert P.argmax(axis=2).tolist() == [[1, 2, 0], [2, 2, 1]]


@pytest.mark.parametrize(("S", "A"), SHAPES)
@pytest.mark.parametrize("seed", range(5))
def test_families_keep_their_promises(S, A, seed):
    made = {family: random_mdp(family, S, A, seed=seed) for family in FAMILIES}
    successors = {family: (world.P > 0).sum(axis=2) for family, world in made.items()}
    for world in made.values():
        assert world.R.shape == (S, A)
        assert_allclose(world.R, world.R.round(2).clip(-10, 10), rtol=0, atol=1e-12)
    assert (successors["dense"] == S).all()
    assert S == 1 or not np.allclose(made["dense"].P, made["dense"].P.transpose(0, 2, 1))
    assert successors["sparse"].max() <= 2
    assert successors["deterministic"].max() == successors["ties"].max() == 1
    assert made["negative"].R.max() < 0 <= made["dense"].R.min()
    (end,) = np.flatnonzero(made["episodic"].terminal)
    assert made["episodic"].P[:, :, end].min() >= 0.3
    R, P = made["ties"]
    copies = sum((R[s] == R[s, 0]).all() and (P[:, s] == P[0, s]).all() for s in range(S))
    assert A == 1 or copies in (1, 2)


def test_negative_rewards_never_round_to_zero():
    assert random_mdp("negative", 3, 3, seed=0, rewards=(-0.001, 0.001)).R.max() < 0


def test_seeded_worlds_are_the_same_on_every_machine():
    made = [random_mdp(family, 7, 3, seed=17) for family in FAMILIES]
    text = repr([MDP(*world) for world in made]) + repr(random_world(6, seed=17).table)
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "3c032eeec6d3c466"


@pytest.mark.parametrize("states", [2, 3, 12])
@pytest.mark.parametrize("seed", range(5))
def test_random_worlds_are_reachable_and_every_policy_ends(states, seed):
    world = random_world(states, seed=seed)
    order = env.state_order(world)
    assert len(order) == states
    assert [state for state in order if world.is_end(state)] == ["end"]
    assert env.from_successors(world).P[:, :, order.index("end")].min() >= 0.25


def test_random_worlds_are_awkward():
    world = random_world(12, seed=0)
    steps = world.successors(world.start())
    assert len({(step.action, step.state) for step in steps}) < len(steps)
    assert {type(state) for state in world.table} == {str, tuple}
    assert len({frozenset(step.action for step in row) for row in world.table.values()}) > 2
    assert {step.reward > 0 for row in world.table.values() for step in row} == {True, False}


def test_orders_of_the_lectures_worlds():
    assert env.state_order(env.Tram()) == list(range(1, 11))
    assert env.action_order(env.Tram()) == ["walk", "tram"]
    assert env.state_order(env.Dice()) == ["in", "end"]
    assert env.action_order(env.Dice()) == ["quit", "stay"]
    assert env.Tram().successors(6) == [Step("walk", 1, -1, 7)]


def test_repeated_steps_add_up_and_a_missing_action_copies_another():
    table = {"a": [("x", 0.5, 2, "b"), ("x", 0.5, 4, "b")], "b": [("y", 1, -1, "c")], "c": []}
    expected = env.deterministic([[3, 3], [-1, -1], [0, 0]], [[1, 1], [2, 2], [2, 2]])
    assert env.from_successors(TableWorld(table)) == expected


def test_a_dead_end_must_be_declared():
    world = Countdown(1)
    world.successors = lambda state: []
    with pytest.raises(ValueError, match="state 1 is not an end, so it must offer an action"):
        env.from_successors(world)


def test_russell_and_norvigs_grid():
    drawing = """
        . . . G
        . # . X
        . . . .
    """
    # The book charges the step on leaving a cell, so the last step costs 0.04 too.
    grid = env.from_text(drawing, exits={"G": 0.96, "X": -1.04}, step=-0.04, slip=0.2)
    expected = [[0.812, 0.868, 0.918, 0], [0.762, 0, 0.660, 0], [0.705, 0.655, 0.611, 0.388]]
    assert_allclose(value_iteration(*grid, 1)[0].reshape(grid.shape), expected, atol=5e-4)
    assert_array_equal(np.flatnonzero(grid.terminal), [3, 5, 7])


def test_frozen_lake():
    world = env.from_gymnasium(gymnasium.make("FrozenLake-v1").unwrapped.P)
    assert world.R.shape == (16, 4)
    assert_array_equal(np.flatnonzero(world.terminal), [5, 7, 11, 12, 15])
    assert value_iteration(*world, 1)[0][0] == pytest.approx(14 / 17)
    assert value_iteration(*world, 0.99)[0][0] == pytest.approx(0.542026, abs=1e-6)


def test_cliff_walking_ends_at_its_goal():
    world = env.from_gymnasium(gymnasium.make("CliffWalking-v1").unwrapped.P)
    assert_array_equal(np.flatnonzero(world.terminal), [48])
    V, policy, _ = value_iteration(*world, 1, max_sweeps=100)
    assert (V[36], policy[36]) == (-13, 0)
