"""What a run prints at the end: its figures, and everyone whom the TA should look at."""

import statistics
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from autograder.classroom.intake.gradebook import Gradebook
from autograder.classroom.lms.plain import Plain
from autograder.classroom.model.gradebook_export import Person
from autograder.classroom.output.filled_gradebook import points_earned
from autograder.classroom.run.outcome import RunOutcome
from autograder.judge.scoring.messages import printable


class Listing(NamedTuple):
    heading: str
    items: Iterable[object]
    most: int | None = None  # How many to show, where the list may be most of the class.


def describe(run: RunOutcome) -> str:
    lines = [*_figures(run), *run.notices, *_advice(run)]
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
        yield f"Mean: {statistics.fmean(scores):.1f} / {run.suite.max_score:g}"
    if book := run.gradebook:
        filled = {person for person in points_earned(book, run) if not book.is_excused(person)}
        named = filled & {p for e in run.roster if e.match.by == "name" for p in e.match.certain}
        how = f", {len(named)} of them matched by name" if named else ""
        yield f"Gradebook: {len(filled)} filled in {book.heading!r}, out of {book.maximum:g}{how}."


def _advice(run: RunOutcome) -> Iterator[str]:
    lms, module = run.download.lms, run.suite.module
    if run.late:
        yield f"Late policy: {run.late}"
    elif any(entry.adjustment.extension or entry.attempt.marked_late for entry in run.roster):
        yield "homework.yaml has no late policy, so late work lost nothing."
    if lms.group_advice and (not run.gradebook or _sent_nothing(run.gradebook, run)):
        yield f"{lms.group_advice} Add any missing members with `same_as` in the adjustments."
    if isinstance(lms, Plain) and len(run.roster) > 1 and any(e.id == module for e in run.roster):
        yield (
            f"Each file was counted as a student, even {module}. If they are one student's files, "
            "put them in a folder of their own, and grade the folder that holds it."
        )


def listings(run: RunOutcome) -> Iterator[Listing]:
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
    heading = "Graded in the last run, but not in this download; each run needs the whole class"
    yield Listing(heading, run.absent, 10)
    heading = "Adjusted in the last run, but not now; each run needs all of the adjustments"
    yield Listing(heading, run.unadjusted)
    if book := run.gradebook:
        points = points_earned(book, run)
        changed = (p for p in points if book.old_grade(p) not in (None, float(points[p])))
        yield Listing("Replaces a different grade in the gradebook", changed, 10)
        excused = filter(book.is_excused, points)
        yield Listing("Excused in the gradebook, and left excused", excused)
        yield Listing("In the gradebook, but sent nothing", _sent_nothing(book, run))
        heading = "Not found in the gradebook; give their `gradebook_id` in the adjustments"
        yield Listing(heading, (student for e, student in run.pairs() if not e.match.people))
    yield Listing("Not graded, because they belong to no student", run.download.strays)
    held = (student for student in students if student.status != "graded")
    reasons = (f"{s}: {'Grader error. ' * (s.status == 'error')}{s.reason}" for s in held)
    yield Listing("Needs a human", reasons)


def _sent_nothing(book: Gradebook, run: RunOutcome) -> list[Person]:
    accounted_for = {person for entry in run.roster for person in entry.match.people}
    return [person for person in book.export.people if person not in accounted_for]
