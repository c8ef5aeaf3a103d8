"""Measures how often the search for fixes names a right line.

    python -m benchmarks.lines FOLDER [--course DIR]

The folder holds submissions and `labels.json`, which gives the lines of each file's faults:
`{"wrong_01.py": {"faults": [{"lines": [38]}]}}`. A line that no fault lists counts as wrong.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from autograder.authoring.course import find_course
from autograder.authoring.freeze import frozen
from autograder.authoring.origin import bundled_course
from autograder.authoring.public_suite import public_part
from autograder.fixes.search import find_fixes
from autograder.judge.run_suite import judge
from autograder.judge.submission.read import read_program
from autograder.sandbox.confinement import confined


def main(folder: Path, course: Path) -> None:
    labels = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
    suite = public_part(frozen(replace(find_course(course), fixed_seed="blind")))
    counts: dict[str, Counter[str]] = {"one fault": Counter(), "several faults": Counter()}
    seconds = []
    with confined(suite, []) as spawn:
        for name, label in labels.items():
            if not (faults := label["faults"]):
                continue
            program = read_program({f"{suite.module}.py": (folder / name).read_bytes()}, suite)
            verdicts = judge(suite, program, spawn).rows
            started = time.perf_counter()
            named = {each.line for each in find_fixes(suite, program, verdicts, spawn).findings}
            seconds.append(time.perf_counter() - started)
            faulty = {line for fault in faults for line in fault["lines"]}
            count = counts["one fault" if len(faults) == 1 else "several faults"]
            count["files"] += 1
            count["fail a public test"] += not all(each.passed for each in verdicts)
            count["get a right line"] += bool(named & faulty)
            count["get a wrong line"] += bool(named - faulty)
            print(f"{name}: right {sorted(named & faulty)}, wrong {sorted(named - faulty)}")
    for group, count in counts.items():
        print(f"{group}: {', '.join(f'{number} {what}' for what, number in count.items())}")
    print(f"Search: median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measures the search for fixes.")
    parser.add_argument("folder", type=Path, help="submissions, and their labels.json")
    parser.add_argument("--course", type=Path, default=bundled_course())
    main(**vars(parser.parse_args()))
