"""The class report for staff: what to go over, who needs a human, and everyone's work."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from operator import attrgetter

from autograder.classroom.pages import render
from autograder.classroom.results import Student
from autograder.judge.scoring.verdicts import Verdict

NOT_STARTED = "not_started"

# What the script shows of a verdict; report.js unpacks the fields in this order.
_shown = attrgetter("question", "title", "hidden", "score", "max_score", "mistake")


@dataclass(slots=True)
class Group:
    """Students who went wrong in the same way."""

    example: Verdict
    students: list[int] = field(default_factory=list)  # Positions in the class.


@dataclass(slots=True)
class PassRate:
    row: Verdict
    passed: int = 0
    judged: int = 0


def report_page(title: str, students: Sequence[Student]) -> str:
    """One file that works offline. The summary is HTML; each student is drawn on demand."""
    graded = {i: student for i, student in enumerate(students) if student.status == "graded"}
    scores = [student.score for student in graded.values() if student.score is not None]
    max_score = max((student.max_score for student in students), default=0)
    failures = {i: [row for row in s.rows if not row.passed] for i, s in graded.items()}
    mistakes = _mistakes(failures)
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
        pass_rates=_pass_rates(graded.values()),
        mistakes=[group for group in mistakes if group.example.mistake != NOT_STARTED],
        not_started=[group for group in mistakes if group.example.mistake == NOT_STARTED],
        unrecognised=_unrecognised(failures),
        packed=_pack(students),
    )


def _distribution(scores: Iterable[float], max_score: float) -> list[int]:
    """How many scores are in each tenth of the maximum, and lastly how many reach it."""
    # Rounding keeps a score on a boundary, such as 0.21 of 0.7, out of the tenth below.
    tenths = (int(round(10 * score / max_score, 6)) if max_score else 10 for score in scores)
    counts = Counter(min(max(tenth, 0), 10) for tenth in tenths)
    return [counts[tenth] for tenth in range(11)]


def _pass_rates(students: Iterable[Student]) -> dict[str, dict[str, PassRate]]:
    """By question and row name, in the rubric's order."""
    questions: dict[str, dict[str, PassRate]] = defaultdict(dict)
    for student in students:
        for row in student.rows:
            rates = questions[row.question]
            if (rate := rates.get(row.name)) is None:
                rate = rates[row.name] = PassRate(row)
            rate.judged += 1
            rate.passed += row.passed
    return questions


def _mistakes(failures: dict[int, list[Verdict]]) -> list[Group]:
    return _largest_first(
        ((row.question, row.mistake), student, row)
        for student, rows in failures.items()
        for row in rows
        if row.mistake
    )


def _unrecognised(failures: dict[int, list[Verdict]]) -> list[Group]:
    """Students are alike in a question if they fail the same rows of it in the same way."""
    unexplained: dict[tuple[int, str], list[Verdict]] = defaultdict(list)
    for student, rows in failures.items():
        for row in rows:
            if not row.mistake:
                unexplained[student, row.question].append(row)
    return _largest_first(
        ((question, *((row.name, row.behaviour) for row in rows)), student, rows[0])
        for (student, question), rows in unexplained.items()
    )


def _largest_first(sightings: Iterable[tuple[Hashable, int, Verdict]]) -> list[Group]:
    """Gathers (key, student, row), given a student at a time, into one group a key."""
    groups: dict[Hashable, Group] = {}
    for key, student, row in sightings:
        if (group := groups.get(key)) is None:
            group = groups[key] = Group(row)
        if student not in group.students[-1:]:
            group.students.append(student)
    return sorted(groups.values(), key=lambda group: -len(group.students))


def _pack(students: Iterable[Student]) -> dict[str, object]:
    """The script's data. A class shares most verdicts and lines of code, so each is stored once."""
    lines: dict[str, int] = defaultdict(count().__next__)
    verdicts: dict[Hashable, int] = defaultdict(count().__next__)
    entries = [
        {
            "id": student.id,
            "name": student.name or student.id,
            "file": student.file,
            "status": student.status,
            "score": student.score,
            "rawScore": student.raw_score,
            "maxScore": student.max_score,
            "notes": student.notes,
            "reason": student.reason,
            "comment": student.comment,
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
