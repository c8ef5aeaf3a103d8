"""Each test's points, from `homework.yaml`."""

from itertools import accumulate, pairwise

from autograder.authoring.config import Config, suggestion
from autograder.authoring.question import Question
from autograder.errors import InputError
from autograder.judge.suite.model import total


def points_by_row(config: Config, name: str, parts: list[Question]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for part in parts:
        if not part.rows:
            raise InputError(f"{part.place}: the question has no tests. Add one with `.row()`.")
        for spec in part.rows:
            if spec.name in weights:
                raise InputError(f"{part.place}: two tests are named {spec.name}. Rename one.")
            weights[spec.name] = spec.weight
    given = config.questions[name]
    if not isinstance(given, dict):
        return dict(zip(weights, shares(given, list(weights.values())), strict=True))
    rows = {row.lower(): row for row in weights}
    for row in given:
        if row not in rows:
            raise config.error(("questions", name, row), f"is not a test. {suggestion(row, rows)}")
    if missing := [row for row in rows if row not in given]:
        problem = f"has no points for {', '.join(missing)}. Give a test 0 to leave it out"
        raise config.error(("questions", name), problem)
    return {rows[row]: points for row, points in given.items()}


def shares(points: float, weights: list[float]) -> list[float]:
    """In hundredths, unless a test would get none. Rounding the running sum keeps the whole."""
    exact = [points * weight / sum(weights) for weight in weights]
    digits = 2 if min(exact) >= 0.01 else 6
    sums = [0, *(round(each, digits) for each in accumulate(exact[:-1])), points]
    return [total([after, -before]) for before, after in pairwise(sums)]
