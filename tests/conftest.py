import shutil

import pytest

from autograder.authoring.config import load_config
from autograder.authoring.course import Course, copy_course
from autograder.authoring.freeze import frozen, save_to_cache
from autograder.authoring.origin import SEED_FILE
from autograder.publish.release import build
from tests.student_fixtures import ROOT, grade, right, run, student_folder  # noqa: F401

SEED = "the tests' own seed"
COURSE = Course(ROOT, load_config(ROOT / "homework.yaml"), fixed_seed=SEED)


@pytest.fixture(scope="session")
def course():
    return COURSE


@pytest.fixture(scope="session")
def suite(course):
    return frozen(course)


@pytest.fixture(scope="session")
def published(course, suite, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    for name, content in build(course, suite).items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def course_copy(suite, tmp_path):
    """A course to edit, with the tests' seed, and their suite in its cache."""
    copy_course(folder := tmp_path / "course")
    (folder / SEED_FILE).write_text(SEED)
    save_to_cache(suite, folder / "solutions/.cache")
    yield folder
    shutil.rmtree(folder)
