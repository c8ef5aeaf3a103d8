"""From a function's calls to the verdicts of its tests."""

import hashlib
from functools import cached_property

from autograder.judge.scoring import messages
from autograder.judge.scoring.calls import Call
from autograder.judge.scoring.diagnosis import Diagnosis
from autograder.judge.scoring.function_run import FunctionRun
from autograder.judge.scoring.packaging import Packaging
from autograder.judge.scoring.prices import Bill
from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.submission.dependencies import Outline
from autograder.judge.suite.faults import FAULTS, HINTS
from autograder.judge.suite.model import Row, total
from autograder.judge.suite.plain_data import show

NEEDS_A_RESULT = "This test counts once another test of this function earns points."


class Scoring:
    """Marks one function's public tests, or its hidden ones."""

    def __init__(
        self, run: FunctionRun, rows: list[Row], fix_first: list[str], outline: Outline, bill: Bill
    ) -> None:
        self.run, self.task, self.rows, self.outline = run, run.task, rows, outline
        self.bill = bill
        self.fix_first = fix_first  # Wrong helpers, which make any other diagnosis a guess.
        self.explained: list[tuple[Verdict, list[str]]] = []  # Failed tests, with all their causes.

    @cached_property
    def packaging(self) -> Packaging:
        return Packaging(list(self.run.calls.values()))

    @cached_property
    def unpacked(self) -> dict[str, Call]:
        calls = self.run.calls.items()
        return {case: self.packaging.undone(call, self.run.ask_checker) for case, call in calls}

    @cached_property
    def diagnosis(self) -> Diagnosis:
        begun = self.outline.has_work_on(self.task.function)
        untouched = self.outline.is_untouched(self.task.function)
        return Diagnosis(
            self.task, list(self.unpacked.values()), self.packaging.absent, begun, untouched
        )

    @cached_property
    def withdrawn(self) -> set[str]:
        """Causes that the public tests paid for, and that the hidden cases don't bear out."""
        if not self.bill.paid:
            return set()
        return self.bill.paid.keys() - {*self.diagnosis.proved(), *FAULTS}

    def is_named(self, cause: str) -> bool:
        # If more cases change the answer, both may be only the nearest thing to another fault.
        unsteady = self.withdrawn and cause in self.diagnosis.proved() - {*self.bill.paid, *FAULTS}
        return not unsteady and cause not in self.diagnosis.unnamed

    def verdicts(self) -> list[Verdict]:
        calls = list({id(c): c for row in self.rows for c in self.run.calls_of(row)}.values())
        charged_apart = any(row.side_effects for row in self.rows)
        verdicts = [
            self.for_side_effects(row, calls)
            if row.side_effects
            else self.for_results(row, charged_apart)
            for row in self.rows
        ]
        unpacked = (self.unpacked[call.case.retry] for call in calls)
        if self.explained and not self.fix_first and self.diagnosis.shows_real_work([*unpacked]):
            share = total(row.points for row in self.rows) / self.task.points
            share = 1 if self.rows[0].hidden else share
            self.bill.settle(self.explained, share, self.diagnosis.slips, self.withdrawn)
        others = [
            each for each, row in zip(verdicts, self.rows, strict=True) if not row.side_effects
        ]
        if others and not any(other.score for other in others):
            # Doing nothing has no side effects either, and must earn nothing.
            for verdict in (each for each in verdicts if each.score):
                verdict.score, verdict.causes, verdict.hints = 0, others[0].causes, others[0].hints
                verdict.message = "Not started." if verdict.unstarted else NEEDS_A_RESULT
        return verdicts

    def for_results(self, row: Row, charged_apart: bool) -> Verdict:
        if not (failed := self.run.failed_calls([row])):
            return self.for_side_effects(row, [] if charged_apart else self.run.calls_of(row))
        findings = [self.finding(row, call) for call in failed]
        causes = list(dict.fromkeys(cause for _, each, _ in findings for cause in each))
        # Show the failure that no hint explains, if there is one.
        shown = next((call for call, each, _ in findings if not each), findings[0][0])
        aspect = shown.wrong_about(row.judges) or ""
        lines = messages.wrong_result(shown, aspect, self.outline.program)
        verdict = self.failed(row, shown, lines, causes, messages.without_inputs(shown, aspect))
        if all(complete for _, _, complete in findings):
            self.explained.append((verdict, causes))
        return verdict

    def finding(self, row: Row, call: Call) -> tuple[Call, list[str], bool]:
        """The call to show, its causes, and whether those are all of them."""
        unpacked = self.unpacked[call.case.retry]
        wrong = [each for each in unpacked.wrong_aspects if each in call.case.judged(*row.judges)]
        if not wrong:
            return call, self.packaging.causes, True
        causes, complete = self.diagnosis.causes(unpacked, wrong)
        return call if call.misshapen and self.packaging.absent else unpacked, causes, complete

    def for_side_effects(self, row: Row, calls: list[Call]) -> Verdict:
        if not (guilty := [call for call in calls if call.outcome.changed or call.stale]):
            return self.verdict(row, row.points)
        guilty.sort(key=lambda call: not call.outcome.changed)  # That can leave state behind too.
        causes = ["changed_argument" if guilty[0].outcome.changed else "remembers_earlier_calls"]
        verdict = self.failed(row, guilty[0], messages.side_effect(guilty[0]), causes, "")
        self.explained.append((verdict, causes))
        return verdict

    def verdict(self, row: Row, score: float) -> Verdict:
        return Verdict(self.task.question, row.name, row.title, row.hidden, score, row.points)

    def failed(
        self, row: Row, call: Call, lines: list[str], causes: list[str], summary: str
    ) -> Verdict:
        verdict = self.verdict(row, 0)
        if causes == ["not_started"]:
            verdict.causes, verdict.hints, verdict.message = ("not_started",), ("",), "Not started."
            return verdict
        if self.fix_first and not call.never_began:
            helpers = " and ".join(self.fix_first)
            advice = [f"Fix {helpers} first: {self.task.function} calls it, and it isn't right."]
        else:
            verdict.causes = tuple(filter(self.is_named, causes))
            verdict.hints = tuple(
                self.task.hints.get(each) or HINTS[each] for each in verdict.causes
            )
            advice = [f"{messages.CAUSE}{hint}" for hint in verdict.hints]
        full = messages.printable("\n".join([*lines, *advice, f"Try it:  {call.case.retry}"]))
        # A case without arguments has no input to protect.
        secret = row.hidden and bool(call.case.arguments)
        verdict.message, verdict.detail = (
            ("\n".join(advice) or summary, full) if secret else (full, "")
        )
        failure = call.outcome.failure
        seen = (failure.kind, failure.classes[:1]) if failure else show(call.outcome.value, 4)
        digest = hashlib.blake2b(ascii((call.case.retry, seen)).encode(), digest_size=6)
        verdict.behaviour = digest.hexdigest()
        return verdict
