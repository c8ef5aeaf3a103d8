"""Grading the bundled course's made-up class."""

import importlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from autograder.authoring.course import Course, find_course
from autograder.authoring.freeze import frozen
from autograder.authoring.origin import bundled_course
from autograder.classroom.grade_class import grade_class
from autograder.classroom.run.outcome import RunOutcome
from autograder.errors import InputError


def alternatives_of(course: Course) -> dict[str, str]:
    return {Path(name).name: text for name, text in course.under("solutions/alternatives").items()}


def grade_demo(out: Path, progress: Callable[[int, int], None], *, sandbox: bool) -> RunOutcome:
    course = replace(find_course(bundled_course()), fixed_seed="demo")
    with course.importable():
        files = importlib.import_module("solutions.demo").made_up_class(alternatives_of(course))
    for name, text in files.items():
        path = out / "class" / name
        if path.exists() and path.read_bytes() != text.encode():
            raise InputError(f"{path} is not the demo's. Choose another folder with --out.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    suite = replace(frozen(course), title=f"{course.config.title} (a made-up class)")
    return grade_class(out / "class", out / "results", suite, sandbox=sandbox, progress=progress)
