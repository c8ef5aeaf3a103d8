"""A check from inside a notebook: of the cells that have run, or of the saved file."""

import sys
from contextlib import suppress
from pathlib import Path, PurePosixPath

from autograder.errors import InputError
from autograder.judge import student_check
from autograder.judge.student_check import Checked
from autograder.judge.submission.choose import Source
from autograder.judge.submission.program import Cell, Program
from autograder.judge.submission.read import files_in_use, read_cells
from autograder.judge.suite.model import Suite

KERNEL = "this notebook"
RESTART = (
    "Staff run your notebook from the top, in a new kernel. To see what they will see, restart, "
    "run all cells, and read this check again. Then download the notebook and submit it."
)


def check(folder: Path, question: str | None = None, saved: bool = False) -> Checked:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not shell:
        return student_check.check(folder, question)
    suite = student_check.public_suite(folder)
    in_kernel = _in_kernel(shell.history_manager.input_hist_raw, folder, suite)
    on_disk = _saved(folder, suite) if saved or not question else None
    program = on_disk if saved and on_disk else in_kernel
    checked = student_check.check(folder, question, lambda suite: program)
    if on_disk and (names := _differences(in_kernel, on_disk, suite)):
        checked.marks.notes.append(
            f"The saved file {on_disk.file} differs from the cells that you have run, in "
            f"{', '.join(names)}. Staff grade the saved file, from the top. Delete old copies of "
            "a function, save, and run check(saved=True)."
        )
    elif saved and not on_disk:
        checked.marks.notes.append(f"No saved file here holds your work. {RESTART}")
    return checked


def _in_kernel(inputs: list[str], folder: Path, suite: Suite) -> Program:
    history = list(enumerate(inputs))
    # A cell that was run many times is needed only where it came first, and last.
    runs = {n for order in (history, history[::-1]) for n in {t: n for n, t in order}.values()}
    cells = [Cell(f"In [{n}]", text) for n, text in history if n in runs]
    files = files_in_use(folder, suite, [KERNEL], "\n".join(cell.text for cell in cells))
    return read_cells(KERNEL, cells, files, suite)


def _saved(folder: Path, suite: Suite) -> Program | None:
    """Colab keeps the notebook elsewhere, and the one in this folder is the handed-out copy."""
    with suppress(InputError):
        program = student_check.in_folder(folder, suite)
        if _work(program, suite).keys() & suite.functions:
            return program
    return None


def _work(program: Program, suite: Suite) -> dict[str, str]:
    main = Source(PurePosixPath(program.file), program.modules[program.main])
    return main.work_beyond(suite.starter)


def _differences(one: Program, other: Program, suite: Suite) -> list[str]:
    ours, theirs = _work(one, suite), _work(other, suite)
    return [name for name in suite.functions if name in ours and ours[name] != theirs.get(name)]
