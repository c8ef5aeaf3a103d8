"""A TA's look at one submission, as its student would see it."""

from pathlib import Path

from autograder.authoring.public_suite import public_part
from autograder.judge.student_check import Checked
from autograder.judge.submission.read import files_in_use, read_program
from autograder.judge.submission.unpack import read_path
from autograder.judge.suite.model import Suite
from autograder.sandbox.confinement import confined, unconfined


def check_file(path: Path, suite: Suite, question: str | None, *, sandbox: bool) -> Checked:
    files, choice = read_path(path), None
    if path.suffix.lower() in (".py", ".ipynb") and path.name in files:
        # Its helper modules and data lie beside it.
        files, choice = files | files_in_use(path.parent, suite, [path.name]), path.name
    program = read_program(files, suite, choice)
    folder = path if path.is_dir() else path.parent
    with (confined if sandbox else unconfined)(suite, [path]) as spawn:
        return Checked(public_part(suite), program, spawn, question, folder)
