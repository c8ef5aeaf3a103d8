"""An output folder of version 0.1.0 still opens, whole.

The zip holds a made-up Moodle class, its worksheet, and the `out/` that 0.1.0 wrote for them. The
adjustments gave Bo (32) a score and a comment, and Cy (33) a time. That file was then deleted.
"""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.authoring.freeze import freeze
from autograder.classroom.grade_class import grade_class
from autograder.errors import InputError
from tests.classroom.downloads import RIGHT, grades, late_policy, save, scores, student


@pytest.fixture(scope="module")
def small(course):
    return replace(freeze(course.with_only("stopping_threshold")), title="A made-up class")


@pytest.fixture
def run(tmp_path, small):
    shutil.unpack_archive(Path(__file__).with_name("graded_by_0.1.0.zip"), tmp_path)
    work, out = tmp_path / "class", tmp_path / "out"
    return lambda **options: grade_class(work, out, small, late=late_policy(), **options)


def test_the_same_inputs_give_the_same_grades(tmp_path, run):
    names = ("grades.csv", "gradebook.csv")
    before = [(tmp_path / "out" / name).read_bytes() for name in names]
    run(gradebook=tmp_path / "worksheet.csv")
    assert [(tmp_path / "out" / name).read_bytes() for name in names] == before


def test_its_adjustments_and_times_are_remembered(run):
    summary = run()
    assert scores(summary) == {"31": 9, "32": 7, "33": 0, "34": 0}
    assert student(summary, "32").comment == "See me"
    assert not (summary.out / "gradebook.csv").exists()


def test_its_scores_and_times_stay_tied_to_the_work_they_were_for(tmp_path, run):
    for folder in (tmp_path / "class").iterdir():
        shutil.rmtree(folder)
        save(folder / "planning.py", RIGHT)
    summary = run(gradebook=tmp_path / "worksheet.csv")
    assert set(scores(summary).values()) == {None}
    assert "Their work has changed" in student(summary, "31").reason
    assert all("given for other work" in student(summary, id).reason for id in ("32", "33"))


def test_its_grades_are_kept_when_a_student_or_an_adjustment_goes(tmp_path, run):
    shutil.rmtree(tmp_path / "class/Di_34_assignsubmission_file")
    summary = run(adjustments=[save(tmp_path / "none.csv", "id\n")])
    assert (summary.absent, summary.unadjusted) == (["34"], ["32", "33"])
    (kept,) = (summary.out / "earlier").iterdir()
    assert grades(kept)["32"]["score"] == "7"
    assert not (summary.out / "feedback/34.html").exists()


def test_a_file_edited_since_is_left_alone(tmp_path, run):
    save(tmp_path / "out/grades.csv", "edited")
    with pytest.raises(InputError, match="edited since"):
        run()
