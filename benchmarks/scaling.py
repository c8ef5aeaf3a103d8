"""The parts that might grow faster than their job: LMS readers, the bank, the report."""

import shutil
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from autograder.authoring.course import Course
from autograder.authoring.freeze import freeze
from autograder.classroom.intake.download import open_download
from autograder.classroom.run.grade_one import grade_one
from autograder.judge.submission.unpack import read_nodes
from autograder.sandbox.confinement import confined
from benchmarks.classes import vectorised

NAMES: dict[str, Callable[[int], str]] = {
    "Canvas": lambda n: f"madeup_{n}_{n + 90000}_planning.py",
    "Moodle": lambda n: f"Made Up_{n}_assignsubmission_file/planning.py",
    "Blackboard": lambda n: f"Planning_user{n}_attempt_2031-03-04-05-06-07_planning.py",
    "Brightspace": lambda n: f"{n}-7700 - Made Up - Mar 4, 2031 105 PM/planning.py",
    "Gradescope": lambda n: f"assignment_1_export/submission_{n}/planning.py",
    "plain": lambda n: f"student{n}/planning.py",
}
METADATA = """submission_{0}:
  :submitters:
  - :name: Made Up
    :sid: '{0}'
    :email: user{0}@example.edu
  :created_at: 2031-03-04 05:06:07.123456000 Z
"""


def lms_readers(root: Path) -> Iterator[tuple[str, float, float]]:
    """Seconds a student to recognise a download and read every file, for two sizes of class."""
    for lms in NAMES:
        yield lms, _read(root / "download.zip", lms, 500), _read(root / "download.zip", lms, 5000)


def _read(path: Path, lms: str, size: int) -> float:
    numbers = range(1, size + 1)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in numbers:
            archive.writestr(NAMES[lms](number), vectorised(number))
        if lms == "Gradescope":
            metadata = "".join(map(METADATA.format, numbers))
            archive.writestr("assignment_1_export/submission_metadata.yml", metadata)
    began = time.perf_counter()
    with open_download(path, "planning") as download:
        read = [read_nodes(each.attempts[-1].nodes) for each in download.submissions]
    assert (download.lms.name, len(read)) == (lms, size)
    return (time.perf_counter() - began) / size


def bank_questions(course: Course) -> Iterator[tuple[str, float, float]]:
    """Seconds to freeze each question alone, and to grade the reference on it."""
    for name in course.with_every_question().config.questions:
        began = time.perf_counter()
        suite = freeze(course.with_only(name))
        freezing = time.perf_counter() - began
        files = {"planning.py": suite.staff[suite.reference].encode()}
        with confined(suite, []) as spawn:
            began = time.perf_counter()
            assert all(row.passed for row in grade_one(suite, files, None, spawn).rows)
            yield name, freezing, time.perf_counter() - began


def seconds_to_open(page: Path) -> float:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page()
        began = time.perf_counter()
        tab.goto(page.as_uri())
        tab.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
        return time.perf_counter() - began
