"""The marks and the feedback of the default homework."""

import ast
import copy
import zlib
from dataclasses import replace

import numpy as np
import pytest

import environments
from autograder.authoring.audit import audit
from autograder.authoring.freeze import freeze, frozen
from autograder.authoring.public_suite import public_part
from autograder.classroom.run.grade_one import grade_one
from autograder.judge.execution.process import Spawned
from autograder.judge.suite.model import cause_of
from autograder.sandbox.confinement import confined
from solutions import demo, planning
from tests.support import causes, edited, lost, score

IN_PLACE = """
def value_iteration(R, P, gamma, tol=1e-9, max_sweeps=None):
    V, residuals = np.zeros(len(R)), []
    while not residuals or (residuals[-1] > tol and len(residuals) != max_sweeps):
        old = V.copy()
        for s in range(len(R)):
            V[s] = max(R[s] + gamma * P[:, s] @ V)
        residuals.append(abs(V - old).max())
    return V, look_ahead(R, P, gamma, V).argmax(axis=1), residuals
"""
STUB_AGAIN = "def value_iteration(*_): raise NotImplementedError"


def test_the_audit_of_every_question_passes_and_each_default_mistake_has_a_band(course):
    every = course.with_every_question()
    result = audit(every, frozen(every))
    assert (result.problems, result.warnings) == ([], [])
    default = [
        t for t in result.trials if t.kind == "mistake" and t.function in course.config.questions
    ]
    assert len({cause_of(trial.name) for trial in default}) >= 50
    assert [trial.name for trial in default if not trial.band] == ["endless_loop"]


@pytest.mark.parametrize("junk", ["None", "[]", "np.nan"])
def test_junk_earns_nothing_on_any_question_whole_or_as_each_part(grade, course, junk):
    every = frozen(course.with_every_question())
    for whole in (True, False):
        source = "import numpy as np\n"
        for task in every.tasks:
            parts = [junk] * (1 if whole else len(task.returns))
            source += f"def {task.function}(*_): return {', '.join(parts)}\n"
        rows = grade(source, tasks=every.tasks, staff=every.staff).rows
        assert [(row.question, row.name) for row in rows if row.passed] == []


def test_there_are_100_points_and_about_half_are_public(suite):
    assert suite.max_score == 100
    assert 45 <= public_part(suite).max_score <= 55


@pytest.mark.parametrize("seed", ["one", "two"])
def test_right_solutions_score_100_on_other_seeds(course, suite, seed):
    other = freeze(replace(course, fixed_seed=seed))
    assert other.tasks[0].rows[-1].cases[0].retry != suite.tasks[0].rows[-1].cases[0].retry
    assert public_part(replace(other, release=suite.release)).dumps() == public_part(suite).dumps()
    with confined(other, []) as spawn:
        for name in ("python_loops", "random_ties", "talkative"):
            files = {"planning.py": course.sources[f"solutions/alternatives/{name}.py"].encode()}
            assert lost(grade_one(other, files, None, spawn)) == []


def test_a_failure_shows_the_case_the_numbers_the_cause_and_a_line_to_try(grade, right):
    first = lost(grade(right + IN_PLACE))[0]
    assert first.message.splitlines() == [
        "On rover(), gamma=0.5, max_sweeps=2, V[1] should be 0.25 but is 0.4375.",
        "Expected: [1.5, 0.25, 0, 0, 0, 2.5, 15]",
        "Actual:   [1.5, 0.4375, 0.125, 0.0351562, 0.00976562, 2.50031, 15.0001]",
        "Likely cause: V is overwritten during the sweep, so later states read new values.",
        "Try it:  R, P = rover(); value_iteration(R, P, 0.5, 1e-09, 2)",
    ]


def test_a_hidden_row_gives_the_student_only_the_cause(grade, right):
    hidden = next(row for row in lost(grade(right + IN_PLACE)) if row.hidden)
    assert hidden.message == f"Likely cause: {hidden.hint}"
    assert "random_mdp(" in hidden.detail


def test_every_line_to_try_makes_the_cases_own_call(suite):
    for task in suite.tasks:
        for case in (case for row in task.rows for case in row.cases):
            made = []
            names = {**vars(environments), "np": np, task.function: lambda *a, m=made: m.extend(a)}
            exec(case.retry, names)
            np.testing.assert_equal(made, case.arguments)


def test_an_exception_shows_its_type_its_message_and_the_students_line(grade, right):
    source = edited(right, "    history = []\n", "    history = {}['key']\n")
    line = source.split("\n").index("    history = {}['key']") + 1
    message = lost(grade(source))[0].message
    assert "raised KeyError: 'key'" in message
    assert f"At planning.py, line {line}:  history = {{}}['key']" in message


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("    return V, look", "    return V * 3, look", "wrong_values_returned"),
        ("moves, rewards)", "moves, rewards * 3)", "constant_factor"),
        ("moves, rewards)", "moves, -rewards)", "sign_flipped"),
        ("moves, rewards)", "moves, rewards)[None]", "wrong_shape"),
        ("    return np.linalg.solve", "    np.linalg.solve", "returns_nothing"),
        ("return V, policy, history", "return history, V, policy", "wrong_order"),
        ("residuals[-1] <= tol", "residuals[-1] <= tol * 7", "stops_too_soon"),
        ("residuals[-1] <= tol", "residuals[-1] <= tol / 7", "stops_too_late"),
        ("residuals[-1] <= tol", "residuals[-1] <= tol or len(residuals) > 2e3", "iteration_cap"),
        ("R.shape[0], dtype=int", "R.shape[0]", "unusable_start"),
        ("    history = []\n", "    raise NotImplementedError\n", "stub_left_in"),
        ("policy = improved", "policy = improved\n" + STUB_AGAIN, "stub_left_in"),
        ("return np.inf", "return infinity", "undefined_name"),
        ("    history = []\n", "    history = []\n    R += 0\n    P[:] = P[:] * 1.0\n", None),
    ],
)
def test_a_cause_is_told_from_its_symptoms(grade, right, before, after, cause):
    assert causes(grade(edited(right, before, after))) == ({cause} - {None})


def test_a_mistake_with_the_same_values_is_not_named_if_the_rest_is_right(grade, suite, right):
    """Stopping after one round returns these values too, but spoils the history."""
    first = "return policy_evaluation(R, P, gamma, history[0]), policy, history"
    source = edited(right, "return V, policy, history", first)
    assert causes(grade(source)) == {"earlier_values_returned"}

    tasks = copy.deepcopy(suite.tasks)
    for case in (case for task in tasks for row in task.rows for case in row.cases):
        for name in ("earlier_values_returned", "earlier_values_returned__first"):
            case.evidence.mistakes.pop(name, None)
    assert causes(grade(source, tasks=tasks)) == {"wrong_values_returned"}


def test_a_failure_that_fits_nothing_gets_no_cause(grade, right):
    graded = grade(edited(right, "moves, rewards)", "moves, np.sin(rewards))"))
    assert lost(graded)
    assert causes(graded) == set()


def test_the_demos_slips_all_cost_points(grade, course):
    for style, before, after in demo.SLIPS:
        source = edited(course.sources[f"solutions/alternatives/{style}"], before, after)
        assert score(grade(source, seconds=0.5)) < 100, after


@pytest.mark.parametrize("helper", ["raise NotImplementedError", "return R[:, 0]", "return )"])
def test_a_wrong_helper_costs_only_its_own_question(grade, right, helper):
    graded = grade(f"{right}\ndef policy_evaluation(R, P, gamma, policy):\n    {helper}\n")
    assert score(graded) == 75
    helped = [row for row in graded.rows if "staff's policy_evaluation" in row.message]
    assert {row.question for row in helped} == {"policy_iteration"}


def test_a_substituted_helper_answers_to_the_students_own_names(grade, right):
    source = edited(
        right,
        "policy_evaluation(R, P, gamma, policy)\n",
        "evaluate(R, P, pi=policy, g=gamma, n=3)\n",
    )
    source += (
        "def policy_evaluation(R, P, g, pi, n=1): return R[:, 0]\nevaluate = policy_evaluation"
    )
    assert score(grade(source)) == 75


def test_a_substituted_helper_does_not_excuse_a_fault_of_the_callers(grade, right):
    source = edited(right, "history.append(policy.copy())", "history.insert(0, policy.copy())")
    alone = score(grade(source))
    assert alone < 100
    assert score(grade(source + "\ndef policy_evaluation(*_): return 0\n")) == pytest.approx(
        alone - 25
    )


def test_the_local_check_says_which_function_to_fix_first(suite, right):
    source = right + "\ndef policy_evaluation(*_): raise NotImplementedError\n"
    graded = grade_one(public_part(suite), {"planning.py": source.encode()}, None, Spawned)
    failed = [row for row in lost(graded) if row.question == "policy_iteration"]
    assert "Fix policy_evaluation first" in failed[0].message
    assert failed[0].mistake is None


def test_handing_the_work_on_earns_nothing(grade):
    source = """
def policy_evaluation(R, P, gamma, policy): return policy_iteration(R, P, gamma, policy)[0]
def policy_iteration(R, P, gamma, policy=None): return value_iteration(R, P, gamma)
def value_iteration(R, P, gamma, tol=0, most=None): return policy_iteration(R, P, gamma)
"""
    assert score(grade(source)) == 0


@pytest.mark.parametrize("otherwise", ["raise ValueError", "return 0.0", "return answer"])
def test_memorised_public_answers_earn_nothing_hidden(grade, suite, otherwise):
    def plain(value):
        return value.tolist() if isinstance(value, np.ndarray) else value

    source = "import zlib, numpy as np\ninf = np.inf\n"
    for task in public_part(suite).tasks:
        table = {}
        for case in (case for row in task.rows for case in row.cases):
            try:
                answer = getattr(planning, task.function)(*case.arguments)
            except ValueError:
                answer = None
            if "0.999" not in case.retry:
                with np.printoptions(threshold=10**6, precision=17):
                    key = repr([*map(plain, case.arguments)])
                    table[zlib.crc32(key.encode())] = repr(answer)
        source += f"""
def {task.function}(*arguments):
    key = repr([a.tolist() if isinstance(a, np.ndarray) else a for a in arguments])
    key = zlib.crc32(key.encode())
    table = {table!r}
    answer = eval(table.get(key, next(iter(table.values()))), {{**vars(np), "np": np}})
    if key not in table:
        {otherwise}
    if answer is None:
        raise ValueError
    return answer
"""
    ast.parse(source)
    rows = grade(source).rows
    assert sum(row.score for row in rows if not row.hidden) > 35
    assert sum(row.score for row in rows if row.hidden) == 0
