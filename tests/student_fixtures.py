"""The fixtures that need nothing but NumPy, given a `suite` and a `published` folder."""

import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import pytest

from autograder.classroom.run.grade_one import grade_one
from autograder.sandbox.confinement import confined, unconfined

ROOT = Path(__file__).parents[1]
os.environ.pop("PYTEST_ADDOPTS", None)  # Some tests run pytest, and read what it prints.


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


@pytest.fixture
def student_folder(published, tmp_path):
    zipfile.ZipFile(BytesIO((published / "student.zip").read_bytes())).extractall(tmp_path / "hw")
    return tmp_path / "hw"


@pytest.fixture(scope="session")
def run():
    """Runs a Python module or script as a user would, and insists on its exit status."""

    def run(*arguments, cwd, status=0):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run
