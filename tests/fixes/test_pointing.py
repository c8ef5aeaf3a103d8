"""Each way in shows students the line, and only staff the edit."""

import json
import zipfile
from dataclasses import replace
from io import BytesIO

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.authoring.config import load_config
from autograder.publish.release import build
from tests.support import edited

LOOK = "Look at planning.py, line 32:  residuals.append((new_V - V).max())"


@pytest.fixture
def wrong(right):
    return edited(right, "np.abs(new_V - V)", "(new_V - V)")


def test_the_check_names_the_line_after_the_verdicts(wrong, student_folder, run):
    (student_folder / "planning.py").write_text(wrong)
    quick = run("check.py", "--quick", cwd=student_folder, status=1)
    full = run("check.py", cwd=student_folder, status=1)
    assert "Look at" not in quick
    assert full.startswith(quick)
    assert f"value_iteration\n  {LOOK}\n    Likely cause:" in full
    assert "abs(" not in full.removeprefix(quick)


def test_the_notebook_names_the_line(wrong, student_folder):
    cells = [wrong, "from check import check", "check('value_iteration')", "check(quick=True)"]
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(book, resources={"metadata": {"path": student_folder}}).execute()
    verdicts, *rest = book.cells[2].outputs
    assert "✗ value_iteration" in verdicts.data["text/plain"]
    assert LOOK.replace("planning.py", "In [1]") in "".join(each.text for each in rest)
    assert len(book.cells[3].outputs) == 1


def test_gradescope_names_the_line_on_public_tests(wrong, published, run, tmp_path):
    (file := tmp_path / "planning.py").write_text(wrong)
    run("-m", "otter", "run", "-a", published / "autograder.zip", file, cwd=tmp_path)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"]
    told = {(test["visibility"], test["status"]) for test in tests if LOOK in test["output"]}
    assert told == {("visible", "failed")}


def test_an_instructor_can_turn_it_off(wrong, course, suite, run, tmp_path):
    settings = (course.root / "homework.yaml").read_text()
    (file := tmp_path / "homework.yaml").write_text(edited(settings, "# point_at", "point_at"))
    assert (suite.point_at_lines, load_config(file).point_at_lines) == (True, False)
    files = build(course, replace(suite, point_at_lines=False))
    zipfile.ZipFile(BytesIO(files["student.zip"])).extractall(folder := tmp_path / "hw")
    assert not (folder / "autograder/fixes").exists()
    (folder / "planning.py").write_text(wrong)
    assert run("check.py", cwd=folder, status=1) == run("check.py", "--quick", cwd=folder, status=1)


def test_staff_see_the_edit_and_no_mark_changes(right, course_copy, run, tmp_path):
    (file := tmp_path / "planning.py").write_text(edited(right, "V = new_V", "V = new_v"))
    shown = run("-m", "autograder", "check", file, "--suggest-fixes", cwd=course_copy, status=1)
    assert "value_iteration would earn 35/35 instead of 0" in shown
    assert "\n-        V = new_v\n+        V = new_V\n" in shown

    def grade(*options):
        run("-m", "autograder", "grade", file, "--out", tmp_path / "out", *options, cwd=course_copy)
        return json.loads((tmp_path / "out/results.json").read_text())["students"][0]

    plain, searched, again = grade(), grade("--suggest-fixes"), grade()
    assert searched == again
    assert searched | {"fixes": None} == plain
    assert [(f["question"], f["fixed_score"]) for f in searched["fixes"]] == [
        ("value_iteration", 35)
    ]
    assert "V = new_V" not in (tmp_path / "out" / searched["feedback"]).read_text()
