"""Everyone's scores: `grades.csv` for people, and `results.json` for programs."""

import json
import re
from collections import defaultdict
from operator import attrgetter
from pathlib import Path

from autograder.classroom.model.result import Student
from autograder.classroom.run.outcome import RunOutcome
from autograder.classroom.sheets.csv_table import Dialect

GRADES, RESULTS = "grades.csv", "results.json"

_STUDENT_KEYS = (
    *("id", "name", "file", "status", "reason", "score", "raw_score", "max_score", "submitted"),
    *("late_percent", "overridden", "added", "comment", "notes", "submission_hash", "fixes"),
)
_QUESTION_KEYS = ("name", "score", "max_score", "by_hand", "comment")
_TEST_KEYS = (
    "question",
    "name",
    "hidden",
    "score",
    "max_score",
    "message",
    "detail",
    "mistake",
    "causes",
)
_SPREADSHEET = Dialect("utf_8_sig", ",", "\r\n", quote_all=False)  # Excel needs the mark.
# Where semicolons separate cells, a formula could also begin after one.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@])")


def grades_csv(run: RunOutcome) -> bytes:
    added = ("added",) * any(student.added for student in run.students)
    scores = ("raw_score", *added, "late_percent", "score", "max_score")
    before, after = ("id", "name", "status"), (*scores, "file", "submitted", "comment", "reason")
    rows = [[*before, *run.suite.questions, *run.suite.written, *after]]
    for student in run.students:
        marks = [question.score for question in student.questions]
        values = [*attrgetter(*before)(student), *marks, *attrgetter(*after)(student)]
        rows.append(list(map(_cell, values)))
    return _SPREADSHEET.write(rows)


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):  # A student's exception can hold half a surrogate pair.
        return _FORMULA.sub("'", value.encode(errors="replace").decode())
    return "" if value is None else f"{value:.10g}"


def results_json(run: RunOutcome, pages: dict[str, str]) -> bytes:
    """JSON with one line for each student, which is quick to write and to search."""
    encode, suite = json.JSONEncoder(allow_nan=False).encode, run.suite
    test_values = attrgetter(*_TEST_KEYS)

    def line(student: Student) -> bytes:
        record = {key: getattr(student, key) for key in _STUDENT_KEYS}
        rows = [dict(zip(_TEST_KEYS, test_values(row), strict=True)) for row in student.rows]
        record["questions"] = [
            {key: getattr(each, key) for key in _QUESTION_KEYS} for each in student.questions
        ]
        return encode(record | {"feedback": pages[student.id], "rows": rows}).encode()

    empty = encode({"format": 1, "title": suite.title, "suite_hash": suite.hash, "students": []})
    lines = b",\n".join(map(line, run.students))
    return b"%s\n%s\n]}\n" % (empty.removesuffix("]}").encode(), lines)


def scores_of_tests(results: Path) -> dict[str, dict[str, float]]:
    """What the tests gave in the run that wrote this file, by student and question."""
    scores: dict[str, dict[str, float]] = {}
    for student in json.loads(results.read_bytes())["students"] if results.exists() else []:
        questions = scores[student["id"]] = defaultdict(float)
        for row in student["rows"]:
            questions[row["question"]] += row["score"]
    return scores
