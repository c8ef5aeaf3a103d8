"""When a sandbox leaks or can't start, nothing is graded, and staff are told why and what to do."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from autograder.errors import GraderFault, InputError
from autograder.judge.execution.process import Spawned
from autograder.sandbox import advice, confinement, macos

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's own calls")
WSL2 = "6.6.87.2-microsoft-standard-WSL2"


def test_the_probe_finds_every_way_out_of_no_sandbox(suite):
    ways = "read other files, write other files, use the network, read the grader's environment, "
    with pytest.raises(GraderFault, match=f"{ways}signal the grader, start a process"):
        confinement._probe(Spawned, suite, [])


@on_linux
def test_a_library_that_the_sandbox_hides_gives_pythons_own_error(suite):
    """As on a Windows drive under WSL2, where Landlock refuses a folder that was allowed."""
    hidden = Path(np.__file__).parent / "testing"
    refusal = pytest.raises(InputError, match=r"PermissionError: .*numpy/testing/")
    with refusal, confinement.confined(suite, [hidden]):
        pass


@on_linux
def test_a_child_that_cannot_enter_the_sandbox_says_why(suite):
    with confinement.confined(suite, []) as spawn, pytest.MonkeyPatch.context() as patch:
        patch.setattr(tempfile, "mkdtemp", lambda dir: f"{dir}/gone")
        with pytest.raises(GraderFault, match=r"did not start \(.*gone"):
            confinement._probe(spawn, suite, [])


@on_linux
@pytest.mark.parametrize(
    ("release", "library", "says"),
    [
        (WSL2, "/mnt/c/Users/ta/.venv/numpy", "/mnt/c/Users/ta/.venv/numpy is on a Windows drive"),
        (WSL2, "/home/ta/.venv/numpy", "wsl --update"),
        ("4.4.0-19041-Microsoft", "/mnt/data/numpy", "shows version 2"),
        ("5.4.0-generic", "/mnt/c/numpy", "This is Linux 5.4.0"),
    ],
)
def test_the_advice_fits_the_place(release, library, says, monkeypatch):
    monkeypatch.setattr(platform, "release", lambda: release)
    monkeypatch.setattr(advice, "LIBRARIES", [library])
    assert says in advice.advice(in_a_container=False)
    assert "Grade in WSL2" not in advice.advice(in_a_container=False)


def test_the_suggested_otter_command_gets_as_far_as_docker(published, right, tmp_path):
    shutil.copytree(published, tmp_path / "dist")
    (tmp_path / "submissions").mkdir()
    (tmp_path / "submissions/ada.py").write_text(right)
    (docker := tmp_path / "docker").write_text('#!/bin/sh\necho "$@" >> calls; echo v0.20.0\n')
    docker.chmod(0o755)
    (command,) = re.findall(r"otter grade .*", advice.advice(in_a_container=False))
    done = subprocess.run(
        [sys.executable, "-m", *shlex.split(command)],
        cwd=tmp_path,
        env={**os.environ, "PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (tmp_path / "calls").exists(), done.stderr
    assert "buildx" in (tmp_path / "calls").read_text()


@pytest.mark.parametrize(
    "name", ["kern.procargs2", "kern.procargs", "kern.proc.pid.1", "kern.proc.all"]
)
def test_the_macos_profile_allows_no_sysctl_about_processes(name, tmp_path):
    rules = macos.profile(str(tmp_path), []).splitlines()
    later = rules[rules.index("(deny sysctl-read process-info*)") :]
    allowed = [rule for rule in later if rule.startswith("(allow") and "sysctl" in rule]
    prefixes = [re.search(r'\(sysctl-name-prefix "(.+)"\)', rule)[1] for rule in allowed]
    assert prefixes
    assert not name.startswith(tuple(prefixes))
