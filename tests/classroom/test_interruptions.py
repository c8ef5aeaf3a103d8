"""Another run, Ctrl-C, a damaged cache and a full disk never change a grade."""

import os
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from autograder.atomic_write import write_atomically
from autograder.authoring import freeze
from autograder.classroom.grade_class import grade_class
from autograder.errors import InputError
from tests.classroom.downloads import RIGHT, STUB, save, scores

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /dev/full")
SCORES = {"ada": 10, "bo": 0}


@pytest.fixture(scope="module")
def small(course):
    return freeze.freeze(course.with_only("stopping_threshold"))


@pytest.fixture
def grade(tmp_path, small):
    work = save(tmp_path / "class", {"ada.py": RIGHT, "bo.py": STUB})
    return lambda **options: grade_class(work, tmp_path / "out", small, jobs=1, **options)


@pytest.fixture
def script(tmp_path, small, grade):
    """The command that grades the same class in another process, after running `setup`."""
    save(tmp_path / "suite.json", small.dumps())
    program = """
import os, signal, sys, time
from pathlib import Path
from {module} import grade_class
from autograder.judge.suite.model import Suite
here, progress = Path(sys.argv[1]), lambda done, total: None
signal.signal(signal.SIGINT, signal.default_int_handler)
{setup}
grade_class(here / "class", here / "out", Suite.load(here / "suite.json"), progress=progress)
"""
    return lambda setup: [
        *(sys.executable, "-c", program.format(module=grade_class.__module__, setup=setup)),
        str(tmp_path),
    ]


@pytest.mark.parametrize("folder", ["new", "used"])
def test_a_second_run_is_refused_until_the_first_is_killed(grade, script, folder):
    if folder == "used":
        grade()
    command = script("progress = lambda *_: (print(flush=True), time.sleep(60))")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as first:
        try:
            assert first.stdout.readline()
            with pytest.raises(InputError, match="Another run is grading into"):
                grade()
        finally:
            first.kill()
    assert scores(grade()) == SCORES


def test_the_lock_is_held_while_workers_come_and_go(grade):
    def run_again(done, total):
        with pytest.raises(InputError, match="Another run"):
            grade()

    assert scores(grade(progress=run_again)) == SCORES


@linux_only
@pytest.mark.parametrize("when", ["before", "after_in_parent"])
def test_ctrl_c_while_a_worker_starts_stops_the_run(tmp_path, script, when):
    interrupt = "lambda: (os.kill(os.getpid(), signal.SIGINT), time.sleep(0.05))"
    command = script(f"os.register_at_fork({when}={interrupt})")
    assert subprocess.run(command, capture_output=True, timeout=60).returncode == -signal.SIGINT
    assert not (tmp_path / "out/grades.csv").exists()


DAMAGE = {
    "emptied": lambda data: b"",
    "binary": lambda data: bytes(range(256)),
    "cut short": lambda data: re.sub(rb"(?m).{9}$", b"", data),
    "another shape": lambda data: re.sub(rb"\{.*\}", b'{"status": "graded", "rows": []}', data),
    "a list": lambda data: b"[]",
    "a number changed": lambda data: re.sub(rb"(\d)\.0", rb"\1.5", data),
}


@pytest.mark.parametrize("damage", [*DAMAGE, "a folder"])
def test_damaged_results_are_graded_again(grade, damage):
    journal = grade().out / ".homework/journal.txt"
    if damage == "a folder":
        journal.unlink()
        save(journal, {"file": b""})
    else:
        save(journal, DAMAGE[damage](journal.read_bytes()))
    summary = grade()
    assert (summary.reused, scores(summary)) == (0, SCORES)
    assert grade().reused == 2


@pytest.mark.parametrize("damage", [*DAMAGE, "another course's"])
def test_a_damaged_suite_is_frozen_again(course, course_copy, suite, monkeypatch, damage):
    built = []
    monkeypatch.setattr(freeze, "freeze", lambda course: built.append(course) or suite)
    (cached,) = (course_copy / "solutions/.cache").iterdir()
    if damage in DAMAGE:
        save(cached, DAMAGE[damage](cached.read_bytes()))
    else:
        freeze.save_to_cache(replace(suite, hash="other"), cached.parent)
        cached.with_name("other.json").replace(cached)
    for _ in range(2):
        assert freeze.frozen(replace(course, root=course_copy)).dumps() == suite.dumps()
    assert len(built) == 1


@linux_only
def test_a_full_output_disk_is_named(tmp_path, grade):
    journal = tmp_path / "out/.homework/journal.txt"

    def fill(done, total):
        if not done:
            journal.symlink_to("/dev/full")

    with pytest.raises(InputError, match=r"Can't write to .*out: No space left on device"):
        grade(progress=fill)
    journal.unlink()
    assert scores(grade()) == SCORES


@linux_only
def test_a_full_disk_leaves_the_old_file_whole(tmp_path):
    path = save(tmp_path / "grades.csv", "old")
    (tmp_path / f".partial-{os.getpid()}").symlink_to("/dev/full")
    with pytest.raises(OSError, match=r"No space left on device: .*grades\.csv"):
        write_atomically(path, b"new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@linux_only
@pytest.mark.parametrize("when", ["from the start", "while grading"])
def test_nothing_graded_on_a_full_temporary_disk_is_kept(grade, monkeypatch, when):
    parent, usage = os.getpid(), shutil.disk_usage(".")

    def disk_usage(path):
        return (
            usage if when == "while grading" and os.getpid() == parent else usage._replace(free=0)
        )

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", disk_usage)
        with pytest.raises(InputError, match=r"is full.*Free some space"):
            grade()
    summary = grade()
    assert (summary.reused, scores(summary)) == (0, SCORES)
