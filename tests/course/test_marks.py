"""A fault costs what a good TA would take, once, and is named beside any others."""

import itertools
from dataclasses import replace

import pytest

from autograder.authoring.audit import audit
from autograder.authoring.course import find_course
from autograder.authoring.freeze import frozen
from autograder.authoring.public_suite import public_part
from autograder.errors import InputError
from autograder.judge.scoring.check_text import check_text
from autograder.judge.scoring.prices import Bill
from autograder.judge.scoring.verdicts import Marks, Verdict
from autograder.publish.handout import handout, markdown
from tests.support import causes, edited, lost, score

SWEEP = "        new_V = look_ahead(R, P, gamma, V).max(axis=1)\n"
IN_PLACE = """        new_V = V.copy()
        for s in range(len(V)):
            new_V[s] = look_ahead(R, P, gamma, new_V)[s].max()
"""
RESIDUAL = "        residuals.append(np.abs(new_V - V).max())\n"
FAULTS = {
    "in_place_sweep": (SWEEP, IN_PLACE),
    "maximum_has_floor": (
        "        residuals.app",
        "        new_V = new_V.clip(0)\n        residuals.app",
    ),
    "wrong_norm": ("np.abs(new_V - V).max()", "np.abs(new_V - V).sum()"),
    "iteration_cap": ("<= tol:", "<= tol or len(residuals) == 300:"),
    "policy_omits_reward": ("return V, look_ahead(R,", "return V, look_ahead(0 * R,"),
}

SOLVE = "    return np.linalg.solve(np.eye(S) - gamma * moves, rewards)\n"
ITERATE = """    V = np.zeros(S)
    while abs(rewards + gamma * moves @ V - V).max() >= tol:
        V = rewards + gamma * moves @ V
    return V
"""


def with_faults(source, *names):
    for name in names:
        source = edited(source, *FAULTS[name])
    return source


def with_tolerance(source, tol):
    source = edited(source, "gamma, policy):", f"gamma, policy, tol={tol}):")
    return edited(source, SOLVE, ITERATE)


@pytest.mark.parametrize("names", [*itertools.combinations(FAULTS, 2), tuple(FAULTS)[:4]])
def test_each_of_several_faults_is_named(grade, right, names):
    graded = grade(with_faults(right, *names))
    assert {cause for row in graded.rows for cause in row.causes} == set(names)
    assert score(graded) >= 100 - 7.71 * len(names)


def test_a_cause_is_shown_only_on_a_test_that_it_explains(grade, right):
    rows = {
        row.name: row for row in lost(grade(with_faults(right, "in_place_sweep", "iteration_cap")))
    }
    assert rows["long_run"].causes == ("iteration_cap",)
    assert rows["synchronous_sweeps"].causes == ("in_place_sweep",)


@pytest.mark.parametrize(
    ("result", "cause", "points"),
    [
        ("policy, V, history", "wrong_order", 96.7),
        ("V, policy, history, len(history)", "extra_result", 96.7),
        ("V[:, None], policy, history", "wrong_shape", 96.7),
        ("V, dict(enumerate(policy)), history", "wrong_shape", 96.7),
        ("V, np.eye(R.shape[1])[policy], history", "one_hot", 96.7),
        ("V, policy", "wrong_result_count", 91),
        ("V, policy, []", "wrong_result_count", 91),
    ],
)
def test_packaging_is_undone_and_costs_once(grade, right, result, cause, points):
    graded = grade(edited(right, "return V, policy, history", f"return {result}"))
    assert (score(graded), causes(graded)) == (points, {cause})


@pytest.mark.parametrize(("tol", "points"), [(1e-3, 94.5), (3e-4, 94.5), (1e-6, 97)])
def test_a_loose_tolerance_is_a_slip_and_costs_its_caller_nothing(grade, right, tol, points):
    held = edited(right, "gamma, policy=None):", "gamma, policy=None, evaluate=policy_evaluation):")
    held = edited(held, "V = policy_evaluation(", "V = evaluate(")
    assert score(grade(with_tolerance(held, tol))) == points


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "policy_evaluation(R, P, gamma, policy)\n",
            "policy_evaluation(R, P, gamma, policy, 0.01)\n",
        ),
        ("R.shape[0], dtype=int", "R.shape[0]"),
    ],
)
def test_substitution_does_not_hide_the_callers_own_fault(grade, right, before, after):
    source = edited(right, before, after)
    alone = score(grade(with_tolerance(source, 1e-10)))
    assert alone < 100
    assert score(grade(with_tolerance(source, 1e-4))) == pytest.approx(alone - 5.5)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            RESIDUAL,
            "        Q, before = look_ahead(R, P, gamma, V), Q if residuals else 0\n"
            "        residuals.append(np.abs(Q - before).max())\n",
        ),
        (
            "np.array_equal(improved, policy)",
            "(look_ahead(R, P, gamma, V).max(1) - V).max() < 0.01",
        ),
    ],
)
def test_a_subtle_fault_loses_points_in_public(grade, right, before, after):
    assert any(not row.hidden for row in lost(grade(edited(right, before, after))))


def test_a_failed_hidden_test_says_something_but_no_input(grade, right):
    graded = grade(edited(right, "moves, rewards)", "moves, np.sin(rewards))"))
    hidden = [row.message for row in lost(graded) if row.hidden and "side" not in row.name]
    assert set(hidden) == {"On a hidden case, V is wrong. Try your function on other inputs."}


def test_the_first_wrong_improvement_is_shown_with_its_numbers(grade, right):
    source = edited(
        right, "        if np.array_equal", "        improved[0] = 0\n        if np.array_equal"
    )
    assert "history[1][0] should be 1 but is 0. The choices there are worth [1.36077, 1.68038]" in (
        lost(grade(source))[0].message
    )


def test_the_check_gives_each_cause_once_in_about_40_lines(grade, suite, right):
    source = with_tolerance(with_faults(right, *tuple(FAULTS)[:4]), 1e-3)
    graded = grade(edited(source, "gamma >= 1", "gamma > 1"), tasks=public_part(suite).tasks)
    text = check_text(Marks(graded.file, graded.rows), 48, "import numpy as np")
    hints = {hint for row in graded.rows for hint in row.hints}
    assert len(hints) == 6
    assert {text.count(hint) for hint in hints} == {1}
    assert len(text.splitlines()) <= 48


def with_deductions(folder, deductions):
    (file := folder / "homework.yaml").write_text(
        f"title: T\nmodule: planning\nquestions:\n  value_iteration: 35\ndeductions: {deductions}\n"
    )
    return find_course(file.parent)


def test_an_instructor_can_allow_one_mistake_and_price_another(grade, right, course_copy):
    course = with_deductions(
        course_copy, "{value_iteration.in_place_sweep: 0, value_iteration.wrong_norm: 2}"
    )
    suite = frozen(course)
    for tasks in (suite.tasks, public_part(suite).tasks):
        assert lost(grade(with_faults(right, "in_place_sweep"), tasks=tasks)) == []
    assert score(grade(with_faults(right, "wrong_norm"), tasks=suite.tasks)) == 33
    both = grade(with_faults(right, "in_place_sweep", "maximum_has_floor"), tasks=suite.tasks)
    assert causes(both) == {"maximum_has_floor"}
    assert "**allowed**" in markdown(handout(course, suite))


@pytest.mark.parametrize(
    ("deductions", "problem"),
    [
        ("{value_iteration.in_place_sweeps: 0}", "line 5.*Did you mean in_place_sweep"),
        ("{value_iteration.wrong_norm: 36}", "more than the function's 35 points"),
    ],
)
def test_a_deduction_that_names_nothing_is_refused(course_copy, deductions, problem):
    with pytest.raises(InputError, match=problem):
        frozen(with_deductions(course_copy, deductions))


def test_the_audit_refuses_a_cost_outside_its_band(course):
    one = course.with_only("stopping_threshold")
    suite = frozen(one)
    (task,) = suite.tasks
    unpriced = replace(suite, tasks=[replace(task, prices={})])
    assert "bound_for_policy_loss costs 5 points, which is over 3.5" in " ".join(
        audit(one, unpriced).problems
    )


TWO_SLIPS = """
def policy_iteration(R, P, gamma, policy=None):
    policy = np.zeros(len(R), int) if policy is None else np.array(policy)
    history = []
    while True:
        V = policy_evaluation(R, P, gamma, policy)
        history.append(policy)
        last = policy[-1]
        policy[:] = look_ahead(R, P, gamma, V).argmax(axis=1)
        if last == policy[-1]:
            return V, policy, history
"""


def test_two_slips_are_not_taken_for_another_algorithm(grade, right):
    graded = grade(right + TWO_SLIPS)
    assert "history_skips_steps" not in {cause for row in graded.rows for cause in row.causes}
    assert 80 <= score(graded) < 95


def test_what_was_paid_for_a_withdrawn_cause_counts_for_the_next(suite):
    task = replace(suite.tasks[0], points=20, prices={"first": 4, "second": 6})
    public, hidden = (Verdict("q", "row", "Row", each, 0, 10) for each in (False, True))
    bill = Bill(task)
    bill.settle([(public, ["first"])], 0.5, set(), set())
    bill.settle([(hidden, ["second"])], 1, set(), {"first"})
    assert (public.score, hidden.score) == (8, 6)
