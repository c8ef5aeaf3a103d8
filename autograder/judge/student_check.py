"""A student's own check of the public tests: from a terminal, pytest, a notebook or Otter."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import GraderFault, InputError, NeedsHuman, SeveralSolutions
from autograder.judge.execution.process import Child, Spawn, Spawned
from autograder.judge.scoring.verdicts import Marks
from autograder.judge.submission.program import Program
from autograder.judge.suite.model import total

if TYPE_CHECKING:
    from autograder.judge.suite.model import Suite

SUITE_FILE = Path("autograder", "public.json")
Reader = Callable[["Suite"], Program]
Afterword = Callable[["Checked"], str]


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

    everything = False  # Whether it prints every test in full.
    afterword: "Afterword | None" = None  # What to add after a failure. It may take a while.

    def __init__(
        self, suite: "Suite", program: Program, spawn: Spawn, question: str | None, folder: Path
    ) -> None:
        from autograder.judge.run_suite import judge
        from autograder.judge.written_check import written_status

        question = next((t.question for t in suite.tasks if t.function == question), question)
        if question and question not in (*suite.questions, *suite.written):
            if question in suite.withheld:
                raise InputError(f"{question} has no local check. Staff grade all of it.")
            raise InputError(f"There is no question {question}. Try: {', '.join(suite.questions)}.")
        asked = [task for task in suite.tasks if question in (None, task.question)]
        # Its helpers run too, so that the student hears which function to fix first.
        helpers = {name for task in asked for name in task.helpers}
        tasks = [t for t in suite.tasks if question in (None, t.question) or t.function in helpers]
        self.suite, self.program = replace(suite, tasks=tasks), program
        marks = judge(self.suite, program, spawn)
        self.verdicts = marks.rows  # Those of the helpers too.
        rows = [row for row in marks.rows if question in (None, row.question)]
        self.marks: Marks = replace(marks, rows=rows)
        path = Path(program.file)
        if path.suffix and path.stem != suite.module:
            marks.notes.insert(0, f"Your work is in {path.name}, so that is the file to submit.")
        self.withheld = total(p for name, p in suite.withheld.items() if question in (None, name))
        self.written = written_status(folder, [q for q in suite.written if question in (None, q)])
        module = path.stem if path.suffix == ".py" and path.stem.isidentifier() else None
        self.imports, self.release = suite.imports(module), suite.release

    @property
    def passed(self) -> bool:
        return all(row.passed for row in self.marks.rows)

    def failure(self, question: str, name: str) -> str | None:
        """What is wrong in one test, if anything."""
        (row,) = (row for row in self.marks.rows if (row.question, row.name) == (question, name))
        return None if row.passed else "\n".join([f"{row.title}.", row.message, *self.marks.notes])

    def print_afterword(self) -> None:
        if self.afterword and not self.passed and (text := self.afterword(self)):
            print(f"\n{text}", flush=True)

    def _ipython_display_(self) -> None:
        """So that a notebook shows the verdicts without waiting for the afterword."""
        sys.modules["IPython.display"].display({"text/plain": repr(self)}, raw=True)
        self.print_afterword()

    def __repr__(self) -> str:
        from autograder.judge.scoring.check_text import check_text

        if self.written and not self.marks.rows:
            return self.written
        text = check_text(self.marks, self.withheld, self.imports, self.everything)
        return "\n\n".join(filter(None, [text, self.written, f"Release {self.release}"]))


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
        program = read(suite) if read else in_folder(folder, suite)
        return Checked(suite, program, spawn, question, folder)


def in_folder(folder: Path, suite: "Suite") -> Program:
    """What staff would grade, if the student sent this folder."""
    from autograder.judge.submission.read import files_in_use, read_program

    files, script = files_in_use(folder, suite), f"{suite.module}.py"
    if not files:
        raise InputError(f"There is no {script} in {folder}. Keep your work under that name.")
    try:
        return read_program(files, suite)
    except SeveralSolutions as problem:
        expected = [name for name in (script, f"{suite.module}.ipynb") if name in files]
        if not expected:
            raise
        print(f"Note: {problem} Submit just one.", file=sys.stderr)
        return read_program(files, suite, expected[0])


def main(folder: Path, arguments: list[str], afterword: Afterword | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    everything, quick = "--all" in arguments, "--quick" in arguments
    arguments = [each for each in arguments if each not in ("--all", "--quick")]
    if len(arguments) > 1 or (arguments and arguments[0].startswith("-")):
        print("Usage: python check.py [QUESTION] [--all] [--quick]")
        return 0 if arguments[0] in ("-h", "--help") else 2
    try:
        checked = check(folder, arguments[0] if arguments else None)
    except ModuleNotFoundError as missing:
        print(f"The check needs {missing.name}. Run: python -m pip install numpy", file=sys.stderr)
        return 2
    except (InputError, NeedsHuman, GraderFault) as problem:
        print(f"Could not check: {problem}", file=sys.stderr)
        return 2
    checked.everything, checked.afterword = everything, None if quick else afterword
    with suppress(BrokenPipeError):  # As after `| head`.
        print(checked, flush=True)
        with suppress(KeyboardInterrupt):  # The verdicts stand.
            checked.print_afterword()
    return 0 if checked.passed else 1
