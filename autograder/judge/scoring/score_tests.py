"""From a function's calls to the verdicts of its tests."""

import hashlib
from functools import cached_property

from autograder.judge.scoring import messages
from autograder.judge.scoring.calls import Call
from autograder.judge.scoring.diagnosis import HINTS, Diagnosis
from autograder.judge.scoring.function_run import FunctionRun
from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.submission.dependencies import Outline
from autograder.judge.suite.model import Row
from autograder.judge.suite.plain_data import show

NEEDS_A_RESULT = "This test counts once another test of this function passes."


class Scoring:
    """Marks one phase, public or hidden, of one function."""

    def __init__(
        self, run: FunctionRun, rows: list[Row], fix_first: list[str], outline: Outline
    ) -> None:
        self.run, self.task, self.rows = run, run.task, rows
        self.outline, self.program = outline, outline.program
        self.fix_first = fix_first  # Wrong helpers, which make any other diagnosis a guess.

    @cached_property
    def diagnosis(self) -> Diagnosis:
        begun = self.outline.has_work_on(self.task.function)
        return Diagnosis(self.task, list(self.run.calls.values()), begun)

    def verdicts(self) -> list[Verdict]:
        charged_apart = any(row.side_effects for row in self.rows)
        verdicts = {
            row.name: self.for_results(row, charged_apart)
            for row in self.rows
            if not row.side_effects
        }
        others = list(verdicts.values())
        return [verdicts.get(row.name) or self.for_side_effects(row, others) for row in self.rows]

    def for_results(self, row: Row, charged_apart: bool) -> Verdict:
        for call in self.run.calls_of(row):
            if aspect := call.wrong_about(row.judges):
                lines = messages.wrong_result(call, aspect, self.program)
                return self.failed(row, call, lines, self.diagnosis.cause(call))
            if not charged_apart and (verdict := self.side_effect(row, call)):
                return verdict
        return self.verdict(row, row.points)

    def for_side_effects(self, row: Row, others: list[Verdict]) -> Verdict:
        calls = (call for each in self.rows for call in self.run.calls_of(each))
        if verdict := next(filter(None, (self.side_effect(row, call) for call in calls)), None):
            return verdict
        if others and not any(other.passed for other in others):
            # Doing nothing has no side effects either, and must earn nothing.
            verdict = self.verdict(row, 0)
            verdict.mistake, verdict.hint = others[0].mistake, others[0].hint
            unstarted = verdict.mistake == "not_started"
            verdict.message = "Not started." if unstarted else NEEDS_A_RESULT
            return verdict
        return self.verdict(row, row.points)

    def side_effect(self, row: Row, call: Call) -> Verdict | None:
        if not call.outcome.changed and not call.stale:
            return None
        cause = "changed_argument" if call.outcome.changed else "remembers_earlier_calls"
        return self.failed(row, call, messages.side_effect(call), cause)

    def verdict(self, row: Row, score: float) -> Verdict:
        return Verdict(self.task.question, row.name, row.title, row.hidden, score, row.points)

    def failed(self, row: Row, call: Call, lines: list[str], cause: str | None) -> Verdict:
        verdict = self.verdict(row, 0)
        if cause == "not_started":
            verdict.mistake, verdict.message = cause, "Not started."
            return verdict
        advice = []
        if self.fix_first and cause not in ("syntax_error", "missing_function"):
            helpers = " and ".join(self.fix_first)
            advice = [f"Fix {helpers} first: {self.task.function} calls it, and it isn't right."]
        elif cause:
            verdict.mistake, verdict.hint = cause, self.task.hints.get(cause) or HINTS[cause]
            advice = [f"Likely cause: {verdict.hint}"]
        full = messages.printable("\n".join([*lines, *advice, f"Try it:  {call.case.retry}"]))
        verdict.message, verdict.detail = ("\n".join(advice), full) if row.hidden else (full, "")
        failure = call.outcome.failure
        seen = (failure.kind, failure.classes[:1]) if failure else show(call.outcome.value, 4)
        digest = hashlib.blake2b(ascii((call.case.retry, seen)).encode(), digest_size=6)
        verdict.behaviour = digest.hexdigest()
        return verdict
