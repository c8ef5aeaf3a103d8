"""Sharing a question's points among the tests that it has after an upgrade."""

import math
from typing import Any

import yaml

from autograder.authoring.config import FILE, config_text
from autograder.authoring.course import Course
from autograder.authoring.origin import Origin
from autograder.authoring.points import shares
from autograder.judge.suite.model import total

Points = dict[str, float]


def with_new_tests(course: Course, old: Origin, new: Origin) -> tuple[str, list[str]]:
    """The new text of homework.yaml, and a line for each question that it changes."""
    text, lines = config_text(course.root / FILE), []
    with course.importable():
        for name, given in course.config.questions.items():
            if not isinstance(given, dict):  # One number is shared by the tests' weights.
                continue
            parts = course.load_question(name)
            usual = {spec.name.lower(): spec.weight for part in parts for spec in part.rows}
            default, earlier = new.points.get(name), old.points.get(name)
            is_default = isinstance(default, dict) and default.keys() == usual.keys()
            usual = default if isinstance(default, dict) and is_default else usual
            if is_default and isinstance(earlier, dict) and _in_proportion(given, earlier):
                if _in_proportion(given, usual):
                    continue
                points = _scaled(usual, total(given.values()))
            elif given.keys() != usual.keys():
                points = _extended(given, usual)
            else:
                continue
            text = _rewritten(text, name.lower(), points)
            added = ", ".join(test for test in points if test not in given) or "none"
            lines.append(f"{name} still has {total(points.values()):g}. New tests: {added}.")
    return text, lines


def _in_proportion(one: Points, other: Points) -> bool:
    sums = sum(one.values()), sum(other.values())
    return one.keys() == other.keys() and all(
        math.isclose(one[test] * sums[1], other[test] * sums[0]) for test in one
    )


def _extended(given: Points, usual: Points) -> Points:
    """A new test gets its usual share. The others keep their proportions, so 0 stays 0."""
    kept = {test: points for test, points in given.items() if test in usual}
    scale = sum(kept.values()) / (sum(usual[test] for test in kept if kept[test]) or 1) or 1
    weights = {test: kept.get(test, scale * usual[test]) for test in usual}
    return _scaled(weights, total(given.values()))


def _scaled(weights: Points, points: float) -> Points:
    counted = {test: weight for test, weight in weights.items() if weight}
    scaled = zip(counted, shares(points, list(counted.values())), strict=True) if counted else ()
    return dict.fromkeys(weights, 0.0) | dict(scaled)


def _rewritten(text: str, question: str, points: Points) -> str:
    """Changes only the numbers and the list of tests, so that comments and layout stay."""
    node: Any = yaml.compose(text, yaml.SafeLoader)
    for wanted in ("questions", question):
        node = next(value for key, value in node.value if key.value.lower() == wanted)
    if node.flow_style:
        entries = ", ".join(f"{test}: {each:.12g}" for test, each in points.items())
        return f"{text[: node.start_mark.index]}{{{entries}}}{text[node.end_mark.index :]}"
    lines, unplaced = text.split("\n"), dict(points)
    for key, value in node.value:
        number, line = value.start_mark.line, lines[value.start_mark.line]
        if (each := unplaced.pop(key.value.lower(), None)) is None:
            lines[number] = f"{line[: key.start_mark.column]}# No longer a test: {line.lstrip()}"
        else:
            before, after = line[: value.start_mark.column], line[value.end_mark.column :]
            lines[number] = f"{before}{each:.12g}{after}"
    indent, ending = " " * key.start_mark.column, "\r" * ("\r\n" in text)
    lines[number + 1 : number + 1] = [f"{indent}{t}: {p:.12g}{ending}" for t, p in unplaced.items()]
    return "\n".join(lines)
