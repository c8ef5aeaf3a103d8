import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pytest

from autograder.authoring.config import load_config
from autograder.authoring.course import SEED_FILE, Course, copy_course
from autograder.authoring.freeze import frozen, save_to_cache
from autograder.classroom.run.grade_one import grade_one
from autograder.publish.release import build
from autograder.sandbox.confinement import confined, unconfined

ROOT = Path(__file__).parents[1]
SEED = "the tests' own seed"
os.environ.pop("PYTEST_ADDOPTS", None)  # Some tests run pytest, and read what it prints.


@pytest.fixture(scope="session")
def course():
    return Course(ROOT, load_config(ROOT / "homework.yaml"), fixed_seed=SEED)


@pytest.fixture(scope="session")
def suite(course):
    return frozen(course)


@pytest.fixture(scope="session")
def right():
    """A right submission's text, for tests to edit."""
    return (ROOT / "solutions/alternatives/vectorised.py").read_text()


@pytest.fixture(scope="module")
def grade(suite):
    """Grades a file's text, or several files by name, in the real sandbox. Windows has none."""
    with (unconfined if sys.platform == "win32" else confined)(suite, []) as spawn:

        def grade(files, choice=None, **changes):
            files = {"planning.py": files} if isinstance(files, str | bytes) else files
            files = {name: f.encode() if isinstance(f, str) else f for name, f in files.items()}
            return grade_one(replace(suite, **changes), files, choice, spawn)

        yield grade


@pytest.fixture(scope="session")
def published(course, suite, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    for name, content in build(course, suite).items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def student_folder(published, tmp_path):
    zipfile.ZipFile(BytesIO((published / "student.zip").read_bytes())).extractall(tmp_path / "hw")
    return tmp_path / "hw"


@pytest.fixture
def course_copy(suite, tmp_path):
    """A course to edit, with the tests' seed, and their suite in its cache."""
    copy_course(folder := tmp_path / "course")
    (folder / SEED_FILE).write_text(SEED)
    save_to_cache(suite, folder / "solutions/.cache")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def run():
    """Runs a Python module or script as a user would, and insists on its exit status."""

    def run(*arguments, cwd, status=0):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run
