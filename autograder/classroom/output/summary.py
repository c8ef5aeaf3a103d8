"""What a run prints at the end: its figures, and everyone whom the TA should look at."""

import statistics
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from autograder.classroom.intake.gradebook import Gradebook
from autograder.classroom.lms.plain import Plain
from autograder.classroom.model.result import Student
from autograder.classroom.output.code_files import same_code
from autograder.classroom.output.filled_gradebook import points_earned, points_entered
from autograder.classroom.roster.missing import sent_nothing
from autograder.classroom.run.outcome import RunOutcome
from autograder.judge.scoring.messages import printable

SAME_CODE = (
    "The same code, apart from comments and spacing. Short right answers can match by chance"
)


class Listing(NamedTuple):
    heading: str
    items: Iterable[object]
    most: int | None = None  # How many to show, where the list may be most of the class.


def describe(run: RunOutcome) -> str:
    lines = [*_figures(run), *run.notices, *advice(run)]
    for heading, listed, most in listings(run):
        if items := list(listed):
            lines += ["", f"{heading} ({len(items)}):", *(f"  {item}" for item in items[:most])]
            if most and len(items) > most:
                lines.append(f"  and {len(items) - most} more")
    # A line end in a student's text would let it pose as a line of ours.
    return "\n".join(printable(line.replace("\n", " ")) for line in lines)


def _figures(run: RunOutcome) -> Iterator[str]:
    scores = [student.score for student in run.students if student.score is not None]
    yield (
        f"Format: {run.download.lms.name}. Graded {len(scores)} of {len(run.students)}; "
        f"{run.reused} reused from an earlier run."
    )
    if scores:
        yield f"Mean: {statistics.fmean(scores):.1f} / {run.suite.full_marks:g}"
    if book := run.gradebook:
        filled = {person for person in points_entered(book, run) if not book.is_excused(person)}
        named = filled & {p for e in run.roster if e.match.by == "name" for p in e.match.certain}
        how = f", {len(named)} of them matched by name" if named else ""
        yield f"Gradebook: {len(filled)} filled in {book.heading!r}, out of {book.maximum:g}{how}."


def advice(run: RunOutcome) -> Iterator[str]:
    lms, module = run.download.lms, run.suite.module
    if run.late:
        yield f"Late policy: {run.late}"
    elif any(entry.adjustment.extension or entry.attempt.marked_late for entry in run.roster):
        yield "homework.yaml has no late policy, so late work lost nothing."
    if lms.group_advice and (not run.gradebook or sent_nothing(run.gradebook, run.roster)):
        yield f"{lms.group_advice} Add any missing members with `same_as` in the adjustments."
    yield from filter(None, [lms.download_advice(run.download.submissions)])
    if book := run.gradebook:
        penalised = any(student.late_percent for student in run.students)
        yield from filter(None, [book.lms.import_advice, book.lms.late_advice * penalised])
    if isinstance(lms, Plain) and len(run.roster) > 1 and any(e.id == module for e in run.roster):
        yield (
            f"Each file was counted as a student, even {module}. If they are one student's files, "
            "put them in a folder of their own, and grade the folder that holds it."
        )


def listings(run: RunOutcome) -> Iterator[Listing]:
    yield from warnings(run)
    yield Listing(SAME_CODE, (_some(students) for students in same_code(run)), 10)
    waiting = Counter(name for student in run.students for name in student.unmarked)
    heading = "Written questions to mark in report.html; no final grade until then"
    yield Listing(heading, (f"{name}: {count} to go" for name, count in waiting.items()))
    held = (student for student in run.students if student.needs_human)
    reasons = (f"{s}: {'Grader error. ' * (s.status == 'error')}{s.reason}" for s in held)
    yield Listing("Needs a human", reasons)


def _some(students: list[Student]) -> str:
    return ", ".join(map(str, students[:8])) + f" and {len(students) - 8} more" * (
        len(students) > 8
    )


def warnings(run: RunOutcome) -> Iterator[Listing]:
    """The lists that the report shows just as they are printed."""
    lms, students = run.download.lms, run.students
    yield Listing("Late", (f"{s}: {s.late_percent:g}% off" for s in students if s.late_percent))
    if run.late:
        export = f"pass the {lms.export_name} as --gradebook, or " if lms.times_in_export else ""
        heading = f"No known time, so no late penalty; {export}put `submitted` in the adjustments"
        untimed = (s for e, s in run.pairs() if not e.submitted and e.attempt.marked_late is None)
        yield Listing(
            heading, (s for s in untimed if s.status == "graded" and not s.overridden), 10
        )
    drafts = (person for entry in run.roster for person in entry.match.certain if person.draft)
    yield Listing("Still a draft in the LMS, but graded anyway", drafts)
    heading = "Lost points after a failed import; ask whether they forgot a file"
    failed = (f"{s}: {', '.join(s.refused_imports)}" for s in students if s.refused_imports)
    yield Listing(heading, failed)
    heading = (
        "Lost points when a checking function crashed on their result; see whether it is right"
    )
    yield Listing(
        heading, (f"{s}: {', '.join(s.check_errors)}" for s in students if s.check_errors)
    )
    heading = "Graded in the last run, but not in this download; each run needs the whole class"
    yield Listing(heading, run.absent, 10)
    yield Listing("Adjusted in the last run, but not now", run.unadjusted)
    replaced = (s for s in students if s.overridden and any(q.by_hand for q in s.questions))
    yield Listing("Their `score` replaces marks that were given by hand", replaced)
    changed = ((s, q) for s in students for q in s.questions if q.outdated and q.score is None)
    heading = "Changed a written answer after it was marked; mark it again"
    yield Listing(heading, (f"{s}: {q.name}" for s, q in changed if q.answer))
    if lms.takes_feedback_zip:
        left_out = (
            s for e, s in run.pairs() if s.status == "graded" and not e.attempt.feedback_path
        )
        yield Listing("Not in feedback.zip; send them their page from feedback/", left_out, 10)
    if run.gradebook:
        yield from _about_the_gradebook(run.gradebook, run)
    yield Listing("Not graded, because they belong to no student", run.download.strays)


def _about_the_gradebook(book: Gradebook, run: RunOutcome) -> Iterator[Listing]:
    points = points_entered(book, run)
    changed = (p for p in points if book.old_grade(p) not in (None, float(points[p])))
    yield Listing("Replaces a different grade in the gradebook", changed, 10)
    over = (f"{p}: {n}" for p, n in points_earned(book, run).items() if float(n) > book.maximum)
    yield Listing(f"Above the maximum; {book.lms.over_maximum}", over)
    yield Listing("Excused in the gradebook, and left excused", [*filter(book.is_excused, points)])
    yield Listing("Given 0 by --zero-missing", run.zeroed or [])
    heading = "In the gradebook, but sent nothing"
    if run.zeroed is not None:
        heading += "; left alone for a grade, an excuse, an extension or work in the LMS"
    yield Listing(heading, (p for p in sent_nothing(book, run.roster) if p not in points))
    heading = "Not found in the gradebook; give their `gradebook_id` in the adjustments"
    yield Listing(heading, (student for e, student in run.pairs() if not e.match.people))
