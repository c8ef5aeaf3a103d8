"""Grades a class: a download in; grades, feedback, a report and a gradebook out."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.classroom import outputs
from autograder.classroom.adjustments import read_adjustments
from autograder.classroom.batch import Batch, Progress
from autograder.classroom.earlier import EarlierRuns
from autograder.classroom.folder import OutputFolder
from autograder.classroom.gradebook import Gradebook, read_gradebook
from autograder.classroom.journal import Journal
from autograder.classroom.lms import Download, open_download, plain
from autograder.classroom.results import Student
from autograder.classroom.roster import Entry, build_roster
from autograder.classroom.scores import final_result
from autograder.classroom.summary import Summary, Transfer, who
from autograder.classroom.workers import grade_all
from autograder.errors import InputError
from autograder.judge.suite.model import Suite

if TYPE_CHECKING:
    from autograder.authoring.config import Late


def grade_class(
    path: Path,
    out: Path,
    suite: Suite,
    *,
    late: "Late | None" = None,
    gradebook: Path | None = None,
    column: str | None = None,
    adjustments: Path | None = None,
    jobs: int | None = None,
    sandbox: bool = True,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Checks every input first, so that bad input costs no grading and writes nothing."""
    if column and not gradebook:
        raise InputError("--column names a column of the gradebook. Pass --gradebook too.")
    with _mendable(out), OutputFolder(out) as folder:
        hidden, earlier = folder.hidden_from(path), EarlierRuns(folder)
        remembered = None if adjustments else folder.remembered_adjustments(suite.title)
        adjustments = adjustments or remembered
        changes = read_adjustments(adjustments, suite.max_score) if adjustments else []
        book = read_gradebook(gradebook, column, [suite.title, suite.module]) if gradebook else None
        sheets = [sheet for sheet in (gradebook, adjustments) if sheet]
        written = [outputs.GRADES, outputs.RESULTS, outputs.REPORT, outputs.FEEDBACK_ZIP]
        written += [outputs.GRADEBOOK] if book else []

        with open_download(path, suite.module, skip=hidden + sheets) as download:
            roster = build_roster(download, changes, book.layout if book else None)
            pages = outputs.page_names([entry.id for entry in roster])
            folder.prepare([*written, *pages.values()], [path, *sheets])
            if adjustments:
                folder.remember_adjustments(adjustments, suite.title)
            batch = Batch(roster, Journal(folder, suite.hash), progress)
            private = [path, out, *sheets]
            results = grade_all(
                suite, batch.jobs(), processes=jobs, sandbox=sandbox, private=private
            )
            with closing(results):
                for key, graded in results:
                    batch.record(key, graded)

        students = [
            final_result(entry, *batch.outcome(entry), suite.max_score, late, earlier)
            for entry in roster
        ]
        summary = Summary(
            download.format.name, out, students, batch.reused, [*written, "feedback/"]
        )
        summary.absent, summary.unadjusted = (
            earlier.absent(roster),
            earlier.no_longer_adjusted(roster),
        )
        if summary.absent or summary.unadjusted or earlier.title not in ("", suite.title):
            kept = earlier.keep_grades()
            summary.notices.append(f"Kept the last run's grades, for {earlier.title!r}, in {kept}")
        for name, content in outputs.class_files(
            suite, roster, students, download.format.takes_zip
        ):
            folder.write(name, content)
        if book:
            summary.gradebook = _fill(book, roster, students, folder)
        if outputs.GRADEBOOK in folder.remove_stale():
            summary.notices.append("Removed the old gradebook.csv. Pass --gradebook for a new one.")
        earlier.add(suite.title, roster, students)
        if not summary.absent:  # Or they would be graded again when the whole class comes back.
            batch.journal.keep_only(batch.results)
    if remembered:
        summary.notices.append(f"Applied the adjustments of the last run again: {remembered}")
    _add_caveats(summary, download, roster, suite.module, late)
    return summary


@contextmanager
def _mendable(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Can't write to {error.filename2 or error.filename or out}: {error.strerror}. "
            "Fix that and run again. The work that is graded already is kept."
        ) from error


def _fill(
    book: Gradebook, roster: Sequence[Entry], students: Sequence[Student], folder: OutputFolder
) -> Transfer:
    pairs = list(zip(roster, students, strict=True))
    earned = {
        person: student.score / (student.max_score or 1)
        for entry, student in pairs
        if student.score is not None
        for person in entry.people
    }
    shares = {person: share for person, share in earned.items() if not book.is_excused(person)}
    folder.write(outputs.GRADEBOOK, book.filled(shares))
    accounted_for = {person for entry in roster for person in entry.match.people}
    named = {person for entry in roster if entry.match.by == "name" for person in entry.people}
    return Transfer(
        column=book.heading,
        maximum=book.maximum,
        filled=len(shares),
        by_name=len(named & shares.keys()),
        changed=[str(p) for p, share in shares.items() if book.would_change(p, share)],
        excused=[str(person) for person in earned if person not in shares],
        not_in_gradebook=[who(student) for entry, student in pairs if not entry.match.people],
        no_submission=[str(p) for p in book.layout.people if p not in accounted_for],
    )


def _add_caveats(
    summary: Summary, download: Download, roster: Sequence[Entry], module: str, late: "Late | None"
) -> None:
    summary.strays = download.strays
    summary.drafts = [str(person) for entry in roster for person in entry.people if person.draft]
    if late:
        summary.notices.append(f"Late policy: {late}")
        summary.untimed = [
            who(student)
            for entry, student in zip(roster, summary.students, strict=True)
            if student.status == "graded" and not student.overridden
            if not entry.submitted and entry.attempt.marked_late is None
        ]
    elif any(entry.adjustment.extension or entry.attempt.marked_late for entry in roster):
        summary.notices.append("homework.yaml has no late policy, so late work lost nothing.")
    if download.format.advice and (not summary.gradebook or summary.gradebook.no_submission):
        summary.notices.append(download.format.advice)
    if download.format is plain.FORMAT and len(roster) > 1 and any(e.id == module for e in roster):
        summary.notices.append(
            f"Each file was taken for a student, {module} too. If they are one student's files, "
            "put them in a folder of their own, and grade the folder that holds it."
        )
