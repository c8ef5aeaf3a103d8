"""What the report's script is given. `templates/report/class.js` unpacks it."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count
from typing import Any

from anyascii import anyascii

from autograder.classroom.intake.adjustments import column_of
from autograder.classroom.model.result import QuestionResult, Student
from autograder.classroom.model.written import Answer, MarkingGuide
from autograder.classroom.output.safe_markdown import as_typed, safe_html
from autograder.classroom.run.outcome import RunOutcome
from autograder.judge.scoring.verdicts import Verdict

Rows = list[dict[str, str]]
_FIELDS = (
    *("id", "file", "status", "score", "subtotal", "max_score", "remarks", "reason", "comment"),
    *("added", "late_percent", "overridden", "work", "to_settle", "sent", "fixes"),
)
_MARKING_POINT = re.compile(r"^[-*] +(\d+) ?%: *(.+(?:\n +\S.*)*)", re.MULTILINE)


def pack(students: Sequence[Student]) -> dict[str, object]:
    """A class shares most verdicts, marks and lines of code, so each is stored once."""
    lines: dict[str, int] = defaultdict(count().__next__)
    verdicts: dict[Hashable, int] = defaultdict(count().__next__)
    marks: dict[Hashable, int] = defaultdict(count().__next__)
    entries = [
        {
            **{field: getattr(student, field) for field in _FIELDS},
            "name": student.name or student.id,
            "ascii": anyascii(student.name or student.id),
            "verdicts": [verdicts[_verdict(row)] for row in student.rows],
            "marks": [marks[_mark(question)] for question in student.questions],
            "code": [
                (name, [lines[n] for n in _lines(code)]) for name, code in student.code.items()
            ],
        }
        for student in students
    ]
    questions = [
        {"name": each.name, "column": column_of(each.name), "maxScore": each.max_score}
        for student in students[:1]
        for each in student.questions
    ]
    tables = {"verdicts": list(verdicts), "marks": list(marks), "lines": list(lines)}
    return {"students": entries, "questions": questions, **tables}


def _verdict(row: Verdict) -> Hashable:
    message = row.detail or row.message
    return row.question, row.title, row.hidden, row.score, row.max_score, message, row.causes


def _mark(question: QuestionResult) -> Hashable:
    file = question.mark and question.mark.origin.sheet
    earlier = question.outdated and question.outdated.score
    return question.score, question.by_hand, question.comment, file, earlier


def _lines(code: str) -> list[str]:
    """Split as Python numbers them: `splitlines` would also break at a form feed."""
    return code.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def rows_by_file(run: RunOutcome) -> dict[str, Rows]:
    """The adjustments as they were typed, but under the ids that the report knows."""
    ids = {row.origin.where: entry.id for entry in run.roster for row in entry.rows}
    return {
        sheet.name: [
            cells | {"id": ids.get(row.origin.where, row.id)}
            for row, cells in zip(sheet.rows, sheet.cells, strict=True)
        ]
        for sheet in run.sheets
    }


def written_questions(students: Sequence[Student], guide: MarkingGuide) -> dict[str, Any]:
    """Each question's answers, with equal ones together, in an order that shows no one's name."""
    authors: dict[str, dict[Hashable, tuple[Answer, list[int]]]] = defaultdict(dict)
    for position, student in enumerate(students):
        for question in student.questions:
            if answer := question.answer:
                key = answer.fingerprint, answer.stray
                authors[question.name].setdefault(key, (answer, []))[1].append(position)
    written = {}
    for name, groups in authors.items():
        answers = sorted(groups.values(), key=lambda each: (-len(each[1]), each[0].fingerprint))
        notes, most = guide.notes.get(name, ""), answers[0][0].max_score
        written[name] = {
            "textHtml": safe_html(guide.questions.get(name, "")),
            "notesHtml": safe_html(notes),
            "comments": [
                {"text": " ".join(text.split()), "points": -round(most * int(share) / 100, 2)}
                for share, text in _MARKING_POINT.findall(notes)
            ],
            "answers": [_answer(*each) for each in answers],
        }
    return written


def _answer(answer: Answer, positions: list[int]) -> dict[str, object]:
    return {
        "fingerprint": answer.fingerprint,
        "blank": answer.is_blank,
        "html": safe_html(answer.text),
        "strayHtml": safe_html(answer.stray),
        "typed": as_typed(f"{answer.text}\n\n{answer.stray}").strip(),
        "documents": answer.documents,
        "students": positions,
    }
