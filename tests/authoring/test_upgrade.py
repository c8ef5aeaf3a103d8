"""Upgrading a course that `homework init` made in version 0.1.0."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.authoring.config import load_config
from autograder.authoring.course import copy_course, find_course
from autograder.authoring.origin import (
    LOCK,
    SEED_FILE,
    Origin,
    bundled_course,
    course_files,
    digest,
    origin_of,
)
from autograder.authoring.upgrade import TO_MERGE, upgrade, upgrade_notice
from autograder.authoring.upgrade_points import with_new_tests
from autograder.errors import InputError
from tests.authoring.tiny_courses import DOUBLE, HEADER, Tiny
from tests.authoring.tiny_courses import tests as question
from tests.support import edited

YAML = """title: Mine
module: planning
questions:
  policy_evaluation:  # Week 3
    rover_values: 4  # We did this one in class.
    action_indices: 3
    probabilities: 3
    negative_values: 1
    edge_cases: 1
    high_discount: 0
    no_side_effects: 1
    hidden_action_indices: 4
    hidden_probabilities: 4
    hidden_edge_cases: 2
    hidden_high_discount: 1
    hidden_side_effects: 1
  doubling: 5
"""
# It takes too few sweeps for a high discount.
SLIP = """import numpy as np
def policy_evaluation(R, P, gamma, policy):
    pi = np.eye(R.shape[1])[policy] if np.ndim(policy) == 1 else policy
    V = np.zeros(len(R))
    for _ in range(1000):
        V = (pi * (R + gamma * (P @ V).T)).sum(axis=1)
    return V
"""


@pytest.fixture
def old(tmp_path):
    zipfile.ZipFile(Path(__file__).with_name("made_by_0.1.0.zip")).extractall(tmp_path / "old")
    (tmp_path / "old" / SEED_FILE).write_text("last term's seed")
    return tmp_path / "old"


def append(path, text):
    path.write_text(path.read_text() + text)


def test_the_record_of_the_first_release_is_true(old):
    assert origin_of(old) == Origin.of_release(old, "0.1.0")


def test_an_edited_course_loses_nothing_publishes_and_gives_the_new_marks(old, run, tmp_path):
    (old / "homework.yaml").write_text(YAML)
    append(old / "assignment/handout.md", "\nOffice hours are on Fridays.\n")
    append(old / "solutions/planning.py", f"\n\n{DOUBLE}")
    (old / "solutions/questions/doubling.py").write_text(HEADER + question('"double"', "Case(x=2)"))
    (old / "solutions/alternatives/talkative.py").unlink()
    resaved = old / "solutions/questions/policy_evaluation.py"
    resaved.write_bytes(resaved.read_bytes().replace(b"\n", b"\r\n"))
    own = ["assignment/handout.md", "solutions/planning.py", "solutions/questions/doubling.py"]
    before = {name: (old / name).read_bytes() for name in (*own, SEED_FILE)}
    (tmp_path / "class").mkdir()
    (tmp_path / "class/right.py").write_bytes(before["solutions/planning.py"])
    (tmp_path / "class/slip.py").write_text(SLIP + DOUBLE)

    def homework(*arguments):
        return run("-m", "autograder", *arguments, "--course", old, cwd=tmp_path)

    def grade():
        output = homework("grade", "class", "--out", "out")
        return output, json.loads((tmp_path / "out/results.json").read_text())["students"]

    output, (right, slip_before) = grade()
    assert "Run `homework upgrade`" in output
    assert right["score"] == 30

    report = homework("upgrade")
    assert {name: (old / name).read_bytes() for name in before} == before
    assert (old / "homework.yaml.before-0.2.0").read_text() == YAML
    latest, now = course_files(bundled_course()), course_files(old)
    differing = {name for name in latest.keys() | now if latest.get(name) != now.get(name)}
    assert differing == {*own, "homework.yaml", "solutions/alternatives/talkative.py"}
    for name in own[:2]:
        assert f"- {name}\n" in report
        assert (old / TO_MERGE / name).read_bytes() == latest[name]
    points = find_course(old).config.questions["policy_evaluation"]
    assert (sum(points.values()), points["high_discount"]) == (pytest.approx(25), 0)
    assert points["rover_values"] == pytest.approx(points["hidden_probabilities"], abs=0.011)
    assert points["random_worlds"] > 0
    assert "  # We did this one in class." in (old / "homework.yaml").read_text()

    assert "Wrote student.zip" in homework("publish", "--out", "dist")
    handout = zipfile.ZipFile(tmp_path / "dist/student.zip").read("handout.md")
    assert b"Office hours are on Fridays." in handout
    output, (right, slip) = grade()
    assert "Left to merge" in output
    assert "Run `homework upgrade`" not in output
    assert right["score"] == 30
    assert {row["name"] for row in slip["rows"]} == {*points, "t0"} - {"high_discount"}
    assert slip_before["score"] != slip["score"] < 30


def test_points_that_nobody_edited_become_the_new_defaults(old, course, tmp_path):
    text = edited((old / "homework.yaml").read_text(), "title: Planning", "title: Our planning")
    copy_course(new := tmp_path / "new")
    (path := new / "homework.yaml").write_text(text)
    path.write_text(with_new_tests(find_course(new), origin_of(old), origin_of(new))[0])
    assert load_config(path).questions == course.config.questions


@pytest.mark.parametrize(
    "points", [" {T0: 6, gone: 3}  # Kept\n", "\r\n    T0: 6  # Kept\r\n    gone: 3\r\n"]
)
def test_points_are_shared_in_any_layout(tmp_path, points):
    tiny = Tiny(DOUBLE, question('"double"', "Case(x=1)", "Case(x=2)"))
    course = find_course(
        replace(tiny, yaml=f"module: hw\nquestions:\n  q:{points}").write(tmp_path)
    )
    text, _ = with_new_tests(course, *[Origin("0", {}, {})] * 2)
    (tmp_path / "homework.yaml").write_bytes(text.encode())
    assert find_course(tmp_path).config.questions == {"q": {"t0": 4.5, "t1": 4.5}}
    assert "# Kept" in text


def test_an_upgrade_that_would_break_the_course_changes_nothing(old):
    (old / "homework.yaml").write_text("title: T\nmodule: planning\nquestions: {mine: 1}")
    (old / "solutions/questions/mine.py").write_text("from solutions.questions._bank import gone\n")
    before = course_files(old)
    with pytest.raises(InputError, match=r"Nothing was upgraded.*\nsolutions/questions/mine.py"):
        upgrade(find_course(old))
    assert course_files(old) == before
    assert not (old / LOCK).exists()


def test_a_new_course_is_current_until_a_later_release(tmp_path):
    copy_course(root := tmp_path / "new")
    (root / "homework.yaml").write_text(
        "{title: T, module: hw, questions: {stopping_threshold: 1}}"
    )
    assert upgrade_notice(root) == ""
    origin, name = origin_of(root), "assignment/questions/long_chain.md"
    (root / name).write_text("An earlier release's text")
    origin.files[name] = digest((root / name).read_bytes())
    (root / LOCK).write_bytes(origin.dumps())
    assert "homework upgrade" in upgrade_notice(root)
    assert "Files written: 1." in upgrade(find_course(root))
    assert (root / name).read_bytes() == (bundled_course() / name).read_bytes()
    assert upgrade(find_course(root)) == "The course is up to date."

    (root / LOCK).write_bytes(replace(origin, version="99").dumps())
    with pytest.raises(InputError, match="This course is of version 99"):
        upgrade(find_course(root))


def test_a_course_written_from_nothing_has_nothing_to_upgrade(tmp_path):
    Tiny(DOUBLE, question('"double"', "Case(x=1)")).write(tmp_path)
    assert upgrade_notice(tmp_path) == ""
    assert "nothing to upgrade" in upgrade(find_course(tmp_path))
