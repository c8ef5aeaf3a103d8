"""One judge: every way in gives each row the same verdict. Otter is the real one."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from autograder.authoring.freeze import frozen
from autograder.authoring.stubs import stubs_of
from autograder.publish.release import build
from tests.support import edited, notebook_of, score


@pytest.fixture(params=["reference", "stubs", "mistaken"])
def work(request, suite, right):
    sources = {
        "reference": (suite.staff[suite.reference], 100),
        "stubs": (stubs_of(suite).script, 0),
        "mistaken": (edited(right, "np.abs(new_V - V)", "(new_V - V)"), 92.3),
    }
    return sources[request.param]


def otter_run(run, dist, submission):
    run("-m", "otter", "run", "-a", dist / "autograder.zip", submission, cwd=dist)
    return json.loads((dist / "results.json").read_text())


def test_every_interface_agrees(work, student_folder, course_copy, published, run, tmp_path):
    source, points = work
    (file := student_folder / "planning.py").write_text(source)

    run("-m", "autograder", "grade", file, "--out", tmp_path / "out", cwd=course_copy)
    (student,) = json.loads((tmp_path / "out/results.json").read_text())["students"]
    assert (student["score"], student["max_score"]) == (points, 100)
    rows = student["rows"]
    public = [row for row in rows if not row["hidden"]]
    passed = [row["score"] == row["max_score"] for row in public]
    status = int(points < 100)

    checked = run("check.py", "--all", cwd=student_folder, status=status)
    assert "Only the public tests ran. 48 more points" in checked
    assert "Traceback" not in checked
    if points:
        assert [mark == "✓" for mark in re.findall(r"^[✓✗]", checked, re.MULTILINE)] == passed
    else:
        assert checked.count("Not started") == len(public)
    checked = run("check.py", cwd=student_folder, status=status)
    by_staff = run("-m", "autograder", "check", file, cwd=course_copy, status=status)
    assert by_staff.endswith(checked)

    tested = run(
        "-m", "pytest", "-v", "-p", "no:hypothesispytest", cwd=student_folder, status=status
    )
    assert [word == "PASSED" for word in re.findall(r"\] (PASSED|FAILED)", tested)] == passed
    assert "48 more points" in tested

    for test, row in zip(otter_run(run, published, file)["tests"], rows, strict=True):
        assert test["name"] == f"{row['question']} · {row['name']}"
        assert (test["score"], test["max_score"]) == (row["score"], row["max_score"])
        assert test["visibility"] == ("after_published" if row["hidden"] else "visible")
        assert re.sub(r"\nLook at .*", "", test["output"]).endswith(row["message"])


def test_otter_check_gives_the_judges_verdicts(student_folder, right, run, grade):
    source = edited(right, "np.abs(new_V - V)", "(new_V - V)")
    (student_folder / "planning.py").write_text(source)
    output = run("-m", "otter", "check", "planning.py", "-q", "value_iteration", cwd=student_folder)
    rows = [r for r in grade(source).rows if r.question == "value_iteration" and not r.hidden]
    assert [m == "✅" for m in re.findall("[✅❌]", output)] == [row.passed for row in rows]
    assert "keeps the sign of the change" in output


def test_the_student_needs_numpy_alone_and_no_unix_call(student_folder, right, tmp_path):
    (student_folder / "planning.py").write_text(right)
    (only := tmp_path / "only").mkdir()
    for package in Path(np.__file__).parents[1].glob("numpy*"):
        (only / package.name).symlink_to(package)
    windows_lacks = "fork, os.killpg, os.setsid, os.getuid, os.sched_getaffinity"
    script = (
        f"import os, runpy, sys; sys.path[:0] = ['.', {str(only)!r}]\n"
        f"for name in {windows_lacks.replace('os.', '').split(', ')}: vars(os).pop(name, None)\n"
        "sys.modules.update(resource=None, fcntl=None)\n"
        "runpy.run_path('check.py', run_name='__main__')"
    )
    done = subprocess.run(
        [sys.executable, "-S", "-c", script],
        cwd=student_folder,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="utf-8",
    )
    assert "Public tests: 52/52" in done.stdout, done.stderr


def test_a_student_who_mistypes_a_question_is_shown_the_names(student_folder, run):
    assert "Try: policy_evaluation," in run(
        "check.py", "valueiteration", cwd=student_folder, status=2
    )


def test_the_zips_are_laid_out_as_gradescope_and_students_need(published, course):
    with zipfile.ZipFile(published / "autograder.zip") as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o777 == 0o755
            assert archive.read(script).startswith(b"#!")
        assert "token" not in json.loads(archive.read("otter_config.json"))
    with zipfile.ZipFile(published / "student.zip") as archive:
        contents = b"".join(map(archive.read, archive.namelist()))
    for secret in (course.seed, "hidden_history", "np.linalg.solve", "(P @ V)"):
        assert secret.encode() not in contents


def test_the_handout_is_one_page_that_needs_no_network(published):
    page = (published / "handout.html").read_text()
    assert page.count('src="data:image/png') == 6
    assert "<math" in page
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_the_notebook_runs_checks_draws_and_is_graded(student_folder, suite, published, run, grade):
    book = nbformat.read(student_folder / "planning.ipynb", 4)
    stubs = [cell for cell in book.cells if "raise NotImplementedError" in cell.source]
    assert len(stubs) == 4
    stubs[0].source = suite.staff[suite.reference]
    book.cells = [cell for cell in book.cells if cell not in stubs[1:]]
    otter = "import otter\nprint(otter.Notebook().check('policy_iteration').passed_all)"
    book.cells.append(nbformat.v4.new_code_cell(otter))
    NotebookClient(book, resources={"metadata": {"path": student_folder}}).execute()

    outputs = [output for cell in book.cells for output in cell.get("outputs", [])]
    shown = [output.get("data", {}) for output in outputs]
    assert sum("image/png" in data for data in shown) == 6
    verdicts = "".join(data.get("text/plain", "") for data in shown)
    assert (verdicts.count("✓"), verdicts.count("✗")) == (8, 0)
    assert "No saved file here holds your work" in verdicts  # As on Colab.
    assert outputs[-1].text == "True\n"

    nbformat.write(book, file := student_folder / "planning.ipynb")
    assert "Checking planning.ipynb" in run("check.py", cwd=student_folder)
    graded = grade({"planning.ipynb": file.read_bytes()})
    assert (score(graded), graded.notes) == (100, [])
    assert sum(test["score"] for test in otter_run(run, published, file)["tests"]) == 100


def test_the_notebooks_check_says_when_the_saved_file_differs(student_folder, right):
    stale = "def stopping_threshold(epsilon, gamma): return epsilon"
    (student_folder / "planning.ipynb").write_text(notebook_of(right, stale))
    cells = [stale, right, "from check import check", "check()", "check(saved=True)"]
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(book, resources={"metadata": {"path": student_folder}}).execute()
    in_kernel, saved = (cell.outputs[0].data["text/plain"] for cell in book.cells[-2:])
    assert "planning.ipynb differs from the cells that you have run, in stopping_t" in in_kernel
    assert ("✗" in in_kernel, "✗" in saved) == (False, True)


def test_a_course_with_every_question_gives_the_reference_full_marks(course, run, tmp_path):
    every = course.with_every_question()
    suite = frozen(every)
    for name, content in build(every, suite).items():
        (tmp_path / name).write_bytes(content)
    (file := tmp_path / "planning.py").write_text(suite.staff[suite.reference])
    tests = otter_run(run, tmp_path, file)["tests"]
    assert len(suite.questions) == 16
    assert all(test["score"] == test["max_score"] > 0 for test in tests)
    assert "whether each example is legal" in (tmp_path / "handout.html").read_text()

    zipfile.ZipFile(tmp_path / "student.zip").extractall(folder := tmp_path / "hw")
    assert "Public tests: 0/" in run("check.py", cwd=folder, status=1)
    assert "finite_horizon" in run("check.py", "backward_induction", cwd=folder, status=1)
    file.replace(folder / "planning.py")
    run("check.py", cwd=folder)


def test_one_students_own_folder_is_one_submission(student_folder, course_copy, right, run):
    (student_folder / "mine.py").write_text(right)
    (student_folder / "planning.py").write_text("from mine import *\n")
    run("-m", "autograder", "grade", student_folder, "--out", "out", cwd=course_copy)
    students = json.loads((course_copy / "out/results.json").read_text())["students"]
    assert [(student["id"], student["score"]) for student in students] == [("hw", 100)]
