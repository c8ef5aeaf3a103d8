"""The handout as a notebook, with the stubs as cells to work in."""

from collections.abc import Iterator

from autograder.authoring.stubs import stubs_of
from autograder.judge.submission.writing import PLACEHOLDER
from autograder.judge.suite.model import Suite
from autograder.publish.handout import Block

SETUP = """# This finds the checker. On Colab, upload student.zip first.
import os
import zipfile

if not os.path.exists("check.py"):
    zipfile.ZipFile("student.zip").extractall()"""
IMPORT = """# check() runs the public tests on the cells that you have run.
from check import check"""
LAST_CHECK = """## Before you submit

Save this notebook, then run the last cell. It checks the saved file, just as staff will."""


def answer_space(question: str) -> str:
    return f"## {question}\n\n{PLACEHOLDER}\n"


def notebook(suite: Suite, blocks: list[Block]) -> str:
    import nbformat
    from nbformat import v4

    cells = [
        v4.new_code_cell(text, id=f"cell-{n}")
        if is_code
        else v4.new_markdown_cell(text, id=f"cell-{n}")
        for n, (is_code, text) in enumerate(_cells(suite, blocks))
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    text: str = nbformat.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))
    return text + "\n"


def _cells(suite: Suite, blocks: list[Block]) -> Iterator[tuple[bool, str]]:
    title, *rest = blocks
    yield from [(False, title.text), (True, SETUP), (True, IMPORT)]
    imports = stubs_of(suite).imports
    for block in rest:
        if block.caption:
            yield False, block.caption
        if block.kind == "stub" and imports:
            yield True, imports
            imports = ""
        match block.kind:
            case "text" | "stub":
                yield block.kind == "stub", block.text
            case "check":
                yield True, f'check("{block.text}")'
            case "answer":
                yield False, answer_space(block.text)
            case _:
                yield True, block.text
    yield from [(False, LAST_CHECK), (True, "check(saved=True)")]
