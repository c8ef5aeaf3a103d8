"""The page that each student gets back, and the zip of them that an LMS takes."""

import hashlib
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import PurePosixPath

from autograder.classroom.model.result import Student
from autograder.classroom.output.feedback_types import in_type_of
from autograder.classroom.output.render_html import render
from autograder.classroom.run.outcome import RunOutcome
from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.suite.model import Suite

FEEDBACK_ZIP = "feedback.zip"
_TRY_IT = re.compile(r"^Try it: +(\n)?", re.MULTILINE)
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def feedback_page(title: str, student: Student) -> str:
    """A self-contained page with no script, and nothing that is meant for staff."""
    return render("feedback.html", title=title, student=student)


def _as_read(student: Student, suite: Suite) -> Student:
    """With their failures first, and with "Try it" lines that run as they stand."""
    file = PurePosixPath(student.file or "")
    module = file.stem if file.stem.isidentifier() else suite.module
    # A notebook has its functions already.
    imports = suite.imports(None if file.suffix.lower() == ".ipynb" else module)

    def runnable(test: Verdict) -> Verdict:
        message, found = _TRY_IT.subn(
            lambda start: start[0] + imports + (start[1] or "; "), test.message
        )
        return replace(test, message=message) if found else test

    questions = (
        replace(each, tests=sorted(map(runnable, each.tests), key=lambda test: test.passed))
        for each in student.questions
    )
    return replace(student, questions=sorted(questions, key=lambda q: q.score == q.max_score))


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


def feedback_files(run: RunOutcome, pages: dict[str, str]) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content, made one at a time."""
    with zipfile.ZipFile(packed := BytesIO(), "w") as archive:
        for entry, student in run.pairs():
            shown = _as_read(student, run.suite)
            page = feedback_page(run.suite.title, shown).encode()
            yield pages[student.id], page
            own_name = pages[student.id].removeprefix("feedback/")
            name = entry.attempt.feedback_path if run.download.lms.takes_feedback_zip else own_name
            if name and student.status == "graded":
                content = in_type_of(name, page, run.suite.title, shown)
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    yield FEEDBACK_ZIP, packed.getvalue()
