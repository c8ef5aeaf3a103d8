"""How the unedited function does on the public cases, and so what is worth trying, and on what."""

import ast
import math
from collections import Counter
from contextlib import suppress
from functools import cached_property
from itertools import islice

from autograder.fixes.code import Code, Edit, words_in
from autograder.fixes.edits import RANKS, edits_of, renamed
from autograder.fixes.sites import Context
from autograder.fixes.syntax import error_in
from autograder.fixes.trials import Case, Line, Result, Trial, Trials, public_cases
from autograder.judge.scoring.verdicts import Verdict
from autograder.judge.submission.parse import defined_by
from autograder.judge.suite.matchers import Raises
from autograder.judge.suite.model import Task

# The steps that a call may take: on most cases, and on a long one that shows what no other does.
SHORT, LONG = 50_000, 4_500_000
SLOWER = 8  # How many times the original's steps a candidate may take.
MOST_CASES = 80
MOST_CODE = 12_000  # Characters, of a function and all that it needs.
MOST_OF_A_PIECE = 2500  # Edits.
PROBES = 4


class Baseline:
    def __init__(self, trials: Trials, task: Task, code: Code, failed: list[Verdict]) -> None:
        self.trials, self.task, self.code = trials, task, code
        self.failed_tests = failed_tests = {each.name for each in failed}
        self.twice = any("remembers_earlier_calls" in each.causes for each in failed)
        cases = sorted(public_cases(task), key=lambda c: not c.tests & failed_tests)[:MOST_CASES]
        surveyed = self.run([Trial(code, case, SHORT) for case in cases], survey=True)
        self.surveyed = dict(zip(cases, surveyed, strict=True))
        # A case that is too long to finish says nothing, and is left out.
        self.results = {case: r for case, r in self.surveyed.items() if r.finished}
        self.limits = dict.fromkeys(self.results, 2 * SHORT)
        suspects = [c for c in cases if c.tests & failed_tests and c not in self.results]
        if len(self.results) < len(cases) / 4:
            self.add_slow_cases(suspects)
        if not self.failing:
            # A case that a message quotes is known to fail.
            suspects.sort(key=lambda case: not any(case.frozen.retry in v.message for v in failed))
            self.add_long_case([case for case in suspects if case not in self.results])

    def run(self, trials: list[Trial], survey: bool = False) -> list[Result]:
        return self.trials.run(self.task, trials, survey=survey, twice=self.twice)

    def add_slow_cases(self, suspects: list[Case]) -> None:
        """Slow code gets more steps, on the first cases of each test, which are the smallest."""
        firsts = list({min(case.tests): case for case in reversed(suspects)}.values())[-6:]
        results = self.run([Trial(self.code, case, 4 * SHORT) for case in firsts])
        for case, result in zip(firsts, results, strict=True):
            if result.finished:
                self.results[case], self.limits[case] = result, 12 * SHORT

    def limit(self, case: Case, generous: bool) -> int:
        """Edits that never end would take most of the steps, so an unlikely one gets few."""
        tight = SLOWER * self.results[case].steps + SHORT // 4
        return self.limits[case] if generous else min(tight, self.limits[case])

    def add_long_case(self, suspects: list[Case]) -> None:
        """The fault shows only in a long run, or the function never ends."""
        for case in suspects[:3]:
            steps = LONG // 3 if len(suspects) > len(self.results) else 2 * LONG // 3
            (result,) = self.run([Trial(self.code, case, steps)])
            if not result.finished:
                self.results |= {each: self.surveyed[each] for each in suspects}
                self.limits |= dict.fromkeys(suspects, SHORT)
                return
            if result.wrong:
                self.results[case], self.limits[case] = result, LONG
                return

    @property
    def failing(self) -> list[Case]:
        """The cheapest first."""
        cases = (case for case, result in self.results.items() if result.wrong)
        return sorted(cases, key=lambda case: self.results[case].steps)

    @property
    def passing(self) -> list[Case]:
        cases = (case for case, result in self.results.items() if not result.wrong)
        return sorted(cases, key=lambda case: self.results[case].steps)

    @property
    def contradicts_the_judge(self) -> bool:
        """Whether it crashes where the judge saw it pass. Then it lacks some part of the file."""
        passed = [r for case, r in self.results.items() if not case.tests & self.failed_tests]
        return 2 * sum(bool(result.wrong and result.raised_at) for result in passed) > len(passed)

    def probes(self) -> list[Case]:
        """The cheapest failing case of each of a few tests, which may show different faults."""
        probes: list[Case] = []
        for case in self.failing:
            if not any(case.tests & other.tests for other in probes):
                probes.append(case)
        return (probes + [case for case in self.failing if case not in probes])[:PROBES]

    @cached_property
    def suspicion(self) -> dict[Line, float]:
        """Highest for the lines that only failing cases run (Ochiai's measure), or that crash."""
        failing = [self.surveyed[case] for case in self.failing]
        failed = Counter(line for result in failing for line in result.lines)
        passed = Counter(line for case in self.passing for line in self.surveyed[case].lines)
        scores = {x: n / math.sqrt(len(failing) * (n + passed[x])) for x, n in failed.items()}
        return scores | dict.fromkeys(self.crashes, 1.0)

    @cached_property
    def crashes(self) -> set[Line]:
        failing = (self.results[case] for case in self.failing)
        return {result.raised_at for result in failing if result.raised_at and result.finished}

    def edits(self, editable: set[int]) -> list[Edit]:
        """The likeliest first."""
        if sum(len(self.code[piece].text) for piece in editable) > MOST_CODE:
            return []
        known = self.context()
        if self.task.function not in known.global_names and not editable:
            texts = enumerate(piece.text for piece in self.code)
            return [edit for i, text in texts for edit in renamed(i, text, self.task.function)]
        broken = [i for i in sorted(editable) if error_in(self.code[i].text)]
        edits: list[Edit] = []
        for piece in broken or sorted(editable):
            kinds: dict[str, set[str]] = {}
            for where, name, kind in {k for r in self.surveyed.values() for k in r.kinds}:
                if where == piece:
                    kinds.setdefault(name, set()).add(kind)
            crashes = {line for where, line in self.crashes if where == piece}
            context = Context(kinds, crashes, known.exceptions, known.functions, known.global_names)
            with suppress(RecursionError):  # An expression that is nested hundreds deep.
                edits += islice(edits_of(piece, self.code[piece].text, context), MOST_OF_A_PIECE)

        def order(edit: Edit) -> tuple[bool, int, bool, int]:
            suspicion = self.suspicion.get((edit.piece, edit.line), 0)
            return not suspicion, edit.odds, suspicion < 1, RANKS.get(edit.name, 0)

        return sorted(edits, key=order)

    def context(self) -> Context:
        matchers = (m for case in self.surveyed for m in case.frozen.expected.values())
        context = Context(
            exceptions=sorted({m.exception for m in matchers if isinstance(m, Raises)})
        )
        for piece in (piece for piece in self.code if not error_in(piece.text)):
            for node in ast.parse(piece.text).body:
                is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
                context.global_names += defined_by(node) if is_definition else words_in(piece.text)
                for each in [node, *(node.body if isinstance(node, ast.ClassDef) else [])]:
                    if isinstance(each, ast.FunctionDef):
                        name = each.name
                        context.functions[defined_by(node)[0] if name == "__init__" else name] = (
                            each
                        )
        return context
