"""The bank's checking functions: what they accept, what they refuse, and which of them ship."""

import numpy as np
import pytest
from scipy.stats import binom

from autograder.authoring import Between, Satisfies
from autograder.authoring.freeze import freeze
from autograder.authoring.public_suite import public_part
from environments import loops, rover
from solutions import planning
from solutions.checks import beliefs, histories, limits, sampling
from solutions.questions import monte_carlo
from solutions.questions.markov_chains import FLIP


@pytest.mark.parametrize(
    ("history", "complaint"),
    [
        ([[0], [1], [0], [1], [0]], "repeats itself"),
        ([[1]], "begin with action 0"),
        *((each, "list of policies") for each in ([], [0], [[0], [2]], [[0], [0, 1]], None, "x")),
    ],
)
def test_bad_histories_are_refused(history, complaint):
    assert complaint in histories.makes_progress([None, None, history], *loops([[1, 1]]), 0.5)


def test_a_right_sampler_fails_less_than_once_in_a_billion(course):
    tasks = freeze(course.with_only("monte_carlo")).tasks
    cases = [case for task in tasks for row in task.rows for case in row.cases]
    matchers = [matcher for case in cases for matcher in case.expected.values()]
    statistical = sum(isinstance(matcher, Between | Satisfies) for matcher in matchers)
    assert 0 < statistical * sampling.RISK < 1e-9


@pytest.mark.parametrize("draws", [30, 1000, 6000])
@pytest.mark.parametrize("p", [0.01, 0.25, 0.5])
def test_hoeffdings_radius_against_the_exact_binomial(draws, p):
    radius = sampling.hoeffding_radius(draws, comparisons=100)
    tails = binom.cdf(draws * (p - radius), draws, p) + binom.sf(draws * (p + radius), draws, p)
    assert 100 * tails <= sampling.RISK


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda s, a, r: (s, a, r), None),
        (lambda s, a, r: (s.tolist(), 1.0 * a, r), None),
        (lambda s, a, r: (s[:-1], a, r), "states should have shape"),
        (lambda s, a, r: (s, [[0], [0, 0]], r), "rectangular"),
        (lambda s, a, r: (s + 0.5, a, r), "whole numbers"),
        (lambda s, a, r: (s, a - 1, r), "whole numbers"),
        (lambda s, a, r: (s[:, ::-1], a, r[:, ::-1]), "begin in state 0"),
        (lambda s, a, r: (s, a, r * np.nan), "each reward"),
        (lambda s, a, r: (np.sign(s), a, 8 * np.sign(s)), "has probability 0.75"),
        (lambda s, a, r: (np.vstack([[0, 0], s[1:]]), a, np.vstack([[0, 0], r[1:]])), "1 times"),
    ],
)
def test_rollouts_are_checked(spoil, complaint):
    arguments = *monte_carlo.coin(0.75), np.ones((3, 1)), 0, 2, 600, 0
    said = sampling.plausible_rollouts(spoil(*planning.rollouts(*arguments)), *arguments)
    assert complaint in said if complaint else said is None


@pytest.mark.parametrize(("by_episode", "by_step"), [(1, 1), (1, -1), (1, 0), (10, 1)])
def test_rollouts_that_share_their_draws_are_refused(by_episode, by_step):
    R, P = loops([[0, 8]])
    draws = np.random.default_rng(0).random(10_000)
    actions = draws[by_episode * np.arange(600)[:, None] + by_step * np.arange(10)] < 0.75
    result = 0 * actions, actions, 8 * actions
    said = sampling.plausible_rollouts(result, R, P, np.array([[0.25, 0.75]]), 0, 10, 600, 0)
    assert said is None if by_episode == 10 else "draws depend on" in said


REFUTATIONS = [
    limits.unsettled_chain,
    limits.diverging_process,
    beliefs.misleading_residual,
    beliefs.misleading_values,
    beliefs.harmful_step,
    beliefs.changing_policy,
]


@pytest.mark.parametrize("check", REFUTATIONS)
def test_a_counterexample_passes_until_any_part_is_junk(check):
    parts = getattr(planning, check.__name__)()
    legal = getattr(limits, f"legal_{check.__name__}")
    assert (check(parts), legal(parts)) == (None, None)
    for index, part in enumerate(parts):
        scaled = [np.add(part, shift) for shift in (np.nan, np.inf, -1e9)]
        for junk in None, "x", [], {}, [[1], [1, 2]], [part], np.ones((31, 31)), *scaled:
            spoiled = [*parts[:index], junk, *parts[index + 1 :]]
            assert "should" in check(spoiled)
            assert legal(spoiled) == check(spoiled)


def test_rounding_dust_in_a_probability_counts_as_zero():
    T = [[1 - 0.7 - 0.3, 0.7, 0.3], [1, 1 - 0.9 - 0.1, 0], [1, 0, 0]]
    assert T[1][1] < 0 < T[0][0]
    assert limits.unsettled_chain((T, [1, 0, 0])) is None


def test_checks_that_plan_stay_with_staff(course):
    public = public_part(freeze(course.with_only("counterexamples")))
    rows = {row.name for task in public.tasks for row in task.rows}
    legal = {f"legal_{check.__name__}" for check in REFUTATIONS}
    assert rows == legal | {"unsettled_chain", "diverging_process"}
    assert list(public.staff) == ["solutions/checks/limits.py"]


def slowest_chain():
    """It swings between two states, and escapes only by 28 rare moves running."""
    T = np.zeros((30, 30))
    T[0, 1] = T[29, 29] = 1
    for s in range(1, 29):
        T[s, s + 1], T[s, (s + 1) % 2] = 0.001, 0.999
    return T


@pytest.mark.parametrize(
    ("check", "parts", "complaint"),
    [
        (limits.unsettled_chain, (FLIP, [0.5 + 1e-9, 0.5 - 1e-9]), "long run"),
        (limits.unsettled_chain, ([[1e-12, 1], [1, 0]], [1, 0]), "no entry between"),
        (limits.unsettled_chain, ([[0, 0.9], [1, 0]], [1, 0]), "sum to 1"),
        (limits.unsettled_chain, (slowest_chain(), np.eye(30)[0]), "long run"),
        (limits.diverging_process, (100 * np.eye(30)[0], slowest_chain()), "long run"),
        (limits.diverging_process, ([0.009], [[1]]), "long run"),
        (beliefs.misleading_residual, (*loops([[0]]), 0.9, 1), "not 0.01"),
        (beliefs.misleading_residual, (*loops([[1]]), 0.83, 1), "less than 5 times"),
        (beliefs.misleading_residual, (*loops([[1]]), 1, 1), "gamma should"),
        (beliefs.misleading_residual, (*loops([[1]]), 0.9, 1.5), "whole number"),
        (beliefs.misleading_values, (*loops([[1, 0.999]]), 0.5, 1, [1]), "isn't greedy"),
        (beliefs.misleading_values, (*loops([[1, 0]]), 0.5, 5, [0]), "only 0.0625"),
        (beliefs.misleading_values, (*loops([[1, 0]]), 0.5, 1, [0.5]), "action indices"),
        (beliefs.harmful_step, (*loops([[1, 1.001, 0.5]]), 0.5, [0], [2]), "no state can gain"),
        (beliefs.harmful_step, (*loops([[1, 1.5, 0.49]]), 0.5, [0], [2]), "not within 1"),
        (beliefs.harmful_step, (*loops([[1, 1.5, 0.99]]), 0.5, [0], [2]), "changes by -0.02"),
        (beliefs.changing_policy, (*loops([[1, 1 + 1e-15]]), 1, 2000), "each state has"),
        (beliefs.changing_policy, (*rover(), 0.9, 2), "each state has"),
    ],
)
def test_near_misses_are_refused(check, parts, complaint):
    assert complaint in check(parts)
