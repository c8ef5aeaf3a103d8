"""Timing whole commands, as their users run them."""

import os
import resource
import statistics
import subprocess
import sysconfig
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

PATH = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]


@dataclass
class Cost:
    wall: float
    cpu: float  # Of the command and all of its descendants.
    megabytes: float  # Their peak together, if it was watched.


def _cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _megabytes(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        family = [process, *process.children(recursive=True)]
        # Proportional size, so that pages shared after a fork count once.
        sizes = [each.memory_full_info() for each in family]
        return float(sum(getattr(size, "pss", size.rss) for size in sizes)) / 1e6
    return 0.0


def run(*command: str | Path, cwd: Path, watch_memory: bool = False) -> Cost:
    began, cpu, peak = time.perf_counter(), _cpu(), 0.0
    with psutil.Popen(
        command,
        cwd=cwd,
        env={**os.environ, "PATH": PATH},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        while watch_memory and process.poll() is None:
            peak = max(peak, _megabytes(process))
            time.sleep(0.25)
        complaints = process.communicate()[1]
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{complaints.decode()}")
    return Cost(time.perf_counter() - began, _cpu() - cpu, peak)


def typical(measure: Callable[[], Cost], runs: int = 5) -> float:
    """The median wall time, after a run that warms the caches."""
    return statistics.median([measure().wall for _ in range(runs + 1)][1:])
