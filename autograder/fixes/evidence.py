"""Choosing among the edits that helped. A wrong line is worse than none."""

import re

from autograder.fixes.attempts import Attempt
from autograder.fixes.code import Code, Edit, words_in

ASSIGNED = re.compile(r"\s*(?:for\s+)?([\w, ]+?)(?:\[.*\])?\s*(?:[-+*/]?=(?!=)|\bin\b)")
CHANGED = re.compile(r"\s*(\w+)\.\w+\(")  # By a method.


def best_of(found: list[Attempt]) -> list[Attempt]:
    """The attempts that are equally good: they fix as much, and are as small and as likely."""

    def merit(attempt: Attempt) -> tuple[bool, int, int, int]:
        size = sum(1 + edit.adds_logic for edit in attempt.edits)
        return attempt.complete, 0 if attempt.complete else attempt.gain, -size, -attempt.odds

    most = max(map(merit, found))
    return [each for each in found if merit(each) == most]


def agree(best: Attempt, rivals: list[Attempt], code: Code) -> bool:
    """Whether equally good attempts are about the same place."""
    return all(
        any(_related(edit, other, code) for other in rival.edits)
        for rival in rivals
        for edit in best.edits
    )


def _related(one: Edit, other: Edit, code: Code) -> bool:
    """Edits are related if they touch, or one's line sets a variable that the other's uses."""
    if one.piece == other.piece:
        ours, theirs = (_reach(edit, code[edit.piece].text) for edit in (one, other))
        if ours.start <= theirs.stop and theirs.start <= ours.stop:
            return True
    texts = [code[edit.piece].text.split("\n")[edit.line - 1] for edit in (one, other)]
    for text, rest in (texts, texts[::-1]):
        names = ASSIGNED.match(text) or CHANGED.match(text)
        if names and set(words_in(names[1])) & set(words_in(rest)):
            return True
    return False


def _reach(edit: Edit, text: str) -> range:
    """The lines from its first change to its last."""
    lines = [text.count("\n", 0, at) + 1 for start, end, _ in edit.splices for at in (start, end)]
    return range(min(lines), max(lines) + 1)
