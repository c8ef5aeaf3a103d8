"""A student's own check of the public rows: from a terminal, pytest, a notebook or Otter."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import GraderFault, InputError, NeedsHuman
from autograder.judge.execution.process import Child, Spawn, Spawned
from autograder.judge.scoring.verdicts import Marks
from autograder.judge.submission.parse import Cell, Program
from autograder.judge.suite.model import total

if TYPE_CHECKING:
    from autograder.judge.suite.model import Suite

SUITE_FILE = Path("autograder", "public.json")
KERNEL = "this notebook"
Reader = Callable[["Suite"], Program]


@contextmanager
def warm_spawn() -> Iterator[Spawn]:
    """Starts a child at once, so that it imports NumPy while this process does."""
    spare: list[Child] = [Spawned()]
    try:
        yield lambda: spare.pop() if spare else Spawned()
    finally:
        for child in spare:
            child.close()


class Checked:
    """The result of a check. It prints as the student should read it."""

    def __init__(
        self, suite: "Suite", program: Program, spawn: Spawn, question: str | None
    ) -> None:
        from autograder.judge.run_suite import judge

        question = next((t.question for t in suite.tasks if t.function == question), question)
        if question and question not in suite.questions:
            if question in suite.withheld:
                raise InputError(f"{question} has no local check. Staff grade all of it.")
            raise InputError(f"There is no question {question}. Try: {', '.join(suite.questions)}.")
        asked = [task for task in suite.tasks if question in (None, task.question)]
        # Its helpers run too, so that the student hears which function to mend first.
        helpers = {name for task in asked for name in task.helpers}
        tasks = [t for t in suite.tasks if question in (None, t.question) or t.function in helpers]
        marks = judge(replace(suite, tasks=tasks), program, spawn)
        rows = [row for row in marks.rows if question in (None, row.question)]
        # A kernel's history is full of old slips, which matter only if they left a name undefined.
        quiet = program.file == KERNEL and all(row.mistake != "undefined_name" for row in rows)
        self.marks: Marks = replace(marks, rows=rows, notes=[] if quiet else marks.notes)
        self.withheld = total(p for name, p in suite.withheld.items() if question in (None, name))
        self.imports = suite.imports
        if program.file.endswith(".py") and Path(program.file).stem.isidentifier():
            self.imports += f"; from {Path(program.file).stem} import *"

    @property
    def passed(self) -> bool:
        return all(row.passed for row in self.marks.rows)

    def failure(self, question: str, name: str) -> str | None:
        """What is wrong in one row, if anything."""
        (row,) = (row for row in self.marks.rows if (row.question, row.name) == (question, name))
        return None if row.passed else "\n".join([f"{row.title}.", row.message, *self.marks.notes])

    def __repr__(self) -> str:
        from autograder.judge.scoring.messages import check_text

        return check_text(self.marks, self.withheld, self.imports)


def public_suite(folder: Path) -> "Suite":
    from autograder.judge.suite.model import Suite

    if not (folder / SUITE_FILE).is_file():
        raise InputError(
            f"{SUITE_FILE} is missing. Unzip all of student.zip and run check.py there. "
            "(Staff: `homework check FILE` works in a course.)"
        )
    return Suite.load(folder / SUITE_FILE)


def check(folder: Path, question: str | None = None, read: Reader | None = None) -> Checked:
    with warm_spawn() as spawn:
        suite = public_suite(folder)
        return Checked(suite, read(suite) if read else in_folder(folder, suite), spawn, question)


def _own_files(folder: Path) -> dict[str, bytes]:
    from autograder.judge.submission.choose import MAX_DATA

    paths = (path for pattern in ("[!.]*", "[!.]*/*") for path in folder.glob(pattern))
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in paths
        if path.suffix not in ("", ".pyc", ".html", ".pdf", ".zip") and path.is_file()
        if path.suffix == ".ipynb" or path.stat().st_size <= MAX_DATA
    }


def in_folder(folder: Path, suite: "Suite") -> Program:
    """The script, or the notebook if the work is there."""
    from autograder.judge.submission.choose import find_program

    files, names = _own_files(folder), [f"{suite.module}.py", f"{suite.module}.ipynb"]
    main = {name: files[name] for name in names if name in files}
    if not main:
        raise InputError(f"There is no {names[0]} in {folder}. Keep your work under that name.")
    try:
        chosen = find_program(main, suite).file
    except NeedsHuman as doubt:
        if names[0] not in main:
            raise
        print(f"Note: {doubt} Submit just one.", file=sys.stderr)
        chosen = names[0]
    return find_program(files, suite, chosen)


def in_kernel(folder: Path, suite: "Suite") -> Program:
    """The cells that a notebook's kernel has run. As in the kernel, the last definition counts."""
    from autograder.judge.submission.choose import find_program

    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not shell:
        return in_folder(folder, suite)
    history = list(enumerate(shell.history_manager.input_hist_raw))
    # A cell that was run many times is needed only where it came first, and last.
    runs = {n for order in (history, history[::-1]) for n in {t: n for n, t in order}.values()}
    cells = [Cell(f"In [{n}]", text) for n, text in history if n in runs]
    files = _own_files(folder) | {KERNEL: "\n".join(cell.text for cell in cells).encode()}
    program = find_program(files, suite, KERNEL)
    return replace(program, modules=program.modules | {program.main: cells})


def main(folder: Path, arguments: list[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    if len(arguments) > 1 or (arguments and arguments[0].startswith("-")):
        print("Usage: python check.py [QUESTION]")
        return 0 if arguments[0] in ("-h", "--help") else 2
    try:
        checked = check(folder, arguments[0] if arguments else None)
    except ModuleNotFoundError as missing:
        print(f"The check needs {missing.name}. Run: python -m pip install numpy", file=sys.stderr)
        return 2
    except (InputError, NeedsHuman, GraderFault) as problem:
        print(f"Could not check: {problem}", file=sys.stderr)
        return 2
    with suppress(BrokenPipeError):  # As after `| head`.
        print(checked, flush=True)
    return 0 if checked.passed else 1
