"""Publishing: audit the rubric, build both zips, look for leaks, and only then write."""

import io
import zipfile
from pathlib import Path

from autograder.atomic_write import write_atomically
from autograder.authoring.audit import Audit, audit
from autograder.authoring.course import Course
from autograder.authoring.origin import SEED_FILE
from autograder.errors import InputError
from autograder.judge.submission.parse import Broken, defined_by, gist, gists, is_stub, statements
from autograder.judge.submission.program import Cell
from autograder.judge.suite.model import Suite
from autograder.publish.autograder_zip import autograder_files
from autograder.publish.handout import handout
from autograder.publish.handout_html import handout_page
from autograder.publish.leak_check import leaks
from autograder.publish.student_zip import student_files

EXECUTABLE = ("run_autograder", "setup.sh")


def publish(course: Course, suite: Suite, out: Path) -> Audit:
    """Writes nothing if the audit finds a problem."""
    if out.resolve().is_relative_to(course.root / "assignment"):
        raise InputError("All of assignment/ goes to students. Choose another folder for --out.")
    _refuse_work_in_the_stubs(course, suite)
    if not (result := audit(course, suite)).problems:
        outputs = build(course, suite)
        out.mkdir(parents=True, exist_ok=True)
        for name, content in outputs.items():
            write_atomically(out / name, content)
    return result


def _refuse_work_in_the_stubs(course: Course, suite: Suite) -> None:
    """The stubs are made again from the reference, so code added to the copy would reach nobody."""
    for module in dict.fromkeys([suite.module, Path(suite.reference).stem]):
        if (copy := course.root / (name := f"assignment/{module}.py")).exists():
            for node in statements(Cell(name, copy.read_text("utf-8-sig", "replace"))):
                if isinstance(node, Broken) or (
                    defined_by(node)
                    and not is_stub(node)
                    and gist(node) not in gists(suite.starter)
                ):
                    raise InputError(
                        f"{name}, line {node.lineno}: students wouldn't get this, because their "
                        f"stubs are made from {suite.reference}. Put starter code there, with "
                        "solution markers or # GIVEN, and delete this copy."
                    )


def build(course: Course, suite: Suite) -> dict[str, bytes]:
    blocks = handout(course, suite)
    page = handout_page(course, suite, blocks)
    for_students = student_files(course, suite, blocks, page)
    if found := list(leaks(course, suite, for_students)):
        lines = "".join(f"\n- {leak}" for leak in found)
        raise InputError(f"student.zip would give answers away. Move these to solutions/:{lines}")
    return {
        "student.zip": _zipped(for_students),
        "autograder.zip": _zipped(autograder_files(suite)),
        "handout.html": page.encode(),
    }


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # With no date, so that equal courses give equal zips.
            entry.create_system = 3  # Unix, or the modes would be ignored.
            entry.external_attr = (0o100755 if name in EXECUTABLE else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def next_steps(suite: Suite, out: Path) -> str:
    return f"""\
Wrote student.zip, autograder.zip and handout.html in {out}: release {suite.release}.
student.zip holds no solver, hidden case or seed.

Next:
1. On Gradescope, create a Programming Assignment with {suite.max_score:g} autograder points.
2. Under Configure Autograder, upload {out / "autograder.zip"}. Keep it from students.
3. Choose Test Autograder and upload {suite.reference}. It should score {suite.max_score:g}.
4. Give students {out / "student.zip"}.
5. Keep {SEED_FILE} with the course, so that every TA grades the same hidden cases.""" + _by_hand(
        suite
    )


def _by_hand(suite: Suite) -> str:
    questions = ", ".join(f"{name} ({points:g})" for name, points in suite.written.items())
    return f"""
6. The autograder gives no written points. In the assignment's settings, tick Enable Manual
   Grading. Under Edit Outline, add: {questions}. The total should be {suite.full_marks:g}.
   Mark them under Grade Submissions, or export the submissions and run `homework grade`.\
""" * bool(questions)
