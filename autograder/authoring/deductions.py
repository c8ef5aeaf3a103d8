"""What each known cause may cost: its kind's usual share, or the instructor's own deduction."""

from autograder.authoring.config import Config, suggestion
from autograder.authoring.mistakes import Mistake
from autograder.judge.suite.faults import FAULTS, HINTS, Fault
from autograder.judge.suite.model import Task, total


def faults_of(causes: list[Mistake]) -> dict[str, Fault]:
    return FAULTS | {each.cause: each.fault for each in causes if each.fault}


def deductions_of(config: Config, function: str) -> dict[str, float]:
    """By cause, in lower case as all of homework.yaml's keys are."""
    pairs = ((key.partition("."), points) for key, points in config.deductions.items())
    return {cause: points for (name, _, cause), points in pairs if name == function.lower()}


def prices_of(config: Config, task: Task, causes: list[Mistake]) -> dict[str, float]:
    prices = {cause: total([each.usual * task.points]) for cause, each in faults_of(causes).items()}
    known = {cause.lower(): cause for cause in (*task.hints, *FAULTS, *(c.cause for c in causes))}
    for cause, points in deductions_of(config, task.function).items():
        place = ("deductions", f"{task.function.lower()}.{cause}")
        if cause not in known:
            raise config.error(place, f"is not a known mistake. {suggestion(cause, known)}")
        if points > task.points:
            raise config.error(place, f"is more than the function's {task.points:g} points")
        prices[known[cause]] = points
    return prices


def require_known_functions(config: Config, tasks: list[Task]) -> None:
    functions = [task.function.lower() for task in tasks]
    for key in config.deductions:
        if (function := key.partition(".")[0]) not in functions:
            problem = f"should start with a function that is set. {suggestion(function, functions)}"
            raise config.error(("deductions", key), problem)


def as_markdown(config: Config, tasks: list[Task]) -> str:
    """For the handout: the instructor's deductions, and who may call whom."""
    lines = [
        f"- `{task.function}`: {f'at most {points:g} points off' if points else '**allowed**'}, "
        f"whatever the rest of this page says. {hints[cause]}"
        for task in tasks
        for hints in [{name.lower(): hint for name, hint in (HINTS | task.hints).items()}]
        for cause, points in deductions_of(config, task.function).items()
    ]
    graded = {task.function for task in tasks}
    calls = [
        f"- `{task.function}` may call {', '.join(f'`{name}`' for name in names)}."
        for task in tasks
        if (names := [name for name in task.helpers if name in graded])
    ]
    sections = {
        "This course has its own rule for these mistakes:": lines,
        "One mistake costs once. If a function that is named here is wrong, its caller is graded "
        "with a right one. Any other call is at your own risk.": calls,
    }
    return "".join(
        "\n\n" + "\n".join([title, "", *each]) for title, each in sections.items() if each
    )
