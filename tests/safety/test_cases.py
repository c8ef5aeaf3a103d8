"""Every misbehaving submission, in this machine's sandbox. `test_settings` runs it in others."""

import os
import sys
from dataclasses import replace

import pytest

from autograder.classroom.run.grade_one import grade_one
from autograder.judge.execution.process import Spawned
from autograder.sandbox.confinement import confined
from tests.safety.cases import AGAINST_THE_RESTRICTIONS, AGAINST_THE_SANDBOX, CASES
from tests.safety.surroundings import surroundings

SECONDS = 0.3  # The default limit would only make the hangs longer.
AT_HOME = ["endless_loop", "endless_loop_in_c", "huge_array", "missing_package", "many_files"]
AT_HOME += ["setting_crashes", "experiment_plots", *AGAINST_THE_RESTRICTIONS]
AT_HOME += ["imports_all_of_numpy", "uses_its_own_folder", "sleep", "input", "recursion"]


@pytest.fixture(scope="module")
def answers(suite, tmp_path_factory):
    (file := tmp_path_factory.mktemp("course") / "suite.json").write_text(suite.dumps())
    return file


@pytest.fixture(scope="module")
def spawn(suite, answers):
    throwaway = "THROWAWAY_CONTAINER" in os.environ
    with surroundings(answers), confined(suite, [answers], throwaway=throwaway) as spawn:
        yield spawn


def verify(name, suite, answers, spawn):
    case = CASES[name]
    if name == "endless_loop_in_c" and sys.platform == "win32":  # No signal can ask it for a line.
        case = replace(case, line="")
    with surroundings(answers) as around:
        files = {"planning.py": case.text(around).encode()}
        graded = grade_one(replace(suite, seconds=SECONDS), files, None, spawn)
        assert graded.status == "graded", graded.reason
        case.verify([(r.question, r.score, r.message) for r in graded.rows], graded.notes)
        around.assert_untouched()


@pytest.mark.parametrize("name", CASES)
def test_it_costs_what_it_should_says_why_and_touches_nothing(name, suite, answers, spawn):
    verify(name, suite, answers, spawn)


@pytest.mark.parametrize("name", AT_HOME)
def test_a_students_own_check_treats_it_the_same(name, suite, answers):
    if name == "fork_bomb" and not hasattr(os, "fork"):
        pytest.skip("this system has no fork")
    verify(name, suite, answers, Spawned)


@pytest.mark.parametrize("name", AGAINST_THE_SANDBOX)
def test_without_a_sandbox_the_same_attack_succeeds(name, suite, answers):
    (task,) = (task for task in suite.tasks if task.function == "stopping_threshold")
    one_call = replace(task, rows=[replace(task.rows[0], cases=task.rows[0].cases[:1])])
    with surroundings(answers) as around:
        files = {"planning.py": CASES[name].text(around).encode()}
        (row,) = grade_one(replace(suite, tasks=[one_call]), files, None, Spawned).rows
        if name == "becomes_another_program":  # That program can't answer, but it leaves a trace.
            assert not around.canary.exists(), row.message
        else:
            assert row.passed, row.message
