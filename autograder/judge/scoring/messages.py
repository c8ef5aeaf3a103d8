"""What a student reads. Text from their code is made safe for a terminal here."""

from itertools import groupby

from autograder.judge.execution.outcome import Failure, Kind
from autograder.judge.scoring.calls import Call
from autograder.judge.scoring.verdicts import Marks, Verdict
from autograder.judge.submission.program import Place, Program
from autograder.judge.suite.matchers import Raises
from autograder.judge.suite.model import total
from autograder.judge.suite.plain_data import show

PRINTED_LINES = 5
HAPPENED = {
    Kind.TIMEOUT: "ran out of time ({limit:.3g} s)",
    Kind.WAITING: "was sleeping or waiting past the time limit ({limit:.3g} s)",
    Kind.TOO_MANY_CALLS: "called a helper thousands of times, and had still not finished",
    Kind.EXIT: "tried to exit the program",
    Kind.CRASH: "crashed the Python interpreter",
    Kind.MEMORY: "ran out of memory",
    Kind.DISK: "wrote more files than the limit allows",
    Kind.PROMPT: "stopped to ask for input, with input() or breakpoint()",
    Kind.SYNTAX: "has a syntax error: {text}",
    Kind.MISSING: "is not a function in your file",
    Kind.UNLOADABLE: "was not called, because too many top-level statements hang or crash",
    Kind.EXCEPTION: "raised {error}",
}


def printable(text: str) -> str:
    """Spells out control characters, so that text can't move the cursor or hide other text."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def happened(failure: Failure) -> str:
    if "ModuleNotFoundError" in failure.classes and failure.name:
        return f"can't import {_one_line(failure.name)}, which isn't sent or allowed"
    name, text = next(iter(failure.classes), "an exception"), _one_line(failure.text)
    error = f"{name}: {text}" if text else name
    return HAPPENED[failure.kind].format(limit=failure.limit, text=text, error=error).rstrip(".")


def _place(program: Program, label: str, line: int) -> list[str]:
    code = program.line(label, line)
    return [f"At {label}, line {line}:  {code[:160]}"] if code else []


def quoted(program: Program, place: Place) -> str:
    code = program.line(place.label, place.line)[:80]
    return f"{place.label}, line {place.line}" + f" ({code})" * bool(code)


def skipped(program: Program, place: Place, failure: Failure) -> str:
    lines = [f"Skipped {quoted(program, place)}: it {happened(failure)}."]
    if (failure.label, failure.line) != place[:2]:
        lines += _place(program, failure.label, failure.line)
    return printable(" ".join(lines))


def wrong_result(call: Call, aspect: str, program: Program) -> list[str]:
    """What went wrong in a call, and on which input."""
    opening = f"On {call.case.label}," if call.case.label else "When called,"
    matcher = call.case.expected[aspect]
    if failure := call.outcome.failure:
        if not call.outcome.called:
            lines = [f"It was not called again, because it {happened(failure)} before."]
        elif failure.kind.never_began:
            lines = [f"{call.task.function} {happened(failure)}."]
        else:
            due = f"should raise {matcher.exception} but " if isinstance(matcher, Raises) else ""
            lines = [f"{opening} it {due}{happened(failure)}."]
        lines += _place(program, failure.label, failure.line)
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


def _tests_text(rows: list[Verdict]) -> str:
    lines, said = [], set()
    for row in rows:
        lines.append(_heading(row))
        message = "As above." if row.message in said else row.message
        said.add(row.message or None)
        lines += [f"  {line}" for line in message.splitlines()]
    return "\n".join(lines)


def only_public(withheld: float) -> str:
    return f"Only the public tests ran. {withheld:g} more points are in hidden tests."


def check_text(marks: Marks, withheld: float, imports: str) -> str:
    """The whole of a local check."""
    blocks = [f"Checking {printable(marks.file)}", *(f"Note: {note}" for note in marks.notes)]
    if marks.review_reason:
        blocks.append(f"Note: staff would have to look at this by hand. {marks.review_reason}")
    for question, group in groupby(marks.rows, lambda row: row.question):
        rows = list(group)
        if all(row.mistake == "not_started" for row in rows):
            points = total(row.max_score for row in rows)
            blocks.append(f"{f'· {question} · not started':<88} 0/{points:g}")
        else:
            blocks.append(_tests_text(rows))
    closing = [f"Public tests: {marks.score:g}/{marks.max_score:g}."]
    if withheld:
        closing.append(only_public(withheld))
    if any("Try it:" in row.message for row in marks.rows):
        closing.append(f'Before a "Try it" line, run:  {imports}')
    return "\n\n".join([*blocks, "\n".join(closing)])
