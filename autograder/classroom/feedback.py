"""The page that one student gets back."""

from dataclasses import dataclass, field

from autograder.classroom.pages import render
from autograder.classroom.results import Student
from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.suite.model import total


@dataclass(slots=True)
class QuestionMarks:
    name: str
    rows: list[Verdict] = field(default_factory=list)

    @property
    def score(self) -> float:
        return total(row.score for row in self.rows)

    @property
    def max_score(self) -> float:
        return total(row.max_score for row in self.rows)


def feedback_page(title: str, student: Student) -> str:
    """A self-contained page with no script, and nothing that is meant for staff."""
    questions: dict[str, QuestionMarks] = {}
    for row in student.rows:
        if row.question not in questions:
            questions[row.question] = QuestionMarks(row.question)
        questions[row.question].rows.append(row)
    return render("feedback.html", title=title, student=student, questions=questions.values())
