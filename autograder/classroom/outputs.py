"""The files that a run writes."""

import hashlib
import json
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from io import BytesIO
from operator import attrgetter

from autograder.classroom.feedback import feedback_page
from autograder.classroom.report import report_page
from autograder.classroom.results import Student
from autograder.classroom.roster import Entry
from autograder.classroom.tables import Dialect
from autograder.judge.suite.model import Suite, total

GRADES, RESULTS, REPORT = "grades.csv", "results.json", "report.html"
FEEDBACK_ZIP, GRADEBOOK = "feedback.zip", "gradebook.csv"

_STUDENT_KEYS = (
    *("id", "name", "file", "status", "reason", "score", "raw_score", "max_score", "submitted"),
    *("late_percent", "overridden", "comment", "notes", "submission_hash"),
)
_ROW_KEYS = ("question", "name", "hidden", "score", "max_score", "message", "detail", "mistake")
_SPREADSHEET = Dialect("utf_8_sig", ",", "\r\n", quote_all=False)  # Excel needs the mark.
# Where semicolons separate cells, a formula could also begin after one.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@])")
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def page_names(ids: Sequence[str]) -> dict[str, str]:
    """A file name for each id's feedback, distinct even where the disk ignores case."""
    uses = Counter(id.casefold() for id in ids)
    names = {}
    for id in ids:
        name = re.sub(r"^[.-]|[^\w.@-]", "_", id)[:50]
        if name != id or uses[id.casefold()] > 1 or _RESERVED_ON_WINDOWS.fullmatch(id):
            name = f"{name.replace('.', '_')}~{hashlib.sha256(id.encode()).hexdigest()[:12]}"
        names[id] = f"feedback/{name}.html"
    return names


def class_files(
    suite: Suite, roster: Sequence[Entry], students: Sequence[Student], lms_takes_zip: bool
) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content, made one at a time."""
    pages = page_names([student.id for student in students])
    yield GRADES, _grades(suite.questions, students)
    yield RESULTS, _results(suite, students, pages)
    yield REPORT, _utf8(report_page(suite.title, students))
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for entry, student in zip(roster, students, strict=True):
            page = _utf8(feedback_page(suite.title, student))
            yield pages[student.id], page
            own_name = pages[student.id].removeprefix("feedback/")
            name = entry.attempt.feedback_path if lms_takes_zip else own_name
            if name and student.status == "graded":
                archive.writestr(zipfile.ZipInfo(name), page, zipfile.ZIP_DEFLATED, 1)
    yield FEEDBACK_ZIP, packed.getvalue()


def _grades(questions: Sequence[str], students: Sequence[Student]) -> bytes:
    scores = ("raw_score", "late_percent", "score", "max_score")
    before, after = ("id", "name", "status"), (*scores, "file", "submitted", "comment", "reason")
    rows = [[*before, *questions, *after]]
    for student in students:
        points = defaultdict(list)
        for row in student.rows:
            points[row.question].append(row.score)
        marked = student.raw_score is not None
        marks = [total(points[question]) if marked else None for question in questions]
        values = [*attrgetter(*before)(student), *marks, *attrgetter(*after)(student)]
        rows.append(list(map(_cell, values)))
    return _SPREADSHEET.write(rows)


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return _FORMULA.sub("'", _utf8(value).decode())
    return "" if value is None else f"{value:.10g}"


def _results(suite: Suite, students: Sequence[Student], pages: dict[str, str]) -> bytes:
    """JSON with a line a student, which is quick to write and to search."""
    encode = json.JSONEncoder(allow_nan=False).encode
    row_values = attrgetter(*_ROW_KEYS)

    def line(student: Student) -> bytes:
        record = {key: getattr(student, key) for key in _STUDENT_KEYS}
        rows = [dict(zip(_ROW_KEYS, row_values(row), strict=True)) for row in student.rows]
        return encode(record | {"feedback": pages[student.id], "rows": rows}).encode()

    empty = encode({"format": 1, "title": suite.title, "suite_hash": suite.hash, "students": []})
    lines = b",\n".join(map(line, students))
    return b"%s\n%s\n]}\n" % (empty.removesuffix("]}").encode(), lines)


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")  # A student's exception can hold half a surrogate pair.
