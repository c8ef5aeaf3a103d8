"""Edits for a piece that doesn't parse. They work on the text near the error."""

import ast
import keyword
import re
import warnings
from collections.abc import Iterator
from difflib import get_close_matches

from autograder.fixes.code import Splice

SLIPS = (
    (r"\s*(#.*)?$", r":\g<0>"),
    (r";\s*$", ":"),
    (r"(?<![<>=!+*/-])=(?!=)", "=="),
    (r"=([<>!])", r"\1="),
    (r"<>", "!="),
    (r"\belse\s*if\b", "elif"),
    (r"&&", "and"),
    (r"\|\|", "or"),
    (r"!(?!=)", "not "),
    (r"(\+|-)\1\s*$", r" \1= 1"),
    (r"\bprint (.*)", r"print(\1)"),
    (r"[“”‘’](.*)[“”‘’]", r'"\1"'),
    (r"[−–]", "-"),
    (r"\xa0+", " "),
    (r"[()\[\]:,.]", ""),
    (r"\)", "]"),
    (r"\]", ")"),
    (r"(?<=[\w)\]]) (?=[\w(])", ", "),
    (r"(?<=[\w)\]]) (?=[\w(])|(?<=\d)(?=[a-zA-Z(])", " * "),
    *((r"(?<=[\w)\]\"'])(?!\w)", closing) for closing in (")", "]", "}", '"', "'")),
)
MOST_ERRORS = 3
LONGEST_LINE = 300


def error_in(text: str) -> SyntaxError | None:
    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(text)
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError) as error:
            return SyntaxError(str(error))
    return None


def repairs(text: str, errors: int = MOST_ERRORS) -> Iterator[tuple[int, list[Splice]]]:
    """Each makes the text parse. Python often notices an error a line late."""
    if not errors or not (error := error_in(text)) or not error.lineno:
        return
    lines = text.split("\n")
    noticed = min(error.lineno, len(lines))
    earlier = [number for number in range(1, noticed) if lines[number - 1].strip()][-1:]
    found, further = False, None
    for number in (noticed, *earlier):
        start = sum(len(line) + 1 for line in lines[: number - 1])
        end = start + len(lines[number - 1])
        for line in dict.fromkeys(_variants(lines, number - 1)):
            if not (left := error_in(text[:start] + line + text[end:])):
                found = True
                yield number, [Splice(start, end, line)]
            elif (left.lineno or 0) > noticed + 1:
                further = further or (number, Splice(start, end, line))
        if found:
            return
    if further:  # It has another error, lower down.
        number, first = further
        shift = first.end - first.start - len(first.text)
        for _, rest in repairs(text[: first.start] + first.text + text[first.end :], errors - 1):
            yield number, [first, *(Splice(s + shift, e + shift, new) for s, e, new in rest)]


def _variants(lines: list[str], index: int) -> Iterator[str]:
    if len(line := lines[index]) > LONGEST_LINE:
        return
    for pattern, replacement in SLIPS:
        for slip in re.finditer(pattern, line):
            yield line[: slip.start()] + slip.expand(replacement) + line[slip.end() :]
    for word in re.finditer(r"\w{2,}", line):
        for meant in get_close_matches(word[0].lower(), keyword.kwlist, 2):
            yield line[: word.start()] + meant + line[word.end() :]
    near = [re.split(r"\S", each)[0] for each in lines[max(0, index - 8) : index + 2]]
    for indent in [*near[::-1], *(each + "    " for each in near[::-1])]:
        yield indent + line.lstrip()
