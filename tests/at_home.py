"""The judge's tests, for a computer that has only what a student has: NumPy and IPython.

    python -m tests.at_home prepare            on Linux or macOS, with the whole project installed
    python -m tests.at_home [PYTEST OPTIONS]   on that computer, in a copy of the same folder

To pytest this is a plugin, which takes the place of `conftest.py`.
"""

import sys

import pytest

from autograder.judge.suite.model import Suite
from tests.student_fixtures import ROOT, grade, right, run, student_folder  # noqa: F401

PREPARED = ROOT / "dist/at_home"
TESTS = [
    "journeys/test_students_computer.py",
    "engine/test_choosing.py",
    "engine/test_function_run.py",
    "engine/test_loading.py",
    "engine/test_machine.py",
    "safety/test_cases.py::test_a_students_own_check_treats_it_the_same",
]


@pytest.fixture(scope="session")
def suite():
    return Suite.load(PREPARED / "suite.json")


@pytest.fixture(scope="session")
def published():
    return PREPARED


@pytest.fixture(scope="session")
def course():
    pytest.skip("needs the staff's packages")


@pytest.fixture
def course_copy(course):
    """Skipped with `course`."""


def prepare():
    from autograder.authoring.freeze import frozen
    from autograder.publish.release import build
    from tests.conftest import COURSE

    PREPARED.mkdir(parents=True, exist_ok=True)
    (PREPARED / "suite.json").write_text((suite := frozen(COURSE)).dumps(), encoding="utf-8")
    (PREPARED / "student.zip").write_bytes(build(COURSE, suite)["student.zip"])


if __name__ == "__main__":
    if sys.argv[1:] == ["prepare"]:
        prepare()
    else:
        options = ["--noconftest", "-p", "tests.at_home", *sys.argv[1:]]
        sys.exit(pytest.main([*options, *(f"{ROOT}/tests/{test}" for test in TESTS)]))
