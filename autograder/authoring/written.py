"""Written questions. Each has a text for students, and may have notes for those who mark it."""

import re

from autograder.authoring.config import suggestion
from autograder.authoring.course import Course

TEXT, NOTES = "assignment/questions/{}.md", "solutions/written/{}.md"


def written_points(course: Course) -> dict[str, float]:
    """The written questions that are set, once each is known to be usable."""
    config, coded = course.config, course.public_modules("solutions/questions")
    known = sorted({path.stem for path in course.root.glob(TEXT.format("*"))} - {*coded})
    for name in config.written:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            problem = "needs a name of letters, digits and _, which starts with a letter"
        elif name in coded:
            problem = "is a question with tests. Move it to `questions`"
        elif name not in known:
            problem = f"has no text. Write {TEXT.format(name)}. "
            problem += suggestion(name, known) if known else ""
        else:
            continue
        raise config.error(("written", name), problem.strip())
    return config.written
