from pathlib import Path

import pytest

from autograder.authoring.config import load_config
from autograder.authoring.course import Course
from autograder.authoring.freeze import frozen

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def course():
    return Course(ROOT, load_config(ROOT / "homework.yaml"), fixed_seed="the tests' own seed")


@pytest.fixture(scope="session")
def suite(course):
    return frozen(course)
