"""From one student's files to a result, whatever goes wrong on the way."""

import traceback

from autograder.classroom.results import Graded
from autograder.errors import GraderFault, NeedsHuman
from autograder.judge.execution.process import Spawn
from autograder.judge.run_suite import judge
from autograder.judge.submission.choose import find_program
from autograder.judge.suite.model import Suite


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    return str(from_bytes(data).best() or "")


def mark(suite: Suite, files: dict[str, bytes], choice: str | None, spawn: Spawn) -> Graded:
    try:
        program = find_program(files, suite, choice, decode)
        marks = judge(suite, program, spawn)
    except NeedsHuman as doubt:
        return Graded("needs_human", reason=str(doubt))
    except GraderFault as fault:
        return Graded("error", reason=f"The grader failed: {fault}. Grade it again.")
    except Exception:  # A fault of ours must cost neither this student's mark nor the others'.
        return Graded("error", reason=f"The grader failed:\n{traceback.format_exc(limit=-3)}")
    code = {cell.label: cell.text for cells in program.modules.values() for cell in cells}
    return Graded("graded", marks.file, marks.rows, marks.notes, code=code, seconds=marks.seconds)
