"""Each row's points, from `homework.yaml`."""

from autograder.authoring.config import Config, suggestion
from autograder.authoring.question import Question
from autograder.judge.errors import InputError
from autograder.judge.verdicts import total


def points_by_row(config: Config, name: str, parts: list[Question]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for part in parts:
        if not part.rows:
            raise InputError(f"{part.place}: the question has no rows. Add one with `.row()`.")
        for spec in part.rows:
            if spec.name in weights:
                raise InputError(f"{part.place}: two rows are named {spec.name}. Rename one.")
            weights[spec.name] = spec.weight
    given = config.questions[name]
    if not isinstance(given, dict):
        shares = {row: round(given * w / sum(weights.values()), 2) for row, w in weights.items()}
        heaviest = max(weights, key=weights.__getitem__)
        shares[heaviest] = total([shares[heaviest], given, -total(shares.values())])
        return shares
    rows = {row.lower(): row for row in weights}
    for row in given:
        if row not in rows:
            raise config.error(("questions", name, row), f"is not a row. {suggestion(row, rows)}")
    if missing := [row for row in rows if row not in given]:
        problem = f"has no points for {', '.join(missing)}. Give a row 0 to leave it out"
        raise config.error(("questions", name), problem)
    return {rows[row]: points for row, points in given.items()}
