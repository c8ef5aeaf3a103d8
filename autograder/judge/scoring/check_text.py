"""A local check as text: each cause once, on its smallest case, and the rest in a line or two."""

from itertools import groupby

from autograder.judge.scoring.messages import CAUSE, printable
from autograder.judge.scoring.verdicts import Marks, Verdict
from autograder.judge.suite.model import total

WIDTH = 88
ROOM = 28  # Lines for failures in full. Each question's first one is shown in any case.


def only_public(withheld: float) -> str:
    return f"Only the public tests ran. {withheld:g} more points are in hidden tests."


def _scored(text: str, rows: list[Verdict]) -> str:
    score, most = total(row.score for row in rows), total(row.max_score for row in rows)
    return f"{text:<{WIDTH}} {score:g}/{most:g}"


def _in_full(row: Verdict, said: set[str]) -> list[str]:
    """Without the causes that have been given already."""
    heading = _scored(f"{'✓' if row.passed else '✗'} {row.question} · {row.title}", [row])
    lines = [line for line in row.message.splitlines() if line not in said]
    said.update(line for line in lines if line.startswith(CAUSE))
    return [heading, *(f"  {line}" for line in lines)]


def _examples(failed: list[Verdict]) -> list[Verdict]:
    """For each cause, the first test that it fails with the fewest others. Then one without any."""
    examples: list[Verdict] = []
    for row in sorted(failed, key=lambda row: len(row.causes) or len(failed) + 99):
        shown = {cause for each in examples for cause in each.causes or [""]}
        if set(row.causes or [""]) - shown:
            examples.append(row)
    return [row for row in failed if any(row is each for each in examples)]


def _question(rows: list[Verdict], room: float) -> list[str]:
    question, failed = rows[0].question, [row for row in rows if not row.passed]
    if all(row.unstarted for row in rows):
        return [_scored(f"· {question} · not started", rows)]
    if not failed:
        return [_scored(f"✓ {question} · all {len(rows)} tests pass", rows)]
    lines: list[str] = []
    said: set[str] = set()
    for row in _examples(failed):
        block = _in_full(row, said)
        if lines and len(lines) + len(block) > room:
            block = [block[0], block[1], *(line for line in block[2:] if CAUSE in line)]
        lines += block
    others = len(failed) - len(_examples(failed))
    rest = [f"{others} more fail"] * bool(others) + [f"{len(rows) - len(failed)} pass"]
    return [*lines, _scored(f"  Tests of {question}: {', '.join(rest)}. In all:", rows)]


def check_text(marks: Marks, withheld: float, imports: str, everything: bool = False) -> str:
    opening = [f"Checking {printable(marks.file)}", *(f"Note: {note}" for note in marks.notes)]
    if marks.review_reason:
        opening.append(f"Note: staff would have to look at this by hand. {marks.review_reason}")
    questions = [list(rows) for _, rows in groupby(marks.rows, lambda row: row.question)]
    failing = sum(any(not row.passed and not row.unstarted for row in rows) for rows in questions)
    blocks = [
        [line for row in rows for line in _in_full(row, set())]
        if everything
        else _question(rows, ROOM / max(1, failing))
        for rows in questions
    ]
    closing = [f"Public tests: {marks.score:g}/{marks.max_score:g}."]
    closing += [only_public(withheld)] * bool(withheld)
    if any("Try it:" in row.message for row in marks.rows):
        closing.append(f'Before a "Try it" line, run:  {imports}')
        closing += ["To see every test, add --all (in a notebook, everything=True)."] * (
            not everything
        )
    return "\n\n".join("\n".join(block) for block in (opening, *blocks, closing))
