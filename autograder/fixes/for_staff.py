"""What staff are shown: the edit as a diff, and the score that it would earn."""

from collections.abc import Sequence
from difflib import unified_diff
from typing import TypedDict

from autograder.fixes.code import program_with
from autograder.fixes.search import STEPS, find_fixes
from autograder.judge.execution.process import Spawn
from autograder.judge.run_suite import judge
from autograder.judge.scoring.messages import printable
from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.submission.program import Program
from autograder.judge.suite.model import Suite, total


class Suggestion(TypedDict):
    question: str
    diff: str
    score: float  # The question's, on all its tests, as it was sent.
    fixed_score: float
    max_score: float


def suggestions(
    suite: Suite, program: Program, verdicts: Sequence[Verdict], spawn: Spawn
) -> list[Suggestion]:
    """One for each question that would earn more. Staff can wait for a longer search."""
    edited = find_fixes(suite, program, verdicts, spawn, 2 * STEPS).edited
    if not (pieces := {piece for each in edited.values() for piece in each}):
        return []
    fixed = judge(suite, program_with(program, pieces), spawn).rows
    found = []
    for question, own in edited.items():
        before = [each for each in verdicts if each.question == question]
        suggestion = Suggestion(
            question=question,
            diff=_diff(program, program_with(program, own)),
            score=total(each.score for each in before),
            fixed_score=total(each.score for each in fixed if each.question == question),
            max_score=total(each.max_score for each in before),
        )
        if own and suggestion["fixed_score"] > suggestion["score"]:
            found.append(suggestion)
    return found


def _diff(sent: Program, fixed: Program) -> str:
    lines: list[str] = []
    for old, new in zip(sent.cells, fixed.cells, strict=True):
        texts = old.text.split("\n"), new.text.split("\n")
        lines += unified_diff(*texts, old.label, f"{old.label} (fixed)", n=2, lineterm="")
    return printable("\n".join(line.expandtabs(4) for line in lines))


def as_text(found: list[Suggestion]) -> str:
    blocks = [
        f"With this edit, {each['question']} would earn {each['fixed_score']:g}/"
        f"{each['max_score']:g} instead of {each['score']:g}, hidden tests included.\n"
        f"{each['diff']}"
        for each in found
    ]
    return "\n\n".join(blocks) or "No small edit was found that would earn more."
