"""A TA's look at one submission, as its student would see it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from autograder.authoring.public_suite import public_part
from autograder.fixes.for_staff import as_text, suggestions
from autograder.fixes.for_students import where_to_look
from autograder.judge.run_suite import judge
from autograder.judge.student_check import Checked
from autograder.judge.submission.read import files_in_use, read_program
from autograder.judge.submission.unpack import read_path
from autograder.judge.suite.model import Suite
from autograder.sandbox.confinement import confined, unconfined


def check_file(
    path: Path, suite: Suite, question: str | None, *, sandbox: bool, suggest_fixes: bool = False
) -> Checked:
    files, choice = read_path(path), None
    if path.suffix.lower() in (".py", ".ipynb") and path.name in files:
        # Its helper modules and data lie beside it.
        files, choice = files | files_in_use(path.parent, suite, [path.name]), path.name
    program = read_program(files, suite, choice)
    folder = path if path.is_dir() else path.parent
    open_sandbox = partial(confined if sandbox else unconfined, suite, [path])

    def afterword(checked: Checked) -> str:
        with open_sandbox() as spawn:
            if not suggest_fixes:
                return where_to_look(checked, spawn)
            tasks = [task for task in suite.tasks if task.function in checked.suite.functions]
            whole = replace(suite, tasks=tasks)
            return as_text(suggestions(whole, program, judge(whole, program, spawn).rows, spawn))

    with open_sandbox() as spawn:
        checked = Checked(public_part(suite), program, spawn, question, folder)
    checked.afterword = afterword if suggest_fixes or suite.point_at_lines else None
    return checked
