"""The class report for staff: what to go over, who needs a human, and everyone's work."""

import hashlib
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from autograder.classroom.model.result import Student
from autograder.classroom.model.written import MarkingGuide
from autograder.classroom.output.code_files import same_code
from autograder.classroom.output.mathematics import font_rules
from autograder.classroom.output.render_html import render
from autograder.classroom.output.report_data import Rows, pack, rows_by_file, written_questions
from autograder.classroom.output.summary import SAME_CODE, advice, warnings
from autograder.classroom.run.outcome import RunOutcome
from autograder.judge.scoring.verdicts import Verdict

REPORT = "report.html"
NOT_STARTED = "not_started"


@dataclass(frozen=True, slots=True)
class Desk:
    """What the report needs of a run, besides the students."""

    key: str = ""  # Keeps this class's unsaved marks apart from another's, in one browser.
    guide: MarkingGuide = field(default_factory=MarkingGuide)
    files: dict[str, Rows] = field(default_factory=dict)
    advice: Sequence[str] = ()
    warnings: dict[str, list[str]] = field(default_factory=dict)
    same_code: Sequence[list[Student]] = ()


@dataclass(slots=True)
class Group:
    """Students who went wrong in the same way."""

    example: Verdict
    cause: str | None
    students: set[int] = field(default_factory=set)  # Positions in the class.
    hints: dict[str, str] = field(default_factory=dict)  # By question.


def desk_of(run: RunOutcome, guide: MarkingGuide) -> Desk:
    key = hashlib.sha256(ascii((run.suite.title, str(run.out.resolve()))).encode()).hexdigest()
    lists = {each.heading: list(map(str, each.items)) for each in warnings(run)}
    lists = {heading: items for heading, items in lists.items() if items}
    return Desk(key[:16], guide, rows_by_file(run), list(advice(run)), lists, same_code(run))


def report_page(title: str, students: Sequence[Student], desk: Desk | None = None) -> str:
    """One file that works offline. The summary is HTML; each student is drawn on demand."""
    desk = desk or Desk()
    tested = {i: s for i, s in enumerate(students) if s.rows and not s.needs_human}
    scores = [student.score for student in students if student.score is not None]
    max_score = max((student.max_score for student in students), default=0)
    groups, written = _failure_groups(tested), written_questions(students, desk.guide)
    positions = {student.id: position for position, student in enumerate(students)}
    return render(
        "report.html",
        title=title,
        desk=desk,
        students=students,
        held={i: student for i, student in enumerate(students) if student.needs_human},
        graded=len(scores),
        max_score=max_score,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        distribution=_distribution(scores, max_score),
        tests=_tests(tested.values()),
        mistakes=[group for group in groups if group.cause not in (None, NOT_STARTED)],
        not_started=[group for group in groups if group.cause == NOT_STARTED],
        unrecognised=[group for group in groups if not group.cause],
        fixable=[position for position, student in enumerate(students) if student.fixes],
        same_heading=SAME_CODE,
        same_code=[[positions[student.id] for student in each] for each in desk.same_code],
        written=written,
        font=font_rules(str(written)),
        packed=pack(students)
        | {"written": written, "files": desk.files, "key": desk.key, "time": time.time()},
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
    """Largest first. A student counts once in a group, however many tests they fail."""
    groups: dict[Hashable, Group] = {}
    for position, student in students.items():
        for key, failure, cause, hint in _failures(student):
            group = groups.setdefault(key, Group(failure, cause))
            group.students.add(position)
            group.hints.setdefault(failure.question, hint)
    return sorted(groups.values(), key=lambda group: -len(group.students))


def _failures(student: Student) -> Iterator[tuple[Hashable, Verdict, str | None, str]]:
    """A cause is one group in every question. Without one, a group fails the same tests alike."""
    for question, verdicts in student.by_question().items():
        failures = [verdict for verdict in verdicts if not verdict.passed]
        unexplained = tuple((v.name, v.behaviour) for v in failures if not v.mistake)
        for failure in failures:
            if not failure.mistake:
                yield (question, unexplained), failure, None, ""
            for cause, hint in zip_longest(failure.causes, failure.hints, fillvalue=""):
                yield (question, cause) if cause == NOT_STARTED else cause, failure, cause, hint
