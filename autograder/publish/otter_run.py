"""Keeps a student's files from `otter run`, as `before_otter` does in a container.

`otter run` gives up on a second file before it loads a plugin, and it runs no script from the zip.
So `otter_run.pth`, which is installed with this package, imports this module first.
"""

from pathlib import Path
from typing import Any

from otter.run.run_autograder.runners.python_runner import PythonRunner

from autograder.publish.before_otter import PLUGIN, set_aside

otters_own = PythonRunner.prepare_files


def prepare_files(runner: Any) -> None:
    if PLUGIN in runner.ag_config.plugins:  # Any other course's zip runs as it always has.
        set_aside(Path.cwd())
    otters_own(runner)


PythonRunner.prepare_files = prepare_files
