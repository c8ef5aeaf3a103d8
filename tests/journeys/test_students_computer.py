"""The student's path, on whichever system runs the tests. `make test-windows` uses Wine."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.judge.student_check import SUITE_FILE, public_suite
from tests.support import edited, notebook_of

# Root opens any file, unless it gives that up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
AS_A_USER *= sys.platform == "linux" and os.geteuid() == 0
TOO_OLD = "needs Python 3.11 or later, and this is Python"


@pytest.fixture
def folder(student_folder):
    return student_folder.rename(student_folder.with_name("Zoë's homework (1) 作业"))


def python(*arguments, cwd, status=0, program=sys.executable):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        [*AS_A_USER, program, *arguments],
        cwd=cwd,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    assert done.returncode == status, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    return done.stdout


@contextmanager
def locked(*paths):
    """On Windows, as Excel holds a file: open, and shared with nobody."""
    if sys.platform == "win32":
        import _winapi as api

        how = api.GENERIC_READ, 0, api.NULL, api.OPEN_EXISTING, 0, api.NULL
        handles = [api.CreateFile(str(path), *how) for path in paths]
        yield
        for handle in handles:
            api.CloseHandle(handle)
    else:
        for path in paths:
            path.chmod(0)
        yield
        for path in paths:
            path.chmod(0o644)


def test_from_the_stubs_to_full_marks(folder, right):
    assert "Public tests: 0/" in python("check.py", cwd=folder, status=1)
    work = folder / "planning.py"
    work.write_text(edited(right, "np.abs(new_V - V)", "(new_V - V)"))
    assert "keeps the sign of the change" in python("check.py", cwd=folder, status=1)
    work.write_text(f"# γ, from Notepad\n{right}", encoding="utf-8-sig", newline="\r\n")
    assert "✓" in python("check.py", cwd=folder)
    assert " passed" in python("-m", "pytest", "-p", "no:hypothesispytest", cwd=folder)


def test_a_saved_notebook_with_a_magic_and_a_helper(folder, right):
    (folder / "mine.py").write_text(right)
    (folder / "planning.ipynb").write_text(notebook_of("%pwd", "from mine import *"))
    assert "Public tests: 0/" not in python("check.py", cwd=folder)


def test_locked_files_cost_nothing_and_a_needed_one_is_named(folder, right):
    (folder / "data").mkdir()
    (folder / "data/one.csv").write_text("1")
    work = edited(right, "    residuals = []\n", "    residuals = []\n    gamma *= ONE\n")
    (folder / "planning.py").write_text(f"ONE = int(open('data/one.csv').read())\n{work}")
    names = "V.xlsx", "~$V.xlsx", "V.csv", "notes.txt", "old.py", "old.ipynb", "data/two.csv"
    others = [folder / name for name in (*names, "answers.md")]
    for path in others:
        path.touch()
    suite = replace(public_suite(folder), written={"contraction": 5})
    (folder / SUITE_FILE).write_text(suite.dumps())

    with locked(*others):
        assert "answers.md can't be opened" in python("check.py", cwd=folder)
    with locked(folder / "data/one.csv"):
        assert "one.csv can't be opened" in python("check.py", cwd=folder, status=1)
    with locked(folder / "planning.py"):
        assert "Close it in any other program" in python("check.py", cwd=folder, status=2)


def installed(version):
    pyenv = sorted(Path.home().glob(f".pyenv/versions/{version}.*/bin/python"))
    for program in filter(None, [*pyenv, shutil.which(f"python{version}")]):
        if subprocess.run([program, "-V"], capture_output=True).returncode == 0:
            return program
    return pytest.skip(f"needs Python {version}")


@pytest.mark.parametrize("version", ["2.7", "3.9", "3.10"])
def test_an_old_python_is_told_how_to_get_a_new_one(version, folder):
    said = python("check.py", cwd=folder, status=2, program=installed(version))
    assert f"{TOO_OLD} {version}." in said
    assert "python.org/downloads" in said


@pytest.mark.parametrize(
    ("tool", "start"),
    [
        ("pytest", "pytest.main(['-p', 'no:hypothesispytest'])"),
        ("IPython", "IPython.InteractiveShell.instance().run_cell('from check import check')"),
    ],
)
def test_pytest_and_the_notebook_say_so_too(tool, start, folder, monkeypatch):
    """An old Python here would lack these tools, so this one claims to be old to check.py alone."""
    monkeypatch.setenv("IPYTHONDIR", str(folder))
    check = folder / "check.py"
    check.write_text(check.read_text().replace("sys.version_info", "(3, 9)"))
    assert f"{TOO_OLD} 3.9." in python("-c", f"import {tool}; {start}", cwd=folder)
