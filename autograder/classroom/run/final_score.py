"""From the judge's marks to a student's final score. It changes none of its inputs.

The questions' marks are summed, `add` is added, and the late penalty is taken from that.
A `score` replaces all three.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from autograder.authoring.config import Late
from autograder.classroom.intake.adjustments import question_points
from autograder.classroom.model.adjustment import agreed
from autograder.classroom.model.result import Graded, QuestionResult, Student
from autograder.classroom.model.written import Answer
from autograder.classroom.roster.entry import Entry
from autograder.classroom.run.history import History
from autograder.classroom.run.late_penalty import penalty
from autograder.classroom.run.rulings import ruling_of, rulings_of
from autograder.judge.suite.model import Suite, total

OLD_TIME = (
    "Their work has changed, but its time in the --gradebook file has not. Export that file "
    "again, or give `submitted` in the adjustments."
)
NO_TIME = (
    "The LMS marks it late but gives no time. In the adjustments, give the time as `submitted`, "
    "or write `waive` as the `extension`."
)
NEXT_STEPS = {
    "file": "Choose a `file` in the report or the adjustments.",
    "marks": "Mark the questions by hand in the report or the adjustments, or give a `score`.",
}


@dataclass(frozen=True, slots=True)
class Scorer:
    suite: Suite
    late: Late | None
    history: History

    def final_result(self, entry: Entry, graded: Graded, answers: Mapping[str, Answer]) -> Student:
        student = self._before_adjustments(entry, graded, answers)
        if reasons := self._outdated(entry, student, graded):
            student = _held(replace(student, comment="", added=0), " ".join(reasons), "outdated")
        elif entry.adjustment.score is not None:
            notes = [*student.notes, "The course staff set this score."]
            student = replace(_settled(student), score=entry.adjustment.score, notes=notes)
            student.overridden = True
        elif all(each.score is not None or each.answer for each in student.questions):
            earned = total([*(each.score or 0 for each in student.questions), student.added])
            student = self._after_late_policy(
                replace(_settled(student), score=max(earned, 0)), entry
            )
        if entry.match.review_reason:
            student = _held(student, entry.match.review_reason, "gradebook_id")
        if student.status == "graded" and student.unmarked:
            student = replace(student, status="unmarked", score=None)
        return student

    def _before_adjustments(
        self, entry: Entry, graded: Graded, answers: Mapping[str, Answer]
    ) -> Student:
        adjustment, count = entry.adjustment, len(entry.submission.attempts)
        counted = [f"Attempt {adjustment.attempt or count} of {count} counts."] * (count > 1)
        student = Student(
            **vars(replace(graded, notes=[*entry.submission.notes, *counted, *graded.notes])),
            id=entry.id,
            name=entry.name,
            raw_score=total(r.score for r in graded.rows) if graded.status == "graded" else None,
            max_score=self.suite.full_marks,
            questions=[
                self._question(name, most, entry, graded, answers.get(name))
                for name, most in question_points(self.suite).items()
            ],
            added=adjustment.add or 0,
            comment=adjustment.comment or "",
            submitted=entry.submitted.isoformat() if entry.submitted else None,
            work=self.history.records[entry.id].version,
        )
        if graded.status != "needs_human":
            return student
        if entry.submission.review_reason and not adjustment.attempt:
            return replace(student, to_settle=("attempt",))
        step = "file" if not graded.file and len(graded.code) > 1 else "marks"
        return _held(student, NEXT_STEPS[step], step, *["attempt"] * (count > 1))

    def _question(
        self, name: str, most: float, entry: Entry, graded: Graded, answer: Answer | None
    ) -> QuestionResult:
        marks = [mark for mark in entry.adjustment.marks if mark.question == name]
        old = [m for m in marks if self.history.is_for_other_work(entry, ruling_of(m, self.suite))]
        current = [mark for mark in marks if mark not in old]
        outdated = next((mark for mark in reversed(old) if mark.score is not None), None)
        mark, tests = (
            agreed(entry.id, current) if current else None,
            graded.by_question().get(name, []),
        )
        if mark and mark.score is not None:
            score: float | None = mark.score
        elif answer:
            score = 0 if answer.is_blank and not outdated else None
        else:  # Where points were lost in a way that needs a human, the tests don't decide.
            certain = graded.status == "graded" or (tests and all(test.passed for test in tests))
            score = total(test.score for test in tests) if certain else None
        return QuestionResult(name, most, score, tests, answer, mark, outdated)

    def _outdated(self, entry: Entry, student: Student, graded: Graded) -> list[str]:
        """A written answer that has changed is simply marked again. The rest need a decision."""
        written = total(each.score or 0 for each in student.questions if each.answer)
        marked_again = {each.name for each in student.questions if each.answer or each.by_hand}
        reasons = (
            self.history.why_outdated(entry, ruling, graded, 0 if ruling.question else written)
            for ruling in rulings_of(entry.adjustment, self.suite)
            if not (
                ruling.question in marked_again and self.history.is_for_other_work(entry, ruling)
            )
        )
        return list(filter(None, reasons))

    def _after_late_policy(self, student: Student, entry: Entry) -> Student:
        extension = entry.adjustment.extension
        if not self.late or student.score is None or extension == "waive":
            return student
        if not entry.adjustment.submitted and self.history.outdated_time(entry):
            return _held(student, OLD_TIME, "submitted")
        if not entry.submitted and entry.attempt.marked_late:
            return _held(student, NO_TIME, "submitted", "extension")
        percent, note = (
            penalty(self.late, entry.submitted, extension) if entry.submitted else (0, "")
        )
        if not percent:
            return student
        score = total([student.score * (100 - percent) / 100])
        return replace(student, score=score, late_percent=percent, notes=[*student.notes, note])


def _settled(student: Student) -> Student:
    return replace(student, status="graded", reason="", to_settle=())


def _held(student: Student, reason: str, *to_settle: str) -> Student:
    """The student without a score, until a human has looked."""
    return replace(
        student,
        status="needs_human" if student.status == "graded" else student.status,
        score=None,
        reason=f"{student.reason} {reason}".strip(),
        to_settle=(*student.to_settle, *to_settle),
    )
