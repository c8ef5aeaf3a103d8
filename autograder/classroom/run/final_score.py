"""From the judge's marks to a student's final score. It changes none of its inputs."""

from dataclasses import replace

from autograder.authoring.config import Late
from autograder.classroom.model.result import Graded, Student
from autograder.classroom.roster.entry import Entry
from autograder.classroom.run.history import History
from autograder.classroom.run.late_penalty import penalty
from autograder.judge.suite.model import total

OLD_TIME = (
    "Their work has changed, but its time in the --gradebook file has not. Export that file "
    "again, or give `submitted` in the adjustments."
)
NO_TIME = (
    "The LMS marks it late but gives no time. In the adjustments, give the time as `submitted`, "
    "or write `waive` as the `extension`."
)


def final_result(
    entry: Entry, graded: Graded, max_score: float, late: Late | None, history: History
) -> Student:
    adjustment, attempts = entry.adjustment, len(entry.submission.attempts)
    raw_score = total(row.score for row in graded.rows) if graded.status == "graded" else None
    counted = [f"Attempt {adjustment.attempt or attempts} of {attempts} counts."] * (attempts > 1)
    student = Student(
        **vars(replace(graded, notes=[*entry.submission.notes, *counted, *graded.notes])),
        id=entry.id,
        name=entry.name,
        score=raw_score,
        raw_score=raw_score,
        max_score=max_score,
        comment=adjustment.comment or "",
        submitted=entry.submitted.isoformat() if entry.submitted else None,
    )
    if reason := history.outdated_adjustment(entry, max_score):
        student = _held(replace(student, comment=""), reason)
    elif adjustment.score is not None:
        student.status, student.reason = "graded", ""
        student.score, student.overridden = adjustment.score, True
        student.notes.append("The course staff set this score.")
    elif late:
        student = _after_late_policy(student, entry, late, history)
    return _held(student, entry.match.review_reason) if entry.match.review_reason else student


def _after_late_policy(student: Student, entry: Entry, late: Late, history: History) -> Student:
    extension = entry.adjustment.extension
    if student.score is None or extension == "waive":
        return student
    if not entry.adjustment.submitted and history.outdated_time(entry):
        return _held(student, OLD_TIME)
    if not entry.submitted:
        return _held(student, NO_TIME) if entry.attempt.marked_late else student
    percent, note = penalty(late, entry.submitted, extension)
    if not percent:
        return student
    score = total([student.score * (100 - percent) / 100])
    return replace(student, score=score, late_percent=percent, notes=[*student.notes, note])


def _held(student: Student, reason: str) -> Student:
    """The student without a score, until a human has looked."""
    status = "needs_human" if student.status == "graded" else student.status
    return replace(student, status=status, score=None, reason=f"{student.reason} {reason}".strip())
