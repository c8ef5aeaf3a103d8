"""Grades a class: a download in; grades, feedback, a report and a gradebook out."""

from functools import partial
from pathlib import Path

from autograder.authoring.config import Late
from autograder.classroom.intake.adjustments import read_adjustments
from autograder.classroom.intake.download import open_download
from autograder.classroom.intake.gradebook import read_gradebook
from autograder.classroom.output.feedback import FEEDBACK_ZIP, feedback_files, page_names
from autograder.classroom.output.filled_gradebook import GRADEBOOK, filled, points_earned
from autograder.classroom.output.folder import OutputFolder
from autograder.classroom.output.report import REPORT, report_page
from autograder.classroom.output.score_files import GRADES, RESULTS, grades_csv, results_json
from autograder.classroom.roster.build import build_roster
from autograder.classroom.run.final_score import final_result
from autograder.classroom.run.history import History, remember_adjustments, remembered_adjustments
from autograder.classroom.run.outcome import RunOutcome
from autograder.classroom.run.parallel import Progress, grade_all, grade_roster
from autograder.classroom.run.result_cache import Key, ResultCache
from autograder.errors import InputError
from autograder.judge.suite.model import Suite


def grade_class(
    path: Path,
    out: Path,
    suite: Suite,
    *,
    late: Late | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    adjustments: Path | None = None,
    jobs: int | None = None,
    sandbox: bool = True,
    progress: Progress = lambda done, total: None,
) -> RunOutcome:
    """Checks every input first, so that bad input costs no grading and writes nothing."""
    if column and not gradebook:
        raise InputError("--column names a column of the gradebook. Pass --gradebook too.")
    with OutputFolder(out) as folder:
        hidden, earlier = folder.hidden_from(path), History.load(folder.state)
        remembered = None if adjustments else remembered_adjustments(folder.state, suite.title)
        adjustments = adjustments or remembered
        changes = read_adjustments(adjustments, suite.max_score) if adjustments else []
        book = read_gradebook(gradebook, column, [suite.title, suite.module]) if gradebook else None
        sheets = [sheet for sheet in (gradebook, adjustments) if sheet]
        names = [GRADES, RESULTS, REPORT, FEEDBACK_ZIP, *([GRADEBOOK] if book else [])]

        with open_download(path, suite.module, skip=hidden + sheets) as download:
            roster = build_roster(download, changes, book)
            pages = page_names([entry.id for entry in roster])
            folder.prepare([*names, *pages.values()], [path, *sheets])
            if adjustments:
                remember_adjustments(folder.state, adjustments, suite.title)
            cache = ResultCache(folder.state / "journal.txt", suite.hash)
            private = [path, out, *sheets]
            grade = partial(grade_all, suite, processes=jobs, sandbox=sandbox, private=private)
            results = grade_roster(roster, grade, cache, progress)

        roster = [earlier.with_known_time(entry, results[entry.id]) for entry in roster]
        history = earlier.after(suite, download.lms, roster, results)
        students = [final_result(e, results[e.id], suite.max_score, late, history) for e in roster]
        keys = [Key(results[entry.id].submission_hash, entry.adjustment.file) for entry in roster]
        reused = sum(key in cache.from_earlier_runs for key in keys)
        absent, unadjusted = earlier.absent(roster), earlier.no_longer_adjusted(roster)
        run = RunOutcome(
            suite, late, download, book, out, roster, students, reused, absent, unadjusted
        )

        run.notices.append(f"Wrote to {out}: {', '.join(names)}, feedback/")
        if absent or unadjusted or earlier.title not in ("", suite.title):
            kept = folder.keep_copies([GRADES, RESULTS])
            run.notices.append(f"Kept the last run's grades, for {earlier.title!r}, in {kept}")
        _write(run, folder, pages)
        if GRADEBOOK in folder.remove_stale():
            run.notices.append("Removed the old gradebook.csv. Pass --gradebook for a new one.")
        if remembered:
            run.notices.append(f"Applied the adjustments of the last run again: {remembered}")
        history.save(folder.state, roster, students)
        if not absent:  # Or they would be graded again when the whole class comes back.
            cache.keep_only(keys)
    return run


def _write(run: RunOutcome, folder: OutputFolder, pages: dict[str, str]) -> None:
    folder.write(GRADES, grades_csv(run))
    folder.write(RESULTS, results_json(run, pages))
    folder.write(REPORT, report_page(run.suite.title, run.students).encode())
    for name, content in feedback_files(run, pages):
        folder.write(name, content)
    if book := run.gradebook:
        folder.write(GRADEBOOK, filled(book, points_earned(book, run)))
