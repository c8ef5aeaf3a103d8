"""Marks in the bank's questions, with the real judge."""

from inspect import getsource

import pytest

from autograder.authoring.freeze import freeze
from solutions import planning
from tests.support import edited

REFERENCE = getsource(planning)


@pytest.fixture(scope="module")
def grade_bank(course, suite, grade):
    """Grades the reference with some functions written again, on the tests of `functions`."""
    tasks = {task.function: task for task in suite.tasks}

    def grade_bank(source, questions, *functions):
        for question in set(questions.split()) - {task.question for task in tasks.values()}:
            tasks.update({t.function: t for t in freeze(course.with_only(question)).tasks})
        return grade(f"{REFERENCE}\n{source}", tasks=[tasks[name] for name in functions])

    return grade_bank


def failed(graded):
    return [row for row in graded.rows if not row.passed]


def test_a_q_values_that_changes_R_costs_nothing_in_its_callers(grade_bank):
    source = """
def q_values(R, P, gamma, V):
    R += gamma * (P @ V).T
    return R
def _q_values(*step):
    return q_values(*step)
"""
    callers = "advantages greedy_improvement value_iteration policy_iteration backward_induction"
    graded = grade_bank(source, "improvement finite_horizon", "q_values", *callers.split())
    names = [row.name for row in failed(graded)]
    assert names == ["q_values_side_effects", "hidden_q_values_side_effects"]


def test_a_fault_two_helpers_down_costs_nothing_in_the_caller(grade_bank):
    source = """
def solve_process(R_pi, P_pi, gamma):
    return R_pi
def greedy_improvement(R, P, gamma, policy):
    V = solve_process(*induced_process(R, P, policy), gamma)
    return q_values(R, P, gamma, V).argmax(axis=1)
def policy_iteration(R, P, gamma, policy=None):
    history = [np.zeros(len(R), int) if policy is None else policy]
    while ((new := greedy_improvement(R, P, gamma, history[-1])) != history[-1]).any():
        history.append(new)
    return policy_evaluation(R, P, gamma, new), new, history
"""
    functions = "solve_process", "greedy_improvement", "policy_iteration"
    graded = grade_bank(source, "improvement reward_processes", *functions)
    assert {row.question for row in failed(graded)} == {"reward_processes"}


@pytest.mark.parametrize(
    ("question", "function", "count"),
    [
        ("reward_processes", "iterate_process", "sweeps"),
        ("faster_variants", "in_place_value_iteration", "len(residuals)"),
    ],
)
def test_a_cap_of_2000_sweeps_is_caught_and_named(grade_bank, question, function, count):
    source = edited(getsource(getattr(planning, function)), "<= tol", f"<= tol or {count} == 2000")
    graded = grade_bank(source, question, function)
    assert [row.causes for row in failed(graded)] == [("iteration_cap",)]


def test_a_hidden_counterexample_fails_with_its_reason(grade_bank):
    source = "def misleading_residual():\n    return [[1]], [[[1]]], 0.5, 1"
    (row,) = failed(grade_bank(source, "counterexamples", "misleading_residual"))
    assert (row.hidden, row.score) == (True, 0)
    assert row.message.splitlines() == [
        "When called, the error is 1, which is less than 5 times the residual of 1.",
        "Try it:  misleading_residual()",
    ]


def test_a_constant_yes_or_no_earns_nothing(grade_bank):
    for answer in True, False:
        source = f"def forgets_start(T):\n    return {answer}"
        graded = grade_bank(source, "markov_chains", "forgets_start")
        assert not any(row.score for row in graded.rows)
