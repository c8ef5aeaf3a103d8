"""The files of `student.zip`."""

from pathlib import Path

from autograder.authoring.course import Course
from autograder.authoring.course_files import files_under
from autograder.authoring.origin import ENGINE
from autograder.authoring.public_suite import public_part, rows_of
from autograder.authoring.stubs import stubs_of
from autograder.judge.scoring.check_text import only_public
from autograder.judge.student_check import SUITE_FILE
from autograder.judge.submission.writing import ANSWERS_FILE
from autograder.judge.suite.model import Suite
from autograder.publish.handout import Block, markdown
from autograder.publish.notebook import answer_space, notebook

PYTEST_FILE = '''"""The public tests for pytest, with the verdicts of `python check.py`."""

from pathlib import Path

import pytest

from autograder.judge import student_check

FOLDER = Path(__file__).absolute().parent
TASKS = student_check.public_suite(FOLDER).tasks


@pytest.fixture(scope="session")
def checked():
    return student_check.check(FOLDER)


@pytest.mark.parametrize(
    ("question", "row"), [(task.question, row.name) for task in TASKS for row in task.rows]
)
def test_row(checked, question, row):
    if failure := checked.failure(question, row):
        pytest.fail(failure, pytrace=False)
'''
CONFTEST = """import pytest


def pytest_configure():
    try:
        import check  # It refuses a Python that is too old.
    except RuntimeError as problem:
        raise pytest.UsageError(str(problem)) from None


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line({reminder!r})
"""
OTTER_FILE = '''"""For Otter's `grader.check` and `otter check`."""

from functools import cache

from otter.test_files import test_case

from check import check

OK_FORMAT = False
name = {question!r}
checked = cache(lambda: check(name))
'''
OTTER_ROW = """

@test_case(name={title!r}, points={points!r})
def test_{row}():
    assert not (failure := checked().failure(name, {row!r})), failure
"""


def engine_files(*packages: str) -> dict[str, bytes]:
    files = files_under(ENGINE, "__init__.py") | files_under(ENGINE, "errors.py")
    for package in packages:
        files |= files_under(ENGINE, f"{package}/**/*.py")
    return {f"autograder/{name}": content for name, content in files.items()}


def starting_files(suite: Suite, blocks: list[Block]) -> dict[str, str]:
    """What a student works in."""
    answers = "\n".join(map(answer_space, suite.written))
    return {
        **({ANSWERS_FILE: answers} if answers else {}),
        f"{suite.module}.py": stubs_of(suite).script,
        f"{suite.module}.ipynb": notebook(suite, blocks),
    }


def student_files(course: Course, suite: Suite, blocks: list[Block], page: str) -> dict[str, bytes]:
    public = public_part(suite)
    texts = {
        **suite.shared,
        **starting_files(suite, blocks),
        "check.py": Path(__file__).with_name("check.py.txt").read_text("utf-8"),
        "handout.md": markdown(blocks),
        "handout.html": page,
        SUITE_FILE.as_posix(): public.dumps(),
        f"test_{suite.module}.py": PYTEST_FILE,
        "conftest.py": CONFTEST.format(reminder=only_public(sum(public.withheld.values()))),
        "pytest.ini": "[pytest]\naddopts = --import-mode=append\n",
    }
    for question in public.questions:
        texts[f"tests/{question}.py"] = OTTER_FILE.format(question=question) + "".join(
            OTTER_ROW.format(title=row.title, points=row.points, row=row.name)
            for row in rows_of(public, question)
        )
    files = course.handed_out | engine_files("judge", *["fixes"] * suite.point_at_lines)
    return files | {name: text.encode() for name, text in texts.items()}
