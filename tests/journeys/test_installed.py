"""The product as it is installed, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from autograder import __version__
from tests.support import edited, notebook_of


def call(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(course, tmp_path):
    """The working tree as a fresh repository, with a seed left lying in it."""
    unwanted = shutil.ignore_patterns(".venv", ".git", ".*cache", "__pycache__", "demo", "dist")
    shutil.copytree(course.root, copy := tmp_path / "repository", ignore=unwanted)
    (copy / "solutions/seed.txt").write_text("a developer's seed")
    call("git", "init", "-q", cwd=copy)
    call("git", "add", ".", cwd=copy)
    call(
        "git",
        "-c",
        "user.name=T",
        "-c",
        "user.email=t@example.edu",
        "commit",
        "-qm",
        "All",
        cwd=copy,
    )
    return copy


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_init_grade_publish_and_otter_run(origin, repository, right, tmp_path):
    if origin == "wheel":
        call(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, cwd=repository)
        (package,) = tmp_path.glob("*.whl")
        names = zipfile.ZipFile(package).namelist()
        assert {name.split("/")[0] for name in names} == {
            "autograder",
            "mdp_homework_otter_run.pth",
            f"mdp_homework-{__version__}.dist-info",
        }
        assert not [name for name in names if "seed.txt" in name or ".cache" in name]
    else:
        package = f"git+{repository.as_uri()}"
    # The dependencies are borrowed from this environment, which saves minutes of downloads.
    venv.create(environment := tmp_path / "venv", symlinks=True)
    python, homework = environment / "bin/python", environment / "bin/homework"
    call(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        package,
        cwd=tmp_path,
    )
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(repository)

    call(homework, "init", "hw", cwd=tmp_path)
    course = tmp_path / "hw"
    questions = "  stopping_threshold: 7\n  policy_evaluation: 5\n"
    (course / "homework.yaml").write_text(f"title: Mine\nmodule: planning\nquestions:\n{questions}")
    with (course / "environments/__init__.py").open("a") as file:
        file.write("NOWHERE = float('inf')\n")
    (tmp_path / "class").mkdir()
    source = edited(right, "return np.inf", "return __import__('environments').NOWHERE")
    (tmp_path / "class/ada.py").write_text(source)

    assert str(course) in call(homework, "grade", "../class", "--out", "out", cwd=course)
    (student,) = json.loads((course / "out/results.json").read_text())["students"]
    assert (student["id"], student["score"], student["max_score"]) == ("ada", 12, 12)
    assert "Next:" in call(homework, "publish", "--out", "dist", cwd=course)
    with zipfile.ZipFile(course / "dist/student.zip") as archive:
        assert b"NOWHERE" in archive.read("environments/__init__.py")
        assert b"def value_iteration" not in archive.read("planning.py")
    if origin == "wheel":
        otter_run_agrees_with_grade(python, course, right)


def otter_run_agrees_with_grade(python, course, right):
    """Stock Otter gives up on each of these. Only an installed package can step in early enough."""
    wrong = edited(right, "return np.inf", "return 0.0")
    submissions = {
        "helper": {"planning.py": "from mine import *", "mine.py": wrong},
        "nested": {"hw/planning.py": "from tests.mine import *", "hw/tests/mine.py": right},
        "notebooks": {"planning.ipynb": notebook_of(right), "notes.ipynb": notebook_of("1")},
    }
    (course / "zips").mkdir()
    for name, files in submissions.items():
        with zipfile.ZipFile(course / f"zips/{name}.zip", "w") as archive:
            for path, text in files.items():
                archive.writestr(path, text)
    call(python, "-m", "autograder", "grade", "zips", "--out", "zipped", cwd=course)
    students = json.loads((course / "zipped/results.json").read_text())["students"]
    assert [student["score"] == 12 for student in students] == [False, True, True]
    for student in students:
        sent = f"zips/{student['id']}.zip"
        call(python, "-m", "otter", "run", "-a", "dist/autograder.zip", sent, cwd=course)
        tests = json.loads((course / "results.json").read_text())["tests"]
        assert [test["score"] for test in tests] == [row["score"] for row in student["rows"]]
