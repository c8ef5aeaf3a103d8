"""Checks your work on the public rows.

    python check.py             every question
    python check.py QUESTION    one of them

In the notebook: `check()` or `check("QUESTION")`.
"""

import sys
from functools import partial
from pathlib import Path

from autograder.judge import student_check

FOLDER = Path(__file__).absolute().parent


def check(question: str | None = None) -> student_check.Checked:
    return student_check.check(FOLDER, question, partial(student_check.in_kernel, FOLDER))


if __name__ == "__main__":
    sys.exit(student_check.main(FOLDER, sys.argv[1:]))
