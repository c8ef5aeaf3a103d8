"""What the outputs need to know of a student's files, besides the marks."""

import hashlib
import io
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from autograder.classroom.model.result import Graded
from autograder.judge.submission.read import Files, read_program
from autograder.judge.suite.model import Suite

MAX_CANDIDATES = 6
_LAYOUT = (tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT)


def with_code_summary(graded: Graded, files: Files, suite: Suite) -> Graded:
    graded = replace(graded, sent=sorted(files, key=lambda name: (name.count("/"), name))[:20])
    if not graded.file:
        return replace(graded, code=dict(islice(_candidates(files, suite), MAX_CANDIDATES)))
    if graded.has_no_work:
        return graded
    words = [word for text in graded.code.values() for word in _tokens(text)]
    return replace(graded, code_hash=hashlib.sha256(ascii(words).encode()).hexdigest())


def _candidates(files: Files, suite: Suite) -> Iterator[tuple[str, str]]:
    """The files that a TA may choose between."""
    defining = (
        n for n in sorted(files) if any(f"def {f}".encode() in files[n] for f in suite.functions)
    )
    for name in defining:
        with suppress(Exception):  # The result already says what is wrong with the file.
            cells = read_program({name: files[name]}, suite, name).cells
            yield name, "\n\n".join(cell.text for cell in cells)


def _tokens(code: str) -> list[str]:
    """Without comments, docstrings and spacing. Which block a line is in still counts."""
    words: list[str] = []
    line: list[tokenize.TokenInfo] = []
    try:
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            if token.type in _LAYOUT:
                if any(each.type != tokenize.STRING for each in line):
                    words += [*(each.string for each in line), "\n"]
                words += [tokenize.tok_name[token.type]] * (token.type != tokenize.NEWLINE)
                line = []
            elif token.type not in (tokenize.COMMENT, tokenize.NL):
                line.append(token)
    except (tokenize.TokenError, SyntaxError, ValueError):
        return code.split()
    return words
