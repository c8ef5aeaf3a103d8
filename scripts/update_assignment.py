"""Rewrites the copies of the stubs and the notebook that `assignment/` keeps for reading."""

from dataclasses import replace

from autograder.authoring.course import find_course
from autograder.authoring.freeze import freeze
from autograder.publish.handout import handout
from autograder.publish.student_zip import starting_files

if __name__ == "__main__":
    course = replace(find_course(), fixed_seed="neither file depends on it")
    suite = freeze(course)
    for name, text in starting_files(suite, handout(course, suite)).items():
        (course.root / "assignment" / name).write_text(text, encoding="utf-8", newline="\n")
