"""The `homework` command. Each command imports what it needs, so that `--help` is quick."""

import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder import __version__
from autograder.errors import GraderFault, InputError, NeedsHuman
from autograder.terminal import audit_table, audit_verdict, progress_bar

if TYPE_CHECKING:
    from autograder.authoring.course import Course

app = typer.Typer(
    help="An autograded homework: check it, grade a class, publish it to Gradescope.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def option(help: str, metavar: str | None = None, *names: str) -> typer.models.OptionInfo:
    info: typer.models.OptionInfo = typer.Option(*names, help=help, metavar=metavar)
    return info


CourseFolder = Annotated[
    Path | None, option("The course. By default, the nearest folder with a homework.yaml.", "DIR")
]
NoSandbox = Annotated[
    bool, option("Unsafe: student code can reach all your files.", None, "--no-sandbox")
]
SuggestFixes = Annotated[
    bool, option("Find small edits, and the scores that they would earn.", None, "--suggest-fixes")
]


def _show_version(asked: bool) -> None:
    if asked:
        print(f"homework {__version__}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _open(folder: Path | None) -> "Course":
    from autograder.authoring.course import find_course
    from autograder.authoring.origin import SEED_FILE
    from autograder.authoring.upgrade import upgrade_notice

    course = find_course(folder)
    print(f"Course: {course.config.title} ({course.root})", flush=True)
    if not (course.root / SEED_FILE).exists():
        print(f"Making new hidden cases. Give every TA {SEED_FILE}, so they grade the same ones.")
    if notice := upgrade_notice(course.root):
        print(notice, flush=True)
    return course


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Copy the course into DIR, to edit."""
    from autograder.authoring.course import copy_course

    copy_course(folder)
    print(f"Made a course in {folder}. It holds the answers, so keep it from students.")
    print(f"Next: cd {folder}, edit homework.yaml, and run `homework publish --out dist`.")


@app.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", exists=True)],
    question: Annotated[str | None, option("Only this question.", "NAME")] = None,
    suggest_fixes: SuggestFixes = False,
    course: CourseFolder = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Run the public tests on FILE, as a student sees them."""
    from autograder.authoring.freeze import frozen
    from autograder.classroom.check_file import check_file

    suite = frozen(_open(course))
    checked = check_file(file, suite, question, sandbox=not no_sandbox, suggest_fixes=suggest_fixes)
    print(checked, flush=True)
    checked.print_afterword()
    raise typer.Exit(0 if checked.passed else 1)


@app.command()
def grade(
    path: Annotated[Path, typer.Argument(metavar="PATH", exists=True)],
    out: Annotated[Path, option("Where the results go.", "DIR")],
    gradebook: Annotated[Path | None, option("Your LMS's export, to fill in.", "CSV")] = None,
    column: Annotated[str | None, option("The gradebook's column to fill.", "NAME")] = None,
    adjustments: Annotated[
        list[Path] | None, option("Extensions, marks, comments. Repeat it for each file.", "CSV")
    ] = None,
    replace_adjustments: Annotated[
        bool, option("Stop using the files of earlier runs.", None, "--replace-adjustments")
    ] = False,
    zero_missing: Annotated[
        bool, option("Enter 0 for those who sent nothing.", None, "--zero-missing")
    ] = False,
    suggest_fixes: SuggestFixes = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: every core.")
    ] = None,
    course: CourseFolder = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade a file, a folder of submissions, or an LMS download."""
    from autograder.authoring.audit import require_right_reference
    from autograder.authoring.freeze import frozen
    from autograder.classroom.grade_class import grade_class
    from autograder.classroom.output.summary import describe
    from autograder.publish.marking_guide import marking_guide

    found = _open(course)
    require_right_reference(suite := frozen(found))
    with progress_bar() as progress:
        summary = grade_class(
            path,
            out,
            suite,
            late=found.config.late,
            gradebook=gradebook,
            column=column,
            guide=marking_guide(found, suite),
            adjustments=adjustments or (),
            replace_adjustments=replace_adjustments,
            zero_missing=zero_missing,
            suggest_fixes=suggest_fixes,
            jobs=jobs,
            sandbox=not no_sandbox,
            progress=progress,
        )
    print(describe(summary))


@app.command()
def audit(
    every: Annotated[
        bool, option("Include questions not in homework.yaml.", None, "--all")
    ] = False,
    question: Annotated[str | None, option("Only this question.", "NAME")] = None,
    course: CourseFolder = None,
) -> None:
    """Test the rubric against right solutions and known mistakes."""
    from autograder.authoring.audit import audit
    from autograder.authoring.freeze import frozen

    found = _open(course).with_every_question() if every else _open(course)
    found = found.with_only(question) if question else found
    result = audit(found, frozen(found))
    print(audit_table(result), audit_verdict(result), sep="\n\n")
    raise typer.Exit(1 if result.problems else 0)


@app.command()
def publish(
    out: Annotated[Path, option("Where the zips and the handout go.", "DIR")],
    course: CourseFolder = None,
) -> None:
    """Audit the rubric, then write student.zip, autograder.zip and handout.html."""
    from autograder.authoring.freeze import frozen
    from autograder.publish.release import next_steps, publish

    suite = frozen(found := _open(course))
    print(audit_verdict(result := publish(found, suite, out)))
    if result.problems:
        print("Nothing was published.")
        raise typer.Exit(1)
    print(next_steps(suite, out))


@app.command()
def upgrade(course: CourseFolder = None) -> None:
    """Get this version's course files. Those that you have changed are kept."""
    from autograder.authoring.course import find_course
    from autograder.authoring.upgrade import upgrade

    print(upgrade(find_course(course)))


@app.command()
def demo(
    out: Annotated[Path, option("Where the class and its results go.", "DIR")] = Path("demo"),
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade a made-up class, and say where the report is."""
    from autograder.classroom.demo import grade_demo
    from autograder.classroom.output.summary import describe

    print("Grading a made-up class.", flush=True)
    with progress_bar() as progress:
        summary = grade_demo(out, progress, sandbox=not no_sandbox)
    print(describe(summary))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # To tidy up first.
    try:
        app(prog_name="homework")
    except (InputError, NeedsHuman, GraderFault, OSError) as problem:
        from autograder.judge.scoring.messages import printable

        print(f"Error: {printable(str(problem))}", file=sys.stderr)
        sys.exit(2)
