"""The Otter plugin. The judge runs the submission in a confined child; Otter gets the verdicts."""

import shutil
from pathlib import Path
from typing import Any

import nbformat
from otter.plugins import AbstractOtterPlugin

from autograder.classroom.model.result import Graded
from autograder.classroom.run.grade_one import grade_one
from autograder.errors import InputError, NeedsHuman
from autograder.fixes.for_students import add_lines
from autograder.judge.submission.read import read_program
from autograder.judge.submission.unpack import read_path
from autograder.judge.suite.model import Suite
from autograder.publish import gradescope_results as gradescope
from autograder.publish.before_otter import HELD, PACKAGE, SUITE, empty, write_results
from autograder.sandbox.confinement import confined


class Judge(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        submission = Path(self.submission_path).parent
        root = submission.parent
        self.suite = Suite.load(root / "source" / "files" / PACKAGE / SUITE)
        # Otter's Python API skips the launcher, and leaves the student's files in place.
        launched = (root / HELD).exists()
        in_a_container = launched and not config.otter_run
        shutil.rmtree(submission / PACKAGE, ignore_errors=True)
        tests = root / "tests.held"
        (submission / "tests").rename(tests)
        (submission / "__init__.py").unlink(missing_ok=True)
        self.graded = self.grade(root, root / HELD if launched else submission, in_a_container)
        self.payload = gradescope.results(self.graded, self.suite.hash, self.suite.release)
        write_results(root, self.payload)  # The marks stand even if Otter's kernel fails.
        print(gradescope.for_staff(self.graded))
        empty(submission)
        tests.rename(submission / "tests")
        blank = nbformat.writes(nbformat.v4.new_notebook())
        Path(self.submission_path).write_text(blank if self.submission_path.endswith("nb") else "")

    def grade(self, root: Path, folder: Path, throwaway: bool) -> Graded:
        private = [*root.iterdir(), root / "source" / "files" / PACKAGE / SUITE]
        try:
            files = read_path(folder)
            with confined(self.suite, private, throwaway=throwaway) as spawn:
                graded = grade_one(self.suite, files, None, spawn)
                if self.suite.point_at_lines and not all(row.passed for row in graded.rows):
                    # The marks stand even if the search never comes back.
                    write_results(root, gradescope.results(graded, self.suite.hash))
                    add_lines(self.suite, read_program(files, self.suite), graded.rows, spawn)
                return graded
        except NeedsHuman as problem:
            return Graded("needs_human", reason=str(problem))
        except InputError as refusal:
            return Graded("error", reason=str(refusal))

    def before_execution(self, submission: Any) -> Any:
        verdicts = {gradescope.test_name(r.question, r.name): r.passed for r in self.graded.rows}
        cell = nbformat.v4.new_code_cell(f"VERDICTS = {verdicts!a}")
        return nbformat.v4.new_notebook(cells=[cell])

    def after_grading(self, results: Any) -> None:
        results.notebook = None
        for row in self.graded.rows:
            if test := results.results.get(gradescope.test_name(row.question, row.name)):
                test.update_score(row.score)  # A failed test may keep part of its points.
                test.test_case_results[0].message = row.message  # Otter's own quotes the test.
        if self.graded.status != "graded":  # `otter grade` then lists a failure, not a zero.
            results._catastrophic_error = RuntimeError(self.graded.reason)
        # Otter gives all tests one visibility, so we replace its method. It pickles the results for
        # a host that may lack this package, so the replacement belongs to no module.
        results.to_gradescope_dict = eval("lambda config: payload", {"payload": self.payload})
