"""A TA's look at one submission, as its student would see it."""

from pathlib import Path

from autograder.authoring.public import public_part
from autograder.classroom.marking import decode
from autograder.judge.student_check import Checked
from autograder.judge.submission.choose import find_program
from autograder.judge.submission.unpack import read_path
from autograder.judge.suite.model import Suite
from autograder.sandbox.confinement import confined, unconfined


def check_file(path: Path, suite: Suite, question: str | None, *, sandbox: bool) -> Checked:
    files, choice = read_path(path), None
    if path.suffix.lower() in (".py", ".ipynb") and path.name in files:
        # Its helper modules lie beside it. Only those that it imports are used.
        text = decode(files[choice := path.name])
        for beside in path.parent.glob("*.py"):
            if beside.stem in text and beside != path and not beside.is_symlink():
                files |= read_path(beside)
    program = find_program(files, suite, choice, decode)
    with (confined if sandbox else unconfined)(suite, [path]) as spawn:
        return Checked(public_part(suite), program, spawn, question)
