"""What the staff's commands draw on the terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autograder.authoring.audit import Audit

WANTED_HEADROOM = 20


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and a line for each tenth of the way in a log."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True, quiet=not sys.stderr.isatty())
    # No automatic refresh: its thread would make forking the workers unsafe.
    with Progress(*columns, console=console, auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Grading", total=None)

        def draw(done: int, count: int) -> None:
            if console.quiet and done and done * 10 // count > bar.tasks[0].completed * 10 // count:
                print(f"Graded {done}/{count}", file=sys.stderr)
            bar.update(task, completed=done, total=count, refresh=done % (count // 200 + 1) == 0)

        yield draw


def audit_table(audit: "Audit") -> str:
    rows = [("Function", "Mistake", "Public", "Hidden", "Cost", "Should cost")]
    for trial in (trial for trial in audit.trials if trial.kind == "mistake"):
        public, hidden, cost = (f"{trial.cost(each):g}" for each in (False, True, None))
        band = " to ".join(f"{points:g}" for points in dict.fromkeys(trial.band or ()))
        if trial.fault and trial.deduction is None:
            band += f" ({trial.fault.name.lower().replace('_', ' ')})"
        rows.append((trial.function, trial.name, public, hidden, cost, band))
    first, second = (max(len(row[column]) for row in rows) for column in (0, 1))
    lines = (f"{a:{first}}  {b:{second}}{c:>8}{d:>8}{e:>8}  {f}" for a, b, c, d, e, f in rows)
    return "\n".join(line.rstrip() for line in lines)


def audit_verdict(audit: "Audit") -> str:
    if audit.problems:
        return "\n".join(["The audit failed:", *(f"- {problem}" for problem in audit.problems)])
    kinds = [trial.kind for trial in audit.trials]
    right, wrong = kinds.count("right"), kinds.count("mistake")
    times = round(min(audit.headroom, 1000))
    text = (
        f"The audit passed: {right} right {'solution gets' if right == 1 else 'solutions get'} "
        f"full marks, the stubs get 0, and {wrong} wrong {'one is' if wrong == 1 else 'ones are'} "
        "caught and named.\n"
        f"Time limits are at least {times} time{'s' * (times != 1)} the slowest right call."
    )
    if audit.headroom < WANTED_HEADROOM:
        text += f" Aim for {WANTED_HEADROOM}: raise limits.seconds, or that case's patience."
    return "\n".join([text, *(f"Warning: {warning}" for warning in audit.warnings)])
