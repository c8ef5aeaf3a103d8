"""A result in the form of Gradescope's `results.json`. All of its text is marked as plain text."""

from typing import Any

from autograder.classroom.model.result import Graded
from autograder.judge.scoring.messages import printable
from autograder.judge.scoring.verdicts import Verdict

PLAIN = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
NOT_FINAL = "These marks are not final. Fix this and submit again, or tell the course staff:"
OUR_FAULT = "The grader could not finish. This is not a grade: please tell the course staff."


def test_name(question: str, row: str) -> str:
    return f"{question} · {row}"


def results(graded: Graded, suite_hash: str = "", release: str = "") -> dict[str, Any]:
    common = {**PLAIN, "stdout_visibility": "hidden"}
    common["extra_data"] = {"status": graded.status, "suite": suite_hash}  # type: ignore[assignment]
    if graded.rows:
        lines = [f"Graded {printable(graded.file or '')}.", *graded.notes]
        if graded.reason:
            lines.insert(0, f"{NOT_FINAL} {printable(graded.reason)}")
        output = "\n".join([*lines, f"Release {release}"] if release else lines)
        return {**common, "output": output, "tests": [_test(row) for row in graded.rows]}
    if graded.status == "error":  # No score at all, so that it can't pass for a zero.
        notice = {"name": "Not graded", "status": "failed", "output": OUR_FAULT}
        return {**common, "output": OUR_FAULT, "tests": [notice]}
    # Gradescope shows a student the reason only beside a score, and they can submit again at once.
    output = f"Not graded. {printable(graded.reason)} Please submit again."
    notice = {"name": "Not graded", "status": "failed", "output": output}
    return {**common, "output": output, "score": 0, "tests": [notice]}


def _test(row: Verdict) -> dict[str, Any]:
    return {
        "name": test_name(row.question, row.name),
        "score": row.score,
        "max_score": row.max_score,
        "status": "passed" if row.passed else "failed",
        "visibility": "after_published" if row.hidden else "visible",
        "output": f"{row.title}.\n{row.message}".strip(),
    }


def for_staff(graded: Graded) -> str:
    """What a student may not see. Gradescope shows the standard output to staff alone."""
    details = [f"{test_name(r.question, r.name)}\n{r.detail}" for r in graded.rows if r.detail]
    return printable("\n\n".join([graded.reason, *graded.check_errors, *details]).strip())
