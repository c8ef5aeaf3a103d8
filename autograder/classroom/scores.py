"""From the judge's marks to a student's final score."""

from typing import TYPE_CHECKING

from autograder.classroom.earlier import EarlierRuns
from autograder.classroom.late import penalty
from autograder.classroom.results import Graded, Student
from autograder.classroom.roster import Entry
from autograder.errors import NeedsHuman
from autograder.judge.suite.model import total

if TYPE_CHECKING:
    from autograder.authoring.config import Late

OLD_WORKSHEET = (
    "Their work has changed, but its time in the worksheet has not. Export the worksheet again, "
    "or give `submitted` in the adjustments."
)


def final_result(
    entry: Entry,
    graded: Graded,
    submission_hash: str,
    max_score: float,
    late: "Late | None",
    earlier: EarlierRuns,
) -> Student:
    adjustment = entry.adjustment
    earlier.restore_time(entry, submission_hash)
    student = Student(
        id=entry.id,
        name=entry.name,
        file=graded.file,
        status=graded.status,
        score=None,
        raw_score=total(row.score for row in graded.rows) if graded.status == "graded" else None,
        max_score=max_score,
        notes=[*entry.submission.notes, *_attempt_note(entry), *graded.notes],
        rows=graded.rows,
        reason=graded.reason,
        comment=adjustment.comment or "",
        submission_hash=submission_hash,
        code=graded.code,
        refused_imports=graded.refused_imports,
        submitted=entry.submitted.isoformat() if entry.submitted else None,
    )
    old_worksheet = earlier.outdated_worksheet(entry, submission_hash)
    if reason := earlier.outdated_adjustment(entry, submission_hash, max_score):
        student.comment = ""
        _hold(student, reason)
    elif adjustment.score is not None:
        student.status, student.reason = "graded", ""
        student.score, student.overridden = adjustment.score, True
        student.notes.append("The course staff set this score.")
    elif student.raw_score is not None:
        student.score = student.raw_score
        if late and old_worksheet and not adjustment.submitted and adjustment.extension != "waive":
            _hold(student, OLD_WORKSHEET)
        elif late:
            _apply_late_policy(student, student.raw_score, entry, late)
    if entry.match.doubt:
        _hold(student, entry.match.doubt)
    return student


def _attempt_note(entry: Entry) -> list[str]:
    count = len(entry.submission.attempts)
    return [f"Attempt {entry.adjustment.attempt or count} of {count} counts."] if count > 1 else []


def _apply_late_policy(student: Student, earned: float, entry: Entry, late: "Late") -> None:
    marked_late = bool(entry.attempt.marked_late)
    try:
        percent, note = penalty(late, entry.submitted, marked_late, entry.adjustment.extension)
    except NeedsHuman as doubt:
        _hold(student, str(doubt))
        return
    if percent:
        student.score, student.late_percent = total([earned * (100 - percent) / 100]), percent
        student.notes.append(note)


def _hold(student: Student, reason: str) -> None:
    student.score, student.reason = None, f"{student.reason} {reason}".strip()
    if student.status == "graded":
        student.status = "needs_human"
