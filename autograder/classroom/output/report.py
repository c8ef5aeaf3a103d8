"""The class report for staff: what to go over, who needs a human, and everyone's work."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from operator import attrgetter

from autograder.classroom.model.result import Student
from autograder.classroom.output.render_html import render
from autograder.judge.scoring.verdicts import Verdict

REPORT = "report.html"
NOT_STARTED = "not_started"

_FIELDS = ("id", "file", "status", "score", "raw_score", "max_score", "notes", "reason", "comment")
# What the script shows of a verdict; report.js unpacks the fields in this order.
_shown = attrgetter("question", "title", "hidden", "score", "max_score", "mistake")


@dataclass(slots=True)
class Group:
    """Students who went wrong in the same way."""

    example: Verdict
    students: set[int]  # Positions in the class.


def report_page(title: str, students: Sequence[Student]) -> str:
    """One file that works offline. The summary is HTML; each student is drawn on demand."""
    graded = {i: student for i, student in enumerate(students) if student.status == "graded"}
    scores = [student.score for student in graded.values() if student.score is not None]
    max_score = max((student.max_score for student in students), default=0)
    groups = _failure_groups(graded)
    return render(
        "report.html",
        title=title,
        students=students,
        ungraded=[student for student in students if student.status != "graded"],
        graded=len(graded),
        max_score=max_score,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        distribution=_distribution(scores, max_score),
        tests=_tests(graded.values()),
        mistakes=[group for group in groups if group.example.mistake not in (None, NOT_STARTED)],
        not_started=[group for group in groups if group.example.mistake == NOT_STARTED],
        unrecognised=[group for group in groups if not group.example.mistake],
        packed=_pack(students),
    )


def _distribution(scores: Iterable[float], max_score: float) -> list[int]:
    """How many scores are in each tenth of the maximum, and lastly how many reach it."""
    # Rounding keeps a score on a boundary, such as 0.21 of 0.7, out of the tenth below.
    tenths = (int(round(10 * score / max_score, 6)) if max_score else 10 for score in scores)
    counts = Counter(min(max(tenth, 0), 10) for tenth in tenths)
    return [counts[tenth] for tenth in range(11)]


def _tests(students: Iterable[Student]) -> dict[str, dict[str, list[Verdict]]]:
    """The class's verdicts, by question and test, in the rubric's order."""
    questions: dict[str, dict[str, list[Verdict]]] = defaultdict(lambda: defaultdict(list))
    for student in students:
        for verdict in student.rows:
            questions[verdict.question][verdict.name].append(verdict)
    return questions


def _failure_groups(students: dict[int, Student]) -> list[Group]:
    """Largest first. Without a named mistake, a group fails the same tests in the same way."""
    groups: dict[Hashable, Group] = {}
    for position, student in students.items():
        for question, verdicts in student.by_question().items():
            failures = [verdict for verdict in verdicts if not verdict.passed]
            unexplained = tuple((v.name, v.behaviour) for v in failures if not v.mistake)
            for failure in failures:
                key = question, failure.mistake or unexplained
                groups.setdefault(key, Group(failure, set())).students.add(position)
    return sorted(groups.values(), key=lambda group: -len(group.students))


def _pack(students: Iterable[Student]) -> dict[str, object]:
    """The script's data. A class shares most verdicts and lines of code, so each is stored once."""
    lines: dict[str, int] = defaultdict(count().__next__)
    verdicts: dict[Hashable, int] = defaultdict(count().__next__)
    entries = [
        {
            **{field: getattr(student, field) for field in _FIELDS},
            "name": student.name or student.id,
            "verdicts": [verdicts[row.detail or row.message, _shown(row)] for row in student.rows],
            "code": [
                (name, [lines[line] for line in _lines(text)])
                for name, text in student.code.items()
            ],
        }
        for student in students
    ]
    return {"students": entries, "verdicts": list(verdicts), "lines": list(lines)}


def _lines(code: str) -> list[str]:
    """Split as Python numbers them: `splitlines` would also break at a form feed."""
    return code.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
