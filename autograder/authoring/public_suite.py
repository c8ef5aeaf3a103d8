"""The part of a suite that a student may have."""

from dataclasses import replace

from autograder.judge.suite.model import Row, Suite, checks_of, total


def public_part(suite: Suite) -> Suite:
    """No hidden test, no reference, and only the checks that the public tests use."""
    tasks = [replace(t, rows=[row for row in t.rows if not row.hidden]) for t in suite.tasks]
    checks = checks_of(case for task in tasks for row in task.rows for case in row.cases)
    return replace(
        suite,
        hash="",
        tasks=[task for task in tasks if task.rows],
        staff={path: suite.staff[path] for path in sorted(checks)},
        withheld={
            question: total(row.points for row in rows_of(suite, question) if row.hidden)
            for question in suite.questions
        },
    )


def rows_of(suite: Suite, question: str) -> list[Row]:
    return [row for task in suite.tasks if task.question == question for row in task.rows]
