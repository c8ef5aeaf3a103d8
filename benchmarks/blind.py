"""Measures the rubric on solutions written without sight of it.

    python -m benchmarks.blind FOLDER

The folder holds the submissions and `labels.json`, which says of each file which functions are
faulty, and how. `tests/course/labelled_solutions` shows the format. Each named cause is printed
beside its label, so that you can judge whether it is true.
"""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from autograder.authoring.course import find_course
from autograder.authoring.freeze import frozen
from autograder.authoring.origin import bundled_course
from autograder.classroom.run.parallel import Job, grade_all


def main(folder: Path) -> int:
    labels = json.loads((folder / "labels.json").read_text(encoding="utf-8"))
    suite = frozen(replace(find_course(bundled_course()), fixed_seed="blind"))
    jobs = [Job(name, {"planning.py": (folder / name).read_bytes()}) for name in labels]
    counts = dict.fromkeys(["right", "full marks", "wrong", "caught", "only there", "named"], 0)
    for name, graded in sorted(grade_all(suite, jobs), key=lambda result: result[0]):
        faulty, lost = labels[name]["faulty"], [row for row in graded.rows if not row.passed]
        assert graded.status == "graded", graded.reason
        causes = sorted({f"{row.question}: {row.hint}" for row in lost if row.mistake})
        if faulty:
            counts["wrong"] += 1
            counts["caught"] += any(not row.hidden for row in lost)
            counts["only there"] += all(row.question in faulty for row in lost)
            counts["named"] += bool(causes)
        else:
            counts["right"] += 1
            counts["full marks"] += not lost
        if faulty or lost:
            score = sum(row.score for row in graded.rows)
            unseen = " (no public test)" * all(row.hidden for row in lost)
            print(f"{name} {score:g}{unseen}: {labels[name]['bug']}")
            print(*(f"    -> {cause}" for cause in causes or ["no cause named"]), sep="\n")
    print(counts)
    marks_are_right = counts["full marks"] == counts["right"]
    return int(
        not (marks_are_right and counts["wrong"] == counts["caught"] == counts["only there"])
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measures the rubric on a labelled set.")
    parser.add_argument("folder", type=Path, help="submissions, and their labels.json")
    sys.exit(main(parser.parse_args().folder))
