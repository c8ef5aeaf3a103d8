"""The reference solution against the lectures' figures and against a linear program."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog

import environments as worlds
from environments import centre_grid, chain, corner_grid, dice, long_chain, rover, tram
from solutions import planning
from solutions.planning import (
    policy_evaluation,
    policy_iteration,
    stopping_threshold,
    value_iteration,
)


def moves(letters):
    return ["RL".index(letter) for letter in letters]


def sweep(world, gamma, k):
    return value_iteration(*world, gamma, 0, k)[0]


def optimum(world, gamma):
    return policy_iteration(*world, gamma)[0]


def q_values(world, gamma, V):
    return world.R + gamma * np.einsum("ast,t->sa", world.P, V)


def assert_printed(values, printed, places=4):
    assert_allclose(values, np.array(printed.split(), float), rtol=0, atol=0.51 * 10**-places)


@pytest.mark.parametrize(
    ("world", "gamma", "k", "printed", "places"),
    [
        (rover(), 0.5, 1, "1 0 0 0 0 0 10", 12),
        (rover(), 0.5, 2, "1.5 0.25 0 0 0 2.5 15", 12),
        (rover(), 0.9, 2, "1.9 0.45 0 0 0 4.5 19", 12),
        (chain(), 0.9, 3, "0 0 0.81 1.71 2.71", 12),
        (chain(), 0.9, 7, "1.778 2.507 3.317 4.217 5.217", 3),
    ],
)
def test_early_sweeps(world, gamma, k, printed, places):
    assert_printed(sweep(world, gamma, k), printed, places)


@pytest.mark.parametrize("solve", [value_iteration, policy_iteration])
@pytest.mark.parametrize(
    ("world", "gamma", "printed", "policy"),
    [
        (rover(), 0.5, "2 0.6667 0.2469 0.7407 2.2222 6.6667 20", moves("LLRRRRR")),
        (rover(), 0.9, "31.8166 36.6648 44.8125 54.7708 66.9421 81.8182 100", [0] * 7),
        (chain(), 0.9, "6.561 7.29 8.1 9 10", [0] * 5),
    ],
)
def test_optimal_values_and_policies(solve, world, gamma, printed, policy):
    V, found, _ = solve(*world, gamma)
    assert_printed(V, printed)
    assert_array_equal(found, policy)


@pytest.mark.parametrize(
    ("gamma", "policy", "printed"),
    [
        (0.5, moves("RRRRRRR"), "1.3608 0.0823 0.2469 0.7407 2.2222 6.6667 20"),
        (0.5, moves("RRLRLRL"), "1.3333 0 0 0 0 5 15"),
        (0.5, [[0.5, 0.5]] * 7, "1.6573 0.2867 0.0631 0.0921 0.4892 2.8430 16.5686"),
        (0.9, moves("LLLLLLL"), "10 8.1818 6.6942 5.4771 4.4813 3.6665 21.1817"),
        (0.9, moves("LLLLRRR"), "10 8.1818 6.6942 5.4771 66.9421 81.8182 100"),
    ],
)
@pytest.mark.parametrize("form", [list, np.array, np.float64])
def test_rover_policies(gamma, policy, printed, form):
    assert_printed(policy_evaluation(*rover(), gamma, form(policy)), printed)


def test_rover_residuals_halve():
    residuals = value_iteration(*rover(), 0.5, 1e-12)[2]
    assert residuals[:4] == [10, 5, 2.5, 1.25]
    assert len(residuals) == 45


def test_rover_improvement_from_always_right():
    R, P = world = rover()
    values = [policy_evaluation(R, P, 0.5, policy) for policy in policy_iteration(R, P, 0.5)[2]]
    assert_printed([V.sum() for V in values], "31.3196 32.5432")
    Q = q_values(world, 0.5, values[0])
    assert_printed(Q[5], "6.6667 2.2222")
    near_greedy = np.where(Q.max(axis=1, keepdims=True) - Q <= 1, Q, np.inf).argmin(axis=1)
    assert_printed(policy_evaluation(R, P, 0.5, near_greedy).sum(), "30.2222")
    assert_printed([np.linalg.det(np.eye(7) - g * P[0]) for g in (0.5, 1)], "0.08899 0", 5)


def test_rover_improvement_from_always_left():
    history = policy_iteration(*rover(), 0.9, np.ones(7, int))[2]
    assert (len(history), list(history[0]), list(history[-1])) == (7, [1] * 7, [0] * 7)


def test_rover_greedy_policy_is_first_optimal_at_sweep_11():
    is_optimal = [not value_iteration(*rover(), 0.9, 0, k)[1].any() for k in range(1, 12)]
    assert is_optimal == [False] * 10 + [True]
    Q = q_values(rover(), 0.9, sweep(rover(), 0.9, 2))
    assert_allclose(Q[range(7), moves("LLLLRRR")], Q.max(axis=1))


def test_rover_sweeps_from_two_starts_draw_together():
    V, distances = np.array([50, -20, 80, 0, 100, -50, 30]), []
    for k in range(1, 5):
        V = q_values(rover(), 0.9, V).max(axis=1)
        distances.append(np.abs(V - sweep(rover(), 0.9, k)).max())
    assert_allclose(distances, [45, 40.5, 36.45, 32.805])


@pytest.mark.parametrize(
    ("gamma", "printed"), [(0.9, "67 0.00955 0.08595"), (0.99, "689 0.00993 0.98322")]
)
def test_rover_residual_is_not_the_error(gamma, printed):
    V, _, residuals = value_iteration(*rover(), gamma, 0.01)
    error = np.abs(V - optimum(rover(), gamma)).max()
    assert_printed([len(residuals), residuals[-1], error], printed, 5)


def test_centre_grid():
    V, _, residuals = value_iteration(*centre_grid(), 0.5)
    Q = q_values(centre_grid(), 0.5, V)
    assert (list(V), len(residuals)) == ([4, 10, 4, 10, 0, 10, 4, 10, 4], 3)
    assert list(Q[0]) == [1, 4, 4, 1]
    assert sum(list(row).count(max(row)) > 1 for row in Q) == 5


def test_corner_grid():
    V, _, residuals = value_iteration(*corner_grid(4), 0.9)
    distances = [6 - row - column for row in range(4) for column in range(4)]
    assert_allclose(V, [0.9 ** (distance - 1) if distance else 0 for distance in distances])
    assert len(residuals) == 7


@pytest.mark.parametrize(("epsilon", "sweeps"), [(1e-2, 17), (1e-3, 21), (1e-6, 31)])
def test_slippery_grid(epsilon, sweeps):
    world = corner_grid(5, slip=0.2)
    residuals = value_iteration(*world, 0.9, stopping_threshold(epsilon, 0.9))[2]
    assert len(residuals) == sweeps
    assert_printed(residuals[:5], "0.8 0.648 0.5184 0.419904 0.33928243", 8)
    assert_printed(optimum(world, 0.9)[0], "0.403746", 6)


@pytest.mark.parametrize("n", [3, 5, 8, 200, 400])
@pytest.mark.parametrize(
    ("gamma", "epsilon", "sweeps"), [(0.99, 1e-3, 1146), (0.99, 1e-6, 1833), (0.9, 1e-3, 88)]
)
def test_long_chain_meets_the_sweep_bound(n, gamma, epsilon, sweeps):
    residuals = value_iteration(*long_chain(n), gamma, stopping_threshold(epsilon, gamma))[2]
    assert len(residuals) == sweeps == math.ceil(math.log(epsilon * (1 - gamma), gamma))


def test_long_chain_error():
    error = np.abs(sweep(long_chain(8), 0.99, 1146) - optimum(long_chain(8), 0.99)).max()
    assert_printed(error, "5.0e-4", 5)


@pytest.mark.parametrize(("within", "k"), [(0.1, 44), (0.01, 66), (0.001, 88)])
def test_chain_first_state_nears_its_value(within, k):
    assert 6.561 - sweep(chain(), 0.9, k)[0] < within < 6.561 - sweep(chain(), 0.9, k - 1)[0]


@pytest.mark.parametrize(
    ("world", "printed", "policy"),
    [
        (dice(), "12 0", [1, 0]),
        (dice(stay=2), "10 0", [0, 0]),
        (tram(), "-7.3333 -6.3333 -5.3333 -4.3333 -3.3333 -4 -3 -2 -1 0", np.arange(1, 11) == 5),
    ],
)
def test_episodic_worlds(world, printed, policy):
    V, found, _ = value_iteration(*world, 1)
    assert_printed(V, printed)
    assert_array_equal(found, policy)


def test_return_of_four_rewards():
    world = worlds.deterministic([[4], [4], [4], [10], [0]], [[1], [2], [3], [4], [4]])
    assert_printed([value_iteration(*world, gamma)[0][0] for gamma in (1, 0.9)], "22 18.13", 2)


def test_threshold_at_round_numbers():
    assert [stopping_threshold(3, gamma) for gamma in (0, 0.25, 0.5)] == [math.inf, 9, 3]


@pytest.mark.parametrize(
    "arguments", [(0, 0.5), (-1, 0), (1, 1), (1, -0.1), (math.nan, 0.5), (1, math.nan)]
)
def test_threshold_refuses(arguments):
    with pytest.raises(ValueError, match="need epsilon > 0 and 0 <= gamma < 1"):
        stopping_threshold(*arguments)


@pytest.mark.parametrize("size", range(2, 9))
@pytest.mark.parametrize("gamma", [0.5, 0.9, 0.99, 0.999])
def test_policy_iteration_ends_on_symmetric_grids(size, gamma, monkeypatch):
    evaluated = []

    def evaluate_once(R, P, gamma, policy):
        assert list(policy) not in evaluated, "policy iteration is going round in a circle"
        evaluated.append(list(policy))
        return policy_evaluation(R, P, gamma, policy)

    monkeypatch.setattr(planning, "policy_evaluation", evaluate_once)
    for slip in np.linspace(0, 0.3, 7):
        evaluated.clear()
        world = corner_grid(size, slip)
        V, _, history = policy_iteration(*world, gamma)
        assert_array_equal(history, evaluated)
        assert_allclose(V, value_iteration(*world, gamma, 1e-13)[0], rtol=0, atol=1e-9)


def test_arguments_are_neither_changed_nor_returned():
    world, start = rover(), np.zeros(7, int)
    start.flags.writeable = False  # As the world's own arrays are, so a write would raise.
    value_iteration(world.R, world.P, 0.9)
    policy_evaluation(world.R, world.P, 0.9, start)
    _, policy, history = policy_iteration(world.R, world.P, 0.9, start)
    assert not any(np.shares_memory(start, found) for found in [policy, *history])


def linear_program(R, P, gamma):
    """V* is the least V that is at least R[:, a] + gamma * P[a] @ V for every action a."""
    rows = np.vstack(gamma * P - np.eye(len(R)))
    result = linprog(np.ones(len(R)), A_ub=rows, b_ub=-R.T.ravel(), bounds=(None, None))
    assert result.success
    return result.x


@pytest.mark.parametrize("family", worlds.FAMILIES)
@pytest.mark.parametrize("gamma", [0, 0.3, 0.9, 0.99, 0.999])
def test_agrees_with_a_linear_program(family, gamma):
    @settings(max_examples=4 if gamma > 0.99 else 12, derandomize=True, deadline=None)
    @given(st.integers(1, 30), st.integers(1, 5), st.integers(0, 10**6))
    def agrees(states, actions, seed):
        R, P = worlds.random_mdp(family, states, actions, seed=seed, rewards=(-100, 100))
        best = pytest.approx(linear_program(R, P, gamma), rel=0, abs=2e-6)
        V, policy, _ = policy_iteration(R, P, gamma)
        assert best == V
        assert best == policy_evaluation(R, P, gamma, np.eye(actions)[policy])
        V, policy, _ = value_iteration(R, P, gamma, stopping_threshold(1e-6, gamma))
        assert best == V
        assert best == policy_evaluation(R, P, gamma, policy)

    agrees()


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.integers(2, 30), st.integers(1, 5), st.integers(0, 10**6))
def test_agrees_with_a_linear_program_without_discount(states, actions, seed):
    world = worlds.random_mdp("episodic", states, actions, seed=seed, rewards=(-100, 100))
    live = ~world.terminal
    best = linear_program(world.R[live], world.P[:, live][:, :, live], 1)
    assert_allclose(value_iteration(*world, 1)[0][live], best, rtol=0, atol=1e-6)
