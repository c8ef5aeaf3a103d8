"""What those who mark written answers need from the course."""

from pathlib import PurePosixPath

from autograder.authoring.course import Course
from autograder.authoring.written import NOTES, TEXT
from autograder.classroom.model.written import MarkingGuide
from autograder.judge.submission.writing import TEXTS, writings_in
from autograder.judge.suite.model import Suite
from autograder.publish.handout import handout, markdown, read_text
from autograder.publish.student_zip import starting_files


def marking_guide(course: Course, suite: Suite) -> MarkingGuide:
    if not suite.written:
        return MarkingGuide()
    blocks = handout(course, suite)
    texts = starting_files(suite, blocks) | {"handout.md": markdown(blocks)}
    files = {name: text.encode() for name, text in texts.items()}
    extras = course.handed_out
    prose = [writing.rest for writing in writings_in(extras | files, suite.written)]
    # Students may type into any text file, so those are told apart line by line.
    others = {name for name in extras.keys() - files if not name.endswith((*TEXTS, ".ipynb"))}
    return MarkingGuide(
        {name: read_text(course, TEXT.format(name), "") for name in suite.written},
        {name: read_text(course, NOTES.format(name), "") for name in suite.written},
        frozenset(line.strip() for text in prose for line in text.split("\n")),
        frozenset(PurePosixPath(name).name for name in {*others, "handout.html"}),
    )
