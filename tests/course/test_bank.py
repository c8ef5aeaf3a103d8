"""The bank's reference solutions, against the lectures' figures and against other methods."""

import math
from itertools import islice, pairwise, product
from random import Random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import connected_components

import environments as worlds
from environments import Dice, Tram, chain, corner_grid, long_chain, loops, random_mdp, rover
from solutions import planning
from solutions.checks import beliefs, histories
from solutions.questions import monte_carlo, robust_policy_iteration
from solutions.questions.markov_chains import FLIP, WEATHER

RIGHT = np.zeros(7, dtype=int)
SEEDS = range(8)


def optimum(world, gamma):
    return planning.policy_iteration(*world, gamma)[0]


def assert_printed(values, printed):
    assert_allclose(values, np.array(printed.split(), float), rtol=0, atol=5.1e-5)


def mixed_world(seed, states=5):
    return random_mdp("sparse", states, 3, seed=seed, rewards=(-10, 10))


def test_a_flipping_chain_alternates_though_its_time_average_settles():
    path = [planning.distribution_after(FLIP, np.array([1, 0]), t) for t in range(101)]
    assert_array_equal(path, [[1, 0], [0, 1]] * 50 + [[1, 0]])
    assert_allclose(np.mean(path, axis=0), planning.stationary_distribution(FLIP), atol=0.005)
    assert not planning.forgets_start(FLIP)


def test_the_second_eigenvalue_sets_the_rate():
    first = [planning.distribution_after(WEATHER, np.array([1, 0]), t)[0] for t in range(30)]
    assert_allclose(first, 2 / 3 + 0.7 ** np.arange(30) / 3)
    assert_allclose(sorted(np.linalg.eigvals(WEATHER)), [0.7, 1])
    assert_allclose(planning.stationary_distribution(WEATHER), [2 / 3, 1 / 3])
    assert planning.forgets_start(WEATHER)


def closed_periods(T):
    """The period of each closed class."""
    count, labels = connected_components(T, connection="strong")
    for inside in (labels == label for label in range(count)):
        if not T[inside][:, ~inside].any():
            powers = {k: np.linalg.matrix_power(T, k) for k in range(1, len(T) + 1)}
            yield math.gcd(*(k for k in powers if powers[k].diagonal()[inside].any()))


def test_forgetting_takes_one_closed_class_that_is_aperiodic():
    rows = [np.array(row) / sum(row) for row in product([0, 1], repeat=3) if any(row)]
    for T in map(np.array, product(rows, repeat=3)):
        periods = list(closed_periods(T))
        assert planning.forgets_start(T) == (periods == [1])
        if len(periods) == 1:
            mu = planning.stationary_distribution(T)
            assert_allclose([*mu @ T, mu.sum()], [*mu, 1], atol=1e-12)


def test_the_slowest_pattern_still_forgets():
    wielandt = np.roll(np.eye(12), 1, axis=1)
    wielandt[-1, :2] = 0.5
    assert planning.forgets_start(wielandt)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_solve_iteration_and_sampling_agree(seed):
    R, P = mixed_world(seed)
    policy = np.random.default_rng(seed).dirichlet(np.ones(3), 5)
    process = planning.induced_process(R, P, policy)
    V = planning.solve_process(*process, 0.3)
    assert_allclose(V, planning.policy_evaluation(R, P, 0.3, policy))
    assert_allclose(V, planning.iterate_process(*process, 0.3, 1e-12)[0])
    chances = monte_carlo.possible_returns(R, P, 0.3, policy, 0, 3)
    three_steps = V - np.linalg.matrix_power(0.3 * process[1], 3) @ V
    assert sum(each * chance for each, chance in chances.items()) == pytest.approx(three_steps[0])
    arguments = R, P, 0.3, policy, 0, 3, 300, seed
    assert monte_carlo.expect_value(*arguments).accepts(planning.sampled_value(*arguments))


def test_sampling_error_shrinks_with_the_square_root():
    def error(episodes):
        arguments = *loops([[-1, 1]]), 1, np.array([[0.5, 0.5]]), 0, 1, episodes
        return np.std([planning.sampled_value(*arguments, seed) for seed in range(100)])

    assert_allclose([error(4), error(64)], [1 / 2, 1 / 8], rtol=0.3)


def test_the_handouts_hand_checks():
    rewards = np.array([4, 4, 4, 10])
    assert_printed([planning.discounted_return(rewards, gamma) for gamma in (1, 0.9)], "22 18.13")
    assert_printed(planning.sampled_value(*chain(), 0.9, np.ones((5, 1)), 3, 3, 1, 0), "1.71")
    V, sweeps = planning.iterate_process(chain().R[:, 0], chain().P[0], 0.9, 0.85)
    assert_printed([*V, sweeps], "0 0 0.81 1.71 2.71 3")
    V, _ = planning.in_place_value_iteration(*rover(), 0.5, 0, 1)
    assert_printed(V[:3], "1 0.25 0.0625")
    V, policy = planning.truncated_policy_iteration(*rover(), 0.5, RIGHT, 2, 1)
    assert_printed([*V, *policy[:2]], "1.25 0 0 0 0 2.5 15 1 1")
    certified = planning.certified_states(np.array([[5, 2], [1, 2.5]]), 1)
    bounds = planning.error_bound(0.03, 0.85), planning.greedy_loss_bound(0.3, 0.7)
    assert_printed([*bounds, *certified], "0.17 1.4 1 0")
    assert_printed(planning.backward_induction(*rover(), 0.5, 2)[1][1, [0, 1, 5, 6]], "1 1 0 0")
    V, _, residuals = planning.value_iteration(*rover(), 0.8, 0.01)
    error = np.abs(V - optimum(rover(), 0.8)).max()
    assert_printed([len(residuals), residuals[-1], error], "32 0.009904 0.039614")
    assert "less than 5 times" in beliefs.misleading_residual((*rover(), 0.8, 32))


def test_rover_improvement():
    V = planning.policy_evaluation(*rover(), 0.5, RIGHT)
    assert_printed(planning.q_values(*rover(), 0.5, V)[5], "6.6667 2.2222")
    assert_printed(planning.advantages(*rover(), 0.5, V)[5], "0 -4.4444")
    assert list(planning.greedy_improvement(*rover(), 0.5, RIGHT)) == [1, 1, 0, 0, 0, 0, 0]
    assert planning.count_policies(7, 2) == len(list(product(range(2), repeat=7))) == 128


@pytest.mark.parametrize("seed", SEEDS)
def test_greedy_improvement_never_lowers_a_value(seed):
    R, P = mixed_world(seed, states=3)
    for old in map(np.array, product(range(3), repeat=3)):
        V = planning.policy_evaluation(R, P, 0.9, old)
        new = planning.greedy_improvement(R, P, 0.9, old)
        assert (planning.policy_evaluation(R, P, 0.9, new) >= V - 1e-9).all()
        assert_allclose(planning.advantages(R, P, 0.9, V)[range(3), old], 0, atol=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_backward_induction_beats_every_plan(seed):
    R, P = random_mdp("dense", 2, 2, seed=seed, rewards=(-10, 10))

    def worth(plan):
        V = np.zeros(2)
        for policy in map(list, plan):
            V = R[[0, 1], policy] + P[policy, [0, 1]] @ V
        return V

    V, policies = planning.backward_induction(R, P, 1, 3)
    plans = product(product(range(2), repeat=2), repeat=3)
    assert_allclose(V[3], np.max([worth(plan) for plan in plans], axis=0))
    assert_allclose(V[3], worth(policies))


def test_the_rovers_best_action_changes_with_the_steps_left():
    _, policies = planning.backward_induction(*rover(), 0.9, 60)
    assert policies[1, 1] == 1
    assert policies[10].any()
    assert not policies[11:].any()


@pytest.mark.parametrize(
    ("gamma", "epsilon", "sweeps"), [(0.9, 1e-3, 88), (0.99, 1e-3, 1146), (0.99, 1e-6, 1833)]
)
def test_the_long_chain_takes_as_many_sweeps_as_the_bound(gamma, epsilon, sweeps):
    tol = planning.stopping_threshold(epsilon, gamma)
    assert planning.sweep_bound(1, gamma, epsilon) == sweeps
    assert planning.fast_value_iteration(*long_chain(200), gamma, tol)[1] == sweeps


@pytest.mark.parametrize(("gamma", "times"), [(0.9, 9), (0.99, 99)])
def test_the_rover_meets_the_error_bound(gamma, times):
    V, _, residuals = planning.value_iteration(*rover(), gamma, 0.01)
    error = np.abs(V - optimum(rover(), gamma)).max()
    assert_allclose([planning.error_bound(residuals[-1], gamma), times * residuals[-1]], error)


@pytest.mark.parametrize("seed", SEEDS)
def test_guarantees_hold_from_any_start(seed):
    R, P = world = mixed_world(seed)
    best = optimum(world, 0.8)
    optimal = planning.q_values(R, P, 0.8, best).argmax(axis=1)
    V = np.random.default_rng(seed).uniform(-100, 100, 5)
    for _ in range(60):
        V, before = planning.q_values(R, P, 0.8, V).max(axis=1), V
        error, Q = np.abs(V - best).max(), planning.q_values(R, P, 0.8, V)
        loss = (best - planning.policy_evaluation(R, P, 0.8, Q.argmax(axis=1))).max()
        certified = planning.certified_states(Q, error)
        assert error <= 0.8 * np.abs(before - best).max() + 1e-9
        assert error <= planning.error_bound(np.abs(V - before).max(), 0.8) + 1e-9
        assert loss <= planning.greedy_loss_bound(error, 0.8) + 1e-9
        assert_array_equal(Q.argmax(axis=1)[certified], optimal[certified])
    assert certified.all()


def test_the_loss_bound_is_tight():
    # With values off by 1, a hair more makes staying for nothing look better than moving on.
    world = worlds.deterministic([[0, 1.8], [1.8, 1.8]], [[0, 1], [1, 1]])
    V = optimum(world, 0.9) + np.array([1.000001, -1])
    greedy = planning.q_values(*world, 0.9, V).argmax(axis=1)
    loss = optimum(world, 0.9) - planning.policy_evaluation(*world, 0.9, greedy)
    assert loss.max() == pytest.approx(planning.greedy_loss_bound(1, 0.9))


def test_the_rovers_two_starts_are_100_apart_and_close_in_by_gamma():
    pairs = [np.array([[0] * 7, [50, -20, 80, 0, 100, -50, 30]])]
    for _ in range(4):
        pairs.append([planning.q_values(*rover(), 0.9, V).max(axis=1) for V in pairs[-1]])
    assert_allclose([np.abs(U - V).max() for U, V in pairs], [100, 45, 40.5, 36.45, 32.805])


def test_the_slippery_grids_residual_ratio_does_not_tend_to_gamma():
    residuals = planning.value_iteration(*corner_grid(5, slip=0.2), 0.9, 1e-12)[2]
    assert max(later / earlier for earlier, later in pairwise(residuals[-10:])) < 0.6


@pytest.mark.parametrize("seed", SEEDS)
def test_every_variant_reaches_the_same_optimum(seed):
    R, P = world = mixed_world(seed, states=8)
    best, start = optimum(world, 0.7), np.zeros(8, dtype=int)
    assert_allclose(planning.in_place_value_iteration(R, P, 0.7, 1e-11, 1000)[0], best)
    assert_allclose(planning.truncated_policy_iteration(R, P, 0.7, start, 3, 40)[0], best)
    assert_allclose(planning.robust_policy_iteration(R, P, 0.7)[0], best)
    assert_allclose(planning.fast_value_iteration(R, P, 0.7, 1e-11)[0], best)


def by_sweeps(M, r):
    V = np.zeros(len(r))
    while np.abs(r - M @ V).max() > 1e-8:
        V = V + r - M @ V
    return V


def textbook_cycles(R, P, gamma, solve, expectation):
    states, policy, seen = np.arange(len(R)), [0] * len(R), []
    while policy not in seen:
        seen.append(policy)
        V = solve(np.eye(len(R)) - gamma * P[policy, states], R[states, policy])
        policy = (R.T + gamma * expectation(P, V)).argmax(axis=0).tolist()
    return policy != seen[-1]


EXPECTATIONS = [
    np.matmul,
    lambda P, V: np.einsum("ast,t->as", P, V),
    lambda P, V: np.cumsum(P * V, axis=2)[..., -1],  # In a Python loop's order.
]


@pytest.mark.parametrize("expectation", EXPECTATIONS)
@pytest.mark.parametrize("solve", [np.linalg.solve, lambda M, r: np.linalg.inv(M) @ r, by_sweeps])
def test_the_textbooks_policy_iteration_cycles_on_blurred_ties(solve, expectation):
    cases = robust_policy_iteration.blurred_ties(Random(0))
    calls = ((*case.bundles[0], case.named["gamma"]) for case in cases)
    assert any(textbook_cycles(*call, solve, expectation) for call in calls)


def test_the_textbooks_policy_iteration_cycles_on_some_of_the_lectures_grids():
    # How many, and which, depends on the machine.
    grids = (corner_grid(size, slip) for size in range(2, 9) for slip in np.linspace(0, 0.3, 16))
    assert any(textbook_cycles(*grid, 0.9, np.linalg.solve, np.matmul) for grid in grids)


def test_graded_grids_keep_the_contracts_promises():
    for case in islice(robust_policy_iteration.symmetric_grids(Random(1)), 10):
        (grid,), gamma = case.bundles, case.named["gamma"]
        result = planning.robust_policy_iteration(*grid, gamma)
        behind = -planning.advantages(*grid, gamma, result[0])
        assert ((behind < 1e-12) | (behind >= 1e-3)).all()
        assert np.abs(result[0]).max() <= 100
        assert histories.makes_progress(result, *grid, gamma) is None


def test_dice_and_tram():
    assert planning.evaluate_world(Dice(), {"in": "quit"}) == {"in": 10, "end": 0}
    assert planning.solve_world(Dice()) == (pytest.approx({"in": 12, "end": 0}), {"in": "stay"})
    assert planning.solve_world(Dice(stay=2)) == ({"in": 10, "end": 0}, {"in": "quit"})
    V, policy = planning.solve_world(Tram())
    assert_printed(list(V.values()), "-7.3333 -6.3333 -5.3333 -4.3333 -3.3333 -4 -3 -2 -1 0")
    assert [place for place in policy if policy[place] == "tram"] == [5]


def test_a_loop_that_pays_diverges_without_a_discount():
    V, _, residuals = planning.value_iteration(*loops([[1]]), 1, max_sweeps=1000)
    assert (list(V), residuals) == ([1000], [1] * 1000)


def test_a_free_loop_for_a_missing_action_gives_wrong_values():
    R, P = worlds.tram()
    R[5:, 1], P[1, 5:] = 0, np.eye(10)[5:]
    assert planning.value_iteration(R, P, 1)[0][5] == 0
    assert planning.solve_world(Tram())[0][6] == -4


@pytest.mark.parametrize("seed", SEEDS)
def test_successors_agree_with_a_solve_once_the_ends_are_out(seed):
    world = worlds.random_world(6, seed=seed)
    V, policy = planning.solve_world(world)
    mdp = worlds.from_successors(world)
    best, actions, _ = planning.value_iteration(*mdp, 1, 1e-12)
    R_pi, P_pi = planning.induced_process(*mdp, actions)
    live = ~mdp.terminal
    assert np.linalg.matrix_rank(np.eye(6) - P_pi) == 5
    assert_allclose(planning.solve_process(R_pi[live], P_pi[live][:, live], 1), best[live])
    assert_allclose(list(V.values()), best)
    assert planning.evaluate_world(world, policy) == pytest.approx(V)


def test_q_learning_matches_the_handout_and_finds_the_optimum_of_a_deterministic_world():
    learner = planning.QLearner(2, 2, 0.5, 0.25)
    learner.learn([(1, 1, 8, 0, False), (0, 0, 3, 1, False)])
    assert_array_equal(learner.Q, [[1, 0], [0, 2]])
    R, P = worlds.deterministic([[2, 0], [1, 8]], [[0, 1], [1, 1]])
    learner.learn([(s, a, R[s, a], P[a, s].argmax(), False) for s, a in np.ndindex(2, 2)] * 200)
    V, policy, _ = planning.value_iteration(R, P, 0.5)
    assert_allclose(learner.Q.max(axis=1), V)
    assert_array_equal(learner.policy(), policy)
