"""A busy or broken machine costs no marks, and code can't pass its own faults off on it."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace

import pytest

from autograder.errors import GraderFault
from autograder.judge.execution.process import Spawned
from autograder.judge.run_suite import judge
from autograder.judge.submission.program import Program
from tests.support import causes, edited, lost, score

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's own calls")
START = "def stopping_threshold(epsilon, gamma):\n"


def starting_with(right, code):
    return edited(right, START, f"{START}    {code}\n")


@on_linux
def test_waiting_for_a_core_is_not_counted(suite, right):
    """Each call takes a third of its limit in CPU time, and three times the limit by the clock."""
    core = {min(os.sched_getaffinity(0))}
    spin = "import time; end = time.process_time() + 0.1\n    while time.process_time() < end: pass"
    (task,) = (task for task in suite.tasks if task.function == "stopping_threshold")
    one_test = replace(suite, tasks=[replace(task, rows=task.rows[:1])], seconds=0.3)

    def spawn():
        os.sched_setaffinity((child := Spawned()).process.pid, core)
        return child

    with ExitStack() as stack:
        for _ in range(8):
            hog = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            stack.callback(hog.kill)
            os.sched_setaffinity(hog.pid, core)
        marks = judge(one_test, Program.of("a.py", {"a.py": starting_with(right, spin)}), spawn)
    assert marks.score == marks.max_score


def test_an_endless_loop_over_a_substituted_helper_is_not_called_sleeping(grade, right):
    source = edited(right, "np.array_equal(improved, policy)", "False")
    graded = grade(edited(source, "moves, rewards)", "moves, rewards).round(2)"), seconds=0.5)
    assert {row.mistake for row in lost(graded) if row.question == "policy_iteration"} == {
        "endless_loop"
    }


def test_many_short_waits_are_the_codes_own(grade, right):
    naps = "import threading\n    while True: threading.Event().wait(0.05)"
    graded = grade(starting_with(right, naps), seconds=0.2)
    cause = "waits" if sys.platform == "linux" else "endless_loop"  # Only Linux says which it is.
    assert (score(graded), causes(graded)) == (90, {cause})


def test_a_full_disk_gives_no_grade(grade, right, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    graded = grade(starting_with(right, "raise OSError(28, 'No space left on device')"))
    assert (graded.status, "is full" in graded.reason) == ("error", True)


def test_code_that_only_claims_a_full_disk_fails(grade, right):
    assert score(grade(starting_with(right, "raise OSError(28, 'No space left')"))) == 90


@on_linux
def test_a_child_that_the_machine_kills_gives_no_grade(suite, right):
    class Killed(Spawned):
        sent = 0

        def send(self, data):
            if self.sent:
                os.kill(self.process.pid, signal.SIGKILL)
            self.sent += 1
            super().send(data)

    with pytest.raises(GraderFault, match="the machine killed"):
        judge(suite, Program.of("a.py", {"a.py": right}), Killed)
