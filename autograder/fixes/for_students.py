"""What a student is told: the line to look at, and never the fix."""

from collections.abc import Sequence
from contextlib import suppress

from autograder.fixes.search import Finding, find_fixes
from autograder.judge.execution.process import Spawn, Spawned
from autograder.judge.scoring.messages import CAUSE, printable
from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.student_check import Checked
from autograder.judge.submission.program import Program
from autograder.judge.suite.model import Suite

HEADING = "Where to look. On each of these lines, a small change makes more tests pass."
LONGEST_QUOTE = 160


def where_to_look(checked: Checked, spawn: Spawn = Spawned) -> str:
    """What follows the verdicts of a check. It is empty if no line was found."""
    findings = _findings(checked.suite, checked.program, checked.verdicts, spawn)
    lines: list[str] = []
    for function in dict.fromkeys(finding.function for finding in findings):
        lines.append(function)
        for finding in _each_line_once([f for f in findings if f.function == function]):
            lines.append(f"  {_look_at(finding, checked.program)}")
            lines += [f"    {CAUSE}{hint}" for hint in _cause(finding, checked.verdicts)]
    return "\n".join([HEADING, *lines]) if lines else ""


def add_lines(suite: Suite, program: Program, verdicts: Sequence[Verdict], spawn: Spawn) -> None:
    """Puts each line in the message of the public tests that its edit helps."""
    for finding in _findings(suite, program, verdicts, spawn):
        for verdict in _helped(finding, verdicts):
            if (line := _look_at(finding, program)) not in verdict.message:
                before, mark, call = verdict.message.partition("\nTry it:")
                verdict.message = f"{before}\n{line}{mark}{call}"


def _findings(
    suite: Suite, program: Program, verdicts: Sequence[Verdict], spawn: Spawn
) -> list[Finding]:
    with suppress(Exception):  # It is only advice, so no fault in it may spoil the verdicts.
        return find_fixes(suite, program, verdicts, spawn).findings
    return []


def _look_at(finding: Finding, program: Program) -> str:
    quote = program.line(finding.label, finding.line)[:LONGEST_QUOTE]
    return printable(f"Look at {finding.label}, line {finding.line}:  {quote}")


def _each_line_once(findings: list[Finding]) -> list[Finding]:
    firsts = {(each.label, each.line): each for each in reversed(findings)}
    return sorted(firsts.values(), key=lambda each: each.line)


def _helped(finding: Finding, verdicts: Sequence[Verdict]) -> list[Verdict]:
    failed = (each for each in verdicts if not each.hidden and not each.passed)
    return [v for v in failed if v.question == finding.question and v.name in finding.tests]


def _cause(finding: Finding, verdicts: Sequence[Verdict]) -> set[str]:
    """The one cause that all the tests which the edit helps have in common, if there is one."""
    hints = [set(each.hints) for each in _helped(finding, verdicts) if each.hints]
    shared = set.intersection(*hints) if hints else set()
    return shared - {""} if len(shared) == 1 else set()
