"""Whether the edits that helped are reason enough to name a line. A wrong line is worse than none."""

import re

from autograder.fixes.attempts import Attempt
from autograder.fixes.code import Code, Edit, Odds, words_in

# The cases that an edit must fix if it leaves others failing. A few can come right by chance.
ENOUGH = {Odds.LIKELY: 2, Odds.POSSIBLE: 4, Odds.LONG_SHOT: 6}
ASSIGNED = re.compile(r"\s*(?:for\s+)?([\w, ]+?)(?:\[.*\])?\s*(?:[-+*/]?=(?!=)|\bin\b|\.append)")


def best_of(found: list[Attempt]) -> list[Attempt]:
    """The attempts that are equally good: they fix as much, and are as small and as likely."""

    def merit(attempt: Attempt) -> tuple[bool, int, int, int]:
        size = sum(1 + edit.adds_lines for edit in attempt.edits)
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
    """Lines are related if they are neighbours, or one sets a variable that the other uses."""
    if one.piece == other.piece and abs(one.line - other.line) <= 1:
        return True
    texts = [code[edit.piece].text.split("\n")[edit.line - 1] for edit in (one, other)]
    for text, rest in (texts, texts[::-1]):
        if (names := ASSIGNED.match(text)) and set(words_in(names[1])) & set(words_in(rest)):
            return True
    return False


def beyond_chance(attempt: Attempt) -> bool:
    return attempt.complete or len(attempt.fixed) >= ENOUGH[attempt.odds]
