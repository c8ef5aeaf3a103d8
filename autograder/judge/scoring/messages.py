"""What a student reads. Text from their code is made safe for a terminal here."""

from itertools import groupby

from autograder.judge.execution.session import Accident
from autograder.judge.scoring.calls import Call
from autograder.judge.scoring.verdicts import Marks, Verdict
from autograder.judge.submission.parse import Program
from autograder.judge.suite.matchers import Raises
from autograder.judge.suite.model import total
from autograder.judge.suite.plain_data import show

PRINTED_LINES = 5
HAPPENED = {
    "timeout": "ran out of time{limit}",
    "stuck": "ran out of time{limit}",
    "waiting": "was sleeping or waiting past the time limit{limit}",
    "abandoned": "was not called, because it ran out of {text} on every earlier case",
    "slow": "was not called, because its earlier calls used up all of this function's time",
    "exit": "tried to exit the program",
    "crash": "crashed the Python interpreter",
    "memory": "ran out of memory",
    "disk": "wrote more files than the limit allows",
    "recursion": "raised RecursionError",
    "prompt": "stopped to ask for input, with input() or breakpoint()",
    "syntax": "has a syntax error: {text}",
    "missing": "is not defined in your file",
    "unloadable": "was not called, because too many top-level statements hang or crash",
    "exception": "raised {error}",
}


def printable(text: str) -> str:
    """Spells out control characters, so that text can't move the cursor or hide other text."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def happened(accident: Accident) -> str:
    name = accident.classes[0] if accident.classes else "an exception"
    text = _one_line(accident.text)
    limit = f" ({text} s)" if text else ""
    error = f"{name}: {text}" if text else name
    return HAPPENED[accident.kind].format(limit=limit, text=text, error=error).rstrip(".")


def _place(program: Program, label: str, line: int) -> list[str]:
    code = program.line(label, line)
    return [f"At {label}, line {line}:  {code[:160]}"] if code else []


def skipped(program: Program, label: str, line: int, accident: Accident) -> str:
    code = program.line(label, line)[:80]
    where = f"{label}, line {line} ({code})" if code else label
    lines = [f"Skipped {where}: it {happened(accident)}."]
    if (accident.label, accident.line) != (label, line):
        lines += _place(program, accident.label, accident.line)
    return printable(" ".join(lines))


def failure(call: Call, aspect: str, program: Program) -> list[str]:
    """What went wrong in a call, and on which input."""
    opening = f"On {call.case.label}," if call.case.label else "When called,"
    matcher = call.case.expected[aspect]
    if accident := call.outcome.accident:
        if accident.kind in ("missing", "syntax", "abandoned", "slow", "unloadable"):
            lines = [f"{call.task.function} {happened(accident)}."]
        else:
            due = f"should raise {matcher.exception} but " if isinstance(matcher, Raises) else ""
            lines = [f"{opening} it {due}{happened(accident)}."]
        lines += _place(program, accident.label, accident.line)
    else:
        lines = [f"{opening} {call.complaint(aspect).rstrip('.')}."]
        if not call.misshapen and (wanted := matcher.wanted()):
            lines += [f"Expected: {wanted}", f"Actual:   {show(call.part(aspect)[1])}"]
    if printed := call.outcome.printed.strip().splitlines()[:PRINTED_LINES]:
        lines += ["It printed:", *(f"  | {line}" for line in printed)]
    return lines


def side_effect(call: Call) -> list[str]:
    if call.outcome.changed:
        names = " and ".join(call.task.parameters[i] for i in call.outcome.changed)
        return [f"On {call.case.label}, it changed its argument {names}."]
    return [f"On {call.case.label}, it is right as a first call, but wrong after other calls."]


def _heading(row: Verdict) -> str:
    text = f"{'✓' if row.passed else '✗'} {row.question} · {row.title}"
    return f"{text:<88} {row.score:g}/{row.max_score:g}"


def rows_text(rows: list[Verdict]) -> str:
    lines, said = [], set()
    for row in rows:
        lines.append(_heading(row))
        message = "As above." if row.message in said else row.message
        said.add(row.message or None)
        lines += [f"  {line}" for line in message.splitlines()]
    return "\n".join(lines)


def only_public(withheld: float) -> str:
    return f"Only the public rows ran. {withheld:g} more points are in hidden rows."


def check_text(marks: Marks, withheld: float, imports: str) -> str:
    """The whole of a local check."""
    blocks = [f"Checking {printable(marks.file)}", *(f"Note: {note}" for note in marks.notes)]
    for question, group in groupby(marks.rows, lambda row: row.question):
        rows = list(group)
        if all(row.mistake == "not_started" for row in rows):
            points = total(row.max_score for row in rows)
            blocks.append(f"{f'· {question} · not started':<88} 0/{points:g}")
        else:
            blocks.append(rows_text(rows))
    closing = [f"Public rows: {marks.score:g}/{marks.max_score:g}."]
    if withheld:
        closing.append(only_public(withheld))
    if any("Try it:" in row.message for row in marks.rows):
        closing.append(f'Before a "Try it" line, run:  {imports}')
    return "\n\n".join([*blocks, "\n".join(closing)])
