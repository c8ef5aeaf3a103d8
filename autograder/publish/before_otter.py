"""Runs before Otter on Gradescope and in `otter grade`, so that Otter never sees a student's file.

Otter itself gives up on two scripts, a nested folder or an odd encoding, and unpickles a log.
"""

import atexit
import json
import shutil
import zipfile
from pathlib import Path
from typing import Any

from autograder.classroom.model.result import Graded
from autograder.publish.gradescope_results import results

PACKAGE = "homework_grader"  # Our folder among the zip's support files.
PLUGIN = "autograder.publish.otter_plugin.Judge"
SUITE = "suite.json"
HELD = "submission.held"


def prepare(root: Path) -> None:
    # If anything ends the run early, this is what Gradescope finds.
    write_results(root, results(Graded("error")))
    metadata = root / "submission_metadata.json"
    try:
        json.loads(metadata.read_bytes())
    except (OSError, ValueError):  # `otter grade` leaves it empty, and any plugin then crashes.
        metadata.write_text("{}")
    set_aside(root)
    atexit.register(_restore, root / HELD, root / "submission")


def set_aside(root: Path) -> None:
    """Leaves Otter one empty script to find, or one empty zip."""
    submission, held = root / "submission", root / HELD
    if not held.exists():  # Otherwise a run was cut short, and the student's files are there.
        held.mkdir()
        _move_contents(submission, held)
    empty(submission)
    (submission / "placeholder.py").touch()
    zipfile.ZipFile(submission / "placeholder.zip", "w").close()


def write_results(root: Path, payload: dict[str, Any]) -> None:
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(payload, allow_nan=False))


def _restore(held: Path, submission: Path) -> None:
    """`otter grade` fetches the student's file by its name afterwards."""
    empty(submission)
    _move_contents(held, submission)
    held.rmdir()


def _move_contents(source: Path, target: Path) -> None:
    for entry in list(source.iterdir()):
        shutil.move(entry, target / entry.name)


def empty(folder: Path) -> None:
    for entry in list(folder.iterdir()):
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
