"""From one student's files to a result, whatever goes wrong on the way."""

import traceback

from autograder.classroom.model.result import Graded
from autograder.errors import CourseFault, GraderFault, NeedsHuman
from autograder.judge.execution.process import Spawn
from autograder.judge.run_suite import judge
from autograder.judge.submission.read import read_program
from autograder.judge.suite.model import Suite


def grade_one(suite: Suite, files: dict[str, bytes], choice: str | None, spawn: Spawn) -> Graded:
    try:
        program = read_program(files, suite, choice)
        marks = judge(suite, program, spawn)
    except NeedsHuman as reason:
        return Graded("needs_human", reason=str(reason))
    except CourseFault as fault:
        return Graded("error", reason=f"The grader failed: {fault}. Fix that, and grade again.")
    except GraderFault as fault:
        return Graded("error", reason=f"The grader failed: {fault}. Grade it again.")
    except Exception:  # A fault of ours must cost neither this student's mark nor the others'.
        return Graded("error", reason=f"The grader failed:\n{traceback.format_exc(limit=-3)}")
    return Graded(
        "needs_human" if marks.review_reason else "graded",
        marks.file,
        marks.rows,
        marks.notes,
        marks.review_reason,
        {cell.label: cell.text for cell in program.cells},
        marks.seconds,
        marks.refused_imports,
        check_errors=marks.check_errors,
    )
