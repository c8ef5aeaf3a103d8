"""Grades a class: a download in; grades, feedback, a report and a gradebook out."""

from collections.abc import Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path

from autograder.authoring.config import Late
from autograder.classroom.intake.download import open_download
from autograder.classroom.intake.gradebook import read_gradebook
from autograder.classroom.model.written import MarkingGuide
from autograder.classroom.output.code_files import code_files, code_name
from autograder.classroom.output.feedback import FEEDBACK_ZIP, feedback_files, page_names
from autograder.classroom.output.filled_gradebook import filled, points_entered
from autograder.classroom.output.folder import OutputFolder
from autograder.classroom.output.report import REPORT, desk_of, report_page
from autograder.classroom.output.score_files import (
    GRADES,
    RESULTS,
    grades_csv,
    results_json,
    scores_of_tests,
)
from autograder.classroom.roster.build import build_roster
from autograder.classroom.roster.missing import people_to_zero
from autograder.classroom.run.adjustment_files import files_to_apply, remember
from autograder.classroom.run.answers import read_answers
from autograder.classroom.run.final_score import Scorer
from autograder.classroom.run.history import History
from autograder.classroom.run.outcome import RunOutcome
from autograder.classroom.run.parallel import Progress, grade_all, grade_roster
from autograder.classroom.run.result_cache import Key, ResultCache
from autograder.classroom.run.suggest_fixes import with_fixes
from autograder.errors import InputError
from autograder.judge.suite.model import Suite


def grade_class(
    path: Path,
    out: Path,
    suite: Suite,
    *,
    late: Late | None = None,
    guide: MarkingGuide | None = None,
    gradebook: Path | None = None,
    column: str | None = None,
    adjustments: Sequence[Path] = (),
    replace_adjustments: bool = False,
    zero_missing: bool = False,
    suggest_fixes: bool = False,
    jobs: int | None = None,
    sandbox: bool = True,
    progress: Progress = lambda done, total: None,
) -> RunOutcome:
    """Checks every input first, so that bad input costs no grading and writes nothing."""
    if (column or zero_missing) and not gradebook:
        option = "--column" if column else "--zero-missing"
        raise InputError(f"{option} is about the gradebook. Pass --gradebook too.")
    guide = guide or MarkingGuide()
    with OutputFolder(out) as folder:
        hidden, earlier = folder.hidden_from(path), History.load(folder.state)
        files = files_to_apply(adjustments, folder.state, suite, only_given=replace_adjustments)
        sheets = [file.sheet for file in files]
        book = read_gradebook(gradebook, column, [suite.title, suite.module]) if gradebook else None
        inputs = [*filter(None, [gradebook]), *(file.source for file in files)]
        names = [GRADES, RESULTS, REPORT, FEEDBACK_ZIP, *([book.import_name] if book else [])]

        with open_download(path, suite.module, skip=hidden + inputs) as download:
            everyone = build_roster(download, [row for each in sheets for row in each.rows], book)
            roster = [entry for entry in everyone if entry.is_graded]
            absent, unadjusted = earlier.absent(roster), earlier.no_longer_adjusted(everyone)
            zeroed = (
                people_to_zero(book, download, everyone, absent) if book and zero_missing else None
            )
            pages = page_names([entry.id for entry in roster])
            folder.prepare(
                [*names, *pages.values(), *map(code_name, pages.values())], [path, *inputs]
            )
            remember(files, folder.state, suite.title)
            saved = ResultCache(folder.state / "journal.txt", suite.hash)
            private = [path, out, *inputs]
            grade = partial(grade_all, suite, processes=jobs, sandbox=sandbox, private=private)
            results = grade_roster(roster, grade, saved, progress)
            if suggest_fixes:
                results = with_fixes(suite, roster, results, saved, progress, **grade.keywords)
            answers = {entry.id: read_answers(entry, suite, guide) for entry in roster}

        roster = [earlier.with_known_time(entry, results[entry.id]) for entry in roster]
        shown_scores = cache(partial(scores_of_tests, out / RESULTS))
        history = earlier.after(suite, download.lms, roster, results, answers, shown_scores)
        scorer = Scorer(suite, late, history)
        students = [scorer.final_result(e, results[e.id], answers[e.id]) for e in roster]
        keys = [Key(results[entry.id].submission_hash, entry.adjustment.file) for entry in roster]
        reused = sum(key in saved.from_earlier_runs for key in keys)
        run = RunOutcome(
            suite,
            late,
            download,
            book,
            out,
            roster,
            students,
            reused,
            absent,
            unadjusted,
            sheets,
            zeroed,
        )

        run.notices.append(f"Wrote to {out}: {', '.join(names)}, feedback/, code/")
        if absent or unadjusted or earlier.title not in ("", suite.title):
            kept = folder.keep_copies([GRADES, RESULTS])
            run.notices.append(f"Kept the last run's grades, for {earlier.title!r}, in {kept}")
        if remembered := ", ".join(str(file.source) for file in files if file.remembered):
            run.notices.append(f"Applied the adjustments of the last run again: {remembered}")
        _write(run, guide, folder, pages)
        history.save(folder.state, everyone, students)
        if not absent:  # Or they would be graded again when the whole class comes back.
            saved.keep_only(keys)
    return run


def _write(
    run: RunOutcome, guide: MarkingGuide, folder: OutputFolder, pages: dict[str, str]
) -> None:
    folder.write(GRADES, grades_csv(run))
    folder.write(RESULTS, results_json(run, pages))
    folder.write(REPORT, report_page(run.suite.title, run.students, desk_of(run, guide)).encode())
    for name, content in chain(feedback_files(run, pages), code_files(run, pages)):
        folder.write(name, content)
    if book := run.gradebook:
        folder.write(book.import_name, filled(book, points_entered(book, run)))
    for name in folder.remove_stale():
        if name.startswith("gradebook.") and not book:
            run.notices.append(f"Removed the old {name}. Pass --gradebook for a new one.")
