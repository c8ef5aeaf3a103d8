"""What a student reads. Text from their code is made safe for a terminal here."""

import builtins

from autograder.judge.execution.outcome import MAX_PRINTED, Failure, Kind
from autograder.judge.scoring.calls import Call
from autograder.judge.submission.program import Place, Program
from autograder.judge.suite.matchers import Matcher, Raises
from autograder.judge.suite.plain_data import show

PRINTED_LINES, PRINTED_WIDTH = 3, 100
CAUSE = "Likely cause: "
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
        lines += [] if call.misshapen else _side_by_side(matcher, call.part(aspect)[1])
    return lines + _printed(call.outcome.printed)


def _side_by_side(matcher: Matcher, value: object) -> list[str]:
    """Nothing, if the difference lies past what is shown."""
    for digits in (6, 9, 12):
        if (wanted := matcher.wanted(digits)) and wanted != (actual := show(value, digits)):
            return [f"Expected: {wanted}", f"Actual:   {actual}"]
    return []


def _printed(text: str) -> list[str]:
    lines = text.strip().splitlines()
    shown = [line[:PRINTED_WIDTH] for line in lines[:PRINTED_LINES]]
    cut = " (only the start is shown)" * (
        shown != lines or len(text.encode(errors="replace")) >= MAX_PRINTED
    )
    return [f"It printed{cut}:", *(f"  | {line}" for line in shown)] if lines else []


def side_effect(call: Call) -> list[str]:
    if call.outcome.changed:
        names = " and ".join(dict.fromkeys(call.case.names[i] for i in call.outcome.changed))
        return [f"On {call.case.label}, it changed its argument {names}."]
    return [
        f"On {call.case.label}, it gives a worse result after other calls than as a first call."
    ]


def without_inputs(call: Call, aspect: str) -> str:
    """For a hidden test. It holds nothing that the code could have learnt from the case."""
    if not (failure := call.outcome.failure):
        part = "the result" if call.misshapen else call.part(aspect)[0]
        return f"On a hidden case, {part} is wrong. Try your function on other inputs."
    known = [name for name in failure.classes if isinstance(vars(builtins).get(name), type)]
    return (
        f"On a hidden case, it {happened(Failure(failure.kind, '', known, limit=failure.limit))}."
    )
