"""Checks your work on the public rows.

    python check.py             every question
    python check.py QUESTION    one of them

In the notebook: `check()` or `check("QUESTION")`.
"""

import sys
from functools import partial
from pathlib import Path

from autograder.judge import local

FOLDER = Path(__file__).absolute().parent


def check(question: str | None = None) -> local.Checked:
    return local.check(FOLDER, question, partial(local.in_kernel, FOLDER))


if __name__ == "__main__":
    sys.exit(local.main(FOLDER, sys.argv[1:]))
