"""Mutation testing with the rubric as the test. It prints each mutant that keeps full marks.

    pip install cosmic-ray && python -m benchmarks.mutants [FILE]

The default file is the reference. Whether a survivor breaks the contract is a matter of reading.
"""

import ast
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code

from autograder.authoring.course import find_course
from autograder.authoring.freeze import frozen
from autograder.authoring.origin import bundled_course
from autograder.classroom.run.parallel import Job, grade_all


def what_runs(source: str, functions: list[str]) -> str:
    """Without annotations and ungraded functions: every mutant of those would survive."""
    tree = ast.parse(source)
    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    unread = [defined.pop(function) for function in functions]
    while unread:
        names = {node.id for node in ast.walk(unread.pop()) if isinstance(node, ast.Name)}
        unread += [defined.pop(name) for name in names & defined.keys()]
    tree.body = [node for node in tree.body if node not in defined.values()]
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(tree)


def mutants(source: str) -> Iterator[str]:
    for name in plugins.operator_names():
        if not (operator := plugins.get_operator(name)).arguments():
            for occurrence in count():
                if (mutant := mutate_code(source, operator(), occurrence)) is None:
                    break
                yield mutant


def main(file: Path) -> None:
    suite = frozen(replace(find_course(bundled_course()), fixed_seed="mutants"))
    source = what_runs(file.read_text("utf-8"), suite.functions)
    jobs = [Job(mutant, {"planning.py": mutant.encode()}) for mutant in set(mutants(source))]
    survivors: list[str] = []
    for mutant, graded in grade_all(replace(suite, seconds=0.5), jobs):
        assert graded.status == "graded", graded.reason
        if all(row.passed for row in graded.rows):
            survivors += set(mutant.split("\n")) - set(source.split("\n"))
    print(*sorted(line.strip() for line in survivors), sep="\n")
    print(f"{len(survivors)} of {len(jobs)} mutants keep full marks.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else bundled_course() / "solutions/planning.py")
