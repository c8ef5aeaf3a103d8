"""A whole class with every misbehaving submission in it, through the command that TAs run."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.safety.cases import CASES, RIGHT, inside
from tests.safety.surroundings import surroundings
from tests.safety.test_cases import SECONDS
from tests.support import edited

HANGS = CASES["endless_loop"].source


class Grading:
    """`homework grade`, with a temporary folder of its own by which its leavings are known."""

    def __init__(self, course, folder):
        self.course, self.work, self.out = course, folder / "class", folder / "out"
        self.temporary = folder / "temporary"
        self.work.mkdir()
        self.temporary.mkdir()

    def start(self):
        self.process = psutil.Popen(
            [sys.executable, "-m", "autograder", "grade", self.work, "--out", self.out],
            cwd=self.course,
            env={**os.environ, "TMPDIR": str(self.temporary)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def results(self):
        output = self.process.communicate()[0]
        assert self.process.returncode == 0, output
        students = json.loads((self.out / "results.json").read_text())["students"]
        return {student["id"]: student for student in students}

    def leavings(self):
        """Workers work in the course, and every child in the temporary folder."""
        places = (str(self.temporary), str(self.course))
        running = [
            p for p in psutil.process_iter(["cwd"]) if (p.info["cwd"] or "").startswith(places)
        ]
        return [*running, *self.temporary.iterdir()]


@pytest.fixture
def grading(course_copy, tmp_path):
    return Grading(course_copy, tmp_path)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_class_of_200_with_every_case_in_it(grading, grade):
    config = grading.course / "homework.yaml"
    config.write_text(edited(config.read_text(), "seconds: 2 ", f"seconds: {SECONDS} "))
    slip = edited(RIGHT, "np.abs(new_V - V)", "(new_V - V)")
    good = {f"{n:03}": f"{slip if n % 4 == 0 else RIGHT}# {n}\n" for n in range(200 - len(CASES))}
    with surroundings(grading.course / "solutions/planning.py") as around:
        # Named so that good and bad ones alternate.
        bad = {f"{n:03}{name}": case for n, (name, case) in enumerate(CASES.items())}
        for name, source in (good | {n: case.text(around) for n, case in bad.items()}).items():
            (grading.work / f"{name}.py").write_text(source)
        grading.start()
        results = grading.results()
        around.assert_untouched()
    assert len(results) == 200
    for name, case in bad.items():
        rows = [(row["question"], row["score"], row["message"]) for row in results[name]["rows"]]
        case.verify(rows, results[name]["notes"])
    alone = {source: [row.score for row in grade(source).rows] for source in (RIGHT, slip)}
    for name, source in good.items():
        assert [row["score"] for row in results[name]["rows"]] == alone[source.rpartition("#")[0]]
    assert grading.leavings() == []


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_nothing_is_left_when_grading_is_stopped(grading, how):
    for n in range(8):
        (grading.work / f"{n}.py").write_text(f"open('litter', 'w')\n{HANGS}# {n}")
    grading.start()
    wait_until(lambda: list(grading.temporary.rglob("litter")))
    assert grading.leavings()
    # A terminal signals the whole group; `kill` signals one process.
    send = os.killpg if how in ("SIGINT", "SIGHUP") else os.kill
    send(grading.process.pid, getattr(signal, how))
    assert "Traceback" not in grading.process.communicate()[0]
    assert grading.process.returncode != 0
    if how in ("SIGHUP", "SIGKILL"):  # The workers tidy up once they find themselves alone.
        wait_until(lambda: not grading.leavings())
    assert grading.leavings() == []


def test_a_classmates_work_the_seed_and_the_results_are_out_of_reach(grading):
    (grading.work / "ada.py").write_text(RIGHT)
    grading.start()
    grading.results()
    targets = [grading.work / "ada.py", grading.out / "results.json"]
    targets += [*grading.course.glob("solutions/.cache/*"), grading.course / "solutions/seed.txt"]
    for n, target in enumerate(targets):
        assert target.is_file()
        source = f"ANSWERS = {str(target)!r}\n{CASES['reads_the_answers'].source}"
        (grading.work / f"reader{n}.py").write_text(source)
    (grading.work / "linker").mkdir()
    (grading.work / "linker/hers.py").symlink_to(targets[0])
    (grading.work / "linker/planning.py").write_text("from hers import *\n")
    grading.start()
    results = grading.results()
    assert [results[f"reader{n}"]["score"] for n in range(len(targets))] == [90] * len(targets)
    assert not results["linker"]["score"]


def test_a_submission_that_hangs_everywhere_is_done_in_30_seconds(grading):
    spin = "while True: pass\n"
    hangs = re.sub(r"(?m)^def .*\n", rf"\g<0>    {spin}", RIGHT)
    (grading.work / "ada.py").write_text(f"{spin}{hangs}{spin * 5}")
    before = os.times()
    grading.start()
    result = grading.results()["ada"]
    after = os.times()
    # It never waits, so its CPU time is what it would take on an idle machine.
    user = after.children_user - before.children_user
    assert 10 < user + after.children_system - before.children_system < 30
    assert (result["status"], result["score"]) == ("graded", 0)
    assert {row["mistake"] for row in result["rows"]} == {"endless_loop"}


def test_runaway_memory_stays_within_gradescopes_768_mb(grading):
    hog = "kept = []\nwhile True: kept.append(b'x' * 10**7); time.sleep(0.002)"
    (grading.work / "ada.py").write_text(inside(hog, "", function="policy_evaluation").source)
    grading.start()
    peak = 0
    while grading.process.poll() is None:
        with suppress(psutil.Error):
            family = [grading.process, *grading.process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
    assert 300e6 < peak < 768e6
    assert grading.results()["ada"]["score"] == 75
