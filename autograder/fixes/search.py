"""The search: for each function that fails a public test, small edits that make it pass.

It is bounded by counted steps, so it gives the same answer each time. It never sees a hidden case
or the reference.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field

from autograder.fixes.attempts import Attempt, Round
from autograder.fixes.baseline import Baseline
from autograder.fixes.code import Code, Piece, pieces_of
from autograder.fixes.evidence import agree, best_of
from autograder.fixes.trials import Trial, Trials
from autograder.judge.execution.process import Spawn
from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.submission.dependencies import Outline
from autograder.judge.submission.program import Program
from autograder.judge.suite.model import Suite, Task

STEPS = 12_000_000  # For one submission.
ROUNDS = 4  # The most faults that are looked for in one function.
LONGEST_PROGRAM = 200_000  # Characters.


@dataclass(frozen=True)
class Finding:
    """A line to look at. It holds nothing of the fix."""

    question: str
    function: str
    label: str
    line: int
    tests: frozenset[str]  # The public tests on which the edit helps.


@dataclass
class Fixes:
    findings: list[Finding] = field(default_factory=list)
    edited: dict[str, list[Piece]] = field(default_factory=dict)  # What each question needs.


def find_fixes(
    suite: Suite, program: Program, verdicts: Sequence[Verdict], spawn: Spawn, steps: int = STEPS
) -> Fixes:
    failed = [each for each in verdicts if not (each.hidden or each.passed or each.unstarted)]
    if sum(len(cell.text) for cell in program.cells) > LONGEST_PROGRAM:
        return Fixes()
    with closing(Trials(suite, program, spawn)) as trials:
        return Search(suite, program, verdicts, failed, trials).run(steps)


class Search:
    def __init__(
        self,
        suite: Suite,
        program: Program,
        verdicts: Sequence[Verdict],
        failed: list[Verdict],
        trials: Trials,
    ) -> None:
        self.suite, self.trials = suite, trials
        self.outline = Outline(program, suite.functions)
        self.original, self.needs = pieces_of(self.outline)
        self.code = self.original
        self.findings: list[Finding] = []
        self.failed: dict[str, list[Verdict]] = {}
        right: list[Task] = []
        for task in suite.tasks:
            names = {(task.question, row.name) for row in task.rows if not row.hidden}
            own = [each for each in verdicts if (each.question, each.name) in names]
            missing = not self.needs[task.function]
            if lost := [v for v in own if v in failed or (missing and not v.passed)]:
                self.failed[task.function] = lost
            elif own and all(each.passed for each in own):
                right.append(task)
        # Code that a right function needs isn't edited, so no edit can break that function.
        # But one with a wrong helper may have passed only because the helper was substituted.
        alone = (task for task in right if not self.helpers_of(task) & self.failed.keys())
        self.settled = {piece for task in alone for piece in self.needs[task.function]}
        # Nor is a module that the course handed out.
        given = {cell.label for cell in program.cells if suite.given.get(cell.label) == cell.text}
        self.settled |= {index for index, piece in enumerate(self.code) if piece.label in given}

    def run(self, steps: int) -> Fixes:
        tasks = [task for task in self.suite.tasks if task.function in self.failed]
        waiting, unfixed = list(tasks), set(self.failed)
        # A function waits until its wrong helpers are fixed, since their faults would hide its own.
        while ready := [task for task in waiting if not self.helpers_of(task) & unfixed]:
            task = min(ready, key=self.size)  # What a small one leaves, the others can use.
            waiting.remove(task)
            share = (steps - self.trials.spent) // len(ready)
            if self.repair(task, self.trials.spent + share):
                unfixed.remove(task.function)
        fixes = Fixes(self.findings)
        changed = [i for i, piece in enumerate(self.code) if piece != self.original[i]]
        for task in tasks:
            pieces = fixes.edited.setdefault(task.question, [])
            own = [self.code[i] for i in changed if i in self.needs[task.function]]
            pieces += [piece for piece in own if piece not in pieces]
        return fixes

    def helpers_of(self, task: Task) -> set[str]:
        return {name for name in task.helpers if self.outline.uses(task.function, name)}

    def size(self, task: Task) -> int:
        return sum(len(self.code[piece].origins) for piece in self.needs[task.function])

    def baseline(self, task: Task, code: Code) -> Baseline:
        return Baseline(self.trials, task, code, self.failed[task.function])

    def repair(self, task: Task, until: int) -> bool:
        """Takes the best edit and looks again. Returns whether the function then passes."""
        code, editable = self.code, self.needs[task.function] - self.settled
        unproven: list[Finding] = []  # A weak edit counts only if later ones complete it.
        for _ in range(ROUNDS):
            if self.trials.spent >= until:
                break
            baseline = self.baseline(task, code)
            if not baseline.failing or baseline.contradicts_the_judge:
                break
            if not (found := Round(baseline, editable, until).search()):
                break
            best, *rivals = best_of(found)
            if not agree(best, rivals, code) or self.breaks_another(task, code, best):
                break
            proven = best.complete or (best.beyond_chance and not unproven)
            unproven += self.findings_of(task, best, baseline)
            code = best.code
            editable |= {edit.piece for edit in best.edits}
            if proven:
                self.needs[task.function] |= editable
                self.code, self.findings, unproven = code, self.findings + unproven, []
            if best.complete:
                self.settled |= self.needs[task.function]
                return True
        return False

    def breaks_another(self, task: Task, code: Code, attempt: Attempt) -> bool:
        """An edit of a shared helper must not cost another function a case."""
        pieces = {edit.piece for edit in attempt.edits}
        others = (each for each in self.suite.tasks if each is not task)
        for other in (each for each in others if task.function not in self.helpers_of(each)):
            if other.function in self.failed and pieces & self.needs[other.function]:
                before = self.baseline(other, code)
                after = before.run(
                    [Trial(attempt.code, c, before.limits[c]) for c in before.passing]
                )
                if any(result.wrong and result.finished for result in after):
                    return True
        return False

    def findings_of(self, task: Task, attempt: Attempt, baseline: Baseline) -> list[Finding]:
        tests = frozenset(
            test
            for case in attempt.fixed
            for aspect in baseline.results[case].wrong - attempt.results[case].wrong
            for test in case.aspects[aspect]
        )
        places = [(baseline.code[edit.piece], edit.line) for edit in attempt.edits]
        return [
            Finding(task.question, task.function, piece.label, piece.origins[line - 1], tests)
            for piece, line in places
        ]
