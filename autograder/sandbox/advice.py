"""What to do when no sandbox can start, for the place where that happened."""

import os
import platform
import re
import sys
import tempfile

from autograder.judge.execution.child.restrictions import LIBRARIES

IN_A_CONTAINER = (
    "No submission can be graded in this container. Use the default Ubuntu base image, which runs "
    "as root, and build the autograder again. If that doesn't help, export the submissions and "
    "grade them with `homework grade`."
)
ON_A_WINDOWS_DRIVE = (
    "{} is on a Windows drive, where the sandbox doesn't work. Keep the virtualenv and TMPDIR on "
    "Linux's own disk: run `python3 -m venv ~/homework-venv`, and install the grader there."
)
IN_WSL = (
    "The sandbox needs an up-to-date WSL2, and the package libseccomp2. In Windows, run "
    "`wsl --update`, and check that `wsl -l -v` shows version 2."
)
ON_LINUX = (
    "The sandbox needs Linux 5.13 or later with Landlock on, and the package libseccomp2. "
    "This is Linux {}."
)
OTHER_WAYS = """Or grade in Docker, with the students' .py files in a folder named submissions:
  homework publish --out dist
  otter grade -n homework -a dist/autograder.zip --ext py submissions
If you trust every submission with all of your files, pass --no-sandbox to `homework grade` or \
`homework check`."""


def advice(in_a_container: bool) -> str:
    return IN_A_CONTAINER if in_a_container else f"{_on_this_machine()}\n{OTHER_WAYS}"


def _on_this_machine() -> str:
    if sys.platform == "win32":
        return "Grade in WSL2, with the virtualenv in your Linux home folder."
    if sys.platform != "linux":
        return "Grade on Linux 5.13 or later."
    if "microsoft" not in platform.release().lower():
        return ON_LINUX.format(platform.release())
    needed = [*LIBRARIES, os.path.realpath(tempfile.gettempdir())]
    on_windows = [path for path in needed if re.match(r"/mnt/[a-z](/|$)", path)]
    return ON_A_WINDOWS_DRIVE.format(on_windows[0]) if on_windows else IN_WSL
