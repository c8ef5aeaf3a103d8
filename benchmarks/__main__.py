"""Times each job beside its baseline, in one run, with confinement on.

    python -m benchmarks [NAME ...]

It takes about a quarter of an hour, and wants an otherwise idle machine.
"""

import json
import shutil
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

from autograder.authoring.course import find_course
from autograder.authoring.freeze import frozen
from autograder.authoring.public_suite import public_part
from autograder.sandbox.pool import cores
from benchmarks import classes, scaling
from benchmarks.stock_otter import write_stock_autograder
from benchmarks.timing import Cost, run, typical

Line = tuple[str, str, str, bool]  # The job, what was measured, the target, and whether it holds.


class Bench:
    def __init__(self, root: Path) -> None:
        self.root, self.course = root, root / "course"
        (root / "planning.py").write_text(classes.vectorised(0))
        self.init = run("homework", "init", "course", cwd=root)
        self.first_grade = self.grade(root / "planning.py")
        self.suite = frozen(find_course(self.course))
        write_stock_autograder(self.suite, root / "stock")

    def grade(self, path: Path, watch_memory: bool = False) -> Cost:
        command = ("homework", "grade", path, "--out", self.out(path))
        return run(*command, cwd=self.course, watch_memory=watch_memory)

    def out(self, path: Path) -> Path:
        return self.root / f"out-{path.stem}"

    def students_cpu(self, path: Path) -> float:
        """The time inside the students' own functions, which each result records."""
        lines = (self.out(path) / ".homework/journal.txt").read_text().split("\n")
        return float(
            sum(json.loads(line.partition(" ")[2])[1]["seconds"] for line in lines if line)
        )

    @cached_property
    def five_hundred(self) -> Cost:
        cost = self.grade(folder := classes.write_vectorised(self.root / "vectorised", 500))
        students = json.loads((self.out(folder) / "results.json").read_text())["students"]
        assert [student["score"] for student in students] == [100] * 500
        return cost

    @cached_property
    def publishing(self) -> Cost:
        return run("homework", "publish", "--out", self.root / "dist", cwd=self.course)

    def throughput(self) -> Iterator[Line]:
        def otter(number: int) -> None:
            (folder := self.root / f"otter{number}").mkdir()
            (folder / "planning.py").write_text(classes.vectorised(number))
            run("otter", "run", "-a", self.root / "stock/autograder.zip", "planning.py", cwd=folder)
            tests = json.loads((folder / "results.json").read_text())["tests"]
            assert round(sum(test.get("score", 0) for test in tests), 2) == 100

        otter(0)
        count, began = 15 * cores(), time.perf_counter()
        with ThreadPoolExecutor(cores()) as pool:
            list(pool.map(otter, range(1, count + 1)))
        stock = count / (time.perf_counter() - began)
        ours = 500 / self.five_hundred.wall
        measured = f"{ours:.1f}/s against Otter's {stock:.2f}/s: {ours / stock:.1f} times"
        yield "500 vectorised solutions", measured, "40 times or more", ours / stock >= 40
        theirs = self.students_cpu(self.root / "vectorised") / 500 * 1000
        own = self.five_hundred.cpu / 500 * 1000 - theirs
        measured = f"{own:.1f} ms, beside the student's {theirs:.1f} ms"
        yield "Our own CPU a submission", measured, "20 ms or less", own <= 20

    def regrade(self) -> Iterator[Line]:
        first = self.five_hundred.wall

        with (self.root / "vectorised/student0.py").open("a") as file:
            file.write("# Sent again.\n")
        wall = self.grade(self.root / "vectorised").wall
        yield (
            "Regrading 500, one changed",
            f"{wall:.2f} s against {first:.1f} s",
            "under 3 s",
            wall < 3,
        )

    def realistic(self) -> Iterator[Line]:
        wall = self.grade(folder := classes.write_realistic(self.root / "realistic", 500)).wall
        floor = self.students_cpu(folder) / cores()
        measured = f"{wall:.1f} s against {floor:.1f} s of theirs a core: {wall / floor:.2f} times"
        yield "A realistic class of 500", measured, "1.3 times or less", wall / floor <= 1.3

    def large(self) -> Iterator[Line]:
        cost = self.grade(folder := classes.write_vectorised(self.root / "large", 5000), True)
        ratio = cost.wall / self.five_hundred.wall
        measured = f"{cost.wall:.0f} s: {ratio:.1f} times that of 500"
        yield "5,000 submissions", measured, "11 times or less", ratio <= 11
        yield (
            "  memory, all processes",
            f"{cost.megabytes:.0f} MB",
            "under 500 MB",
            cost.megabytes < 500,
        )
        seconds = scaling.seconds_to_open(self.out(folder) / "report.html")
        yield "  opening the report", f"{seconds:.2f} s", "under 2 s", seconds < 2

    def commands(self) -> Iterator[Line]:
        for job, seconds, most in [
            ("homework --help", typical(lambda: run("homework", "--help", cwd=self.root)), 0.3),
            ("init, then the first grade", self.init.wall + self.first_grade.wall, 10),
            ("audit", run("homework", "audit", cwd=self.course).wall, 30),
            ("publish", self.publishing.wall, 45),
        ]:
            yield job, f"{seconds:.2f} s", f"under {most} s", seconds < most

    def check(self) -> Iterator[Line]:
        assert self.publishing
        zipfile.ZipFile(self.root / "dist/student.zip").extractall(student := self.root / "student")
        write_stock_autograder(public_part(self.suite), stock := self.root / "stock-public")
        for folder in (student, stock):
            shutil.copy(self.root / "planning.py", folder)
        ours = typical(lambda: run("python", "check.py", cwd=student), 9)
        otter = typical(lambda: run("otter", "check", "planning.py", cwd=stock))
        measured = f"{ours:.3f} s against Otter's {otter:.2f} s: {otter / ours:.1f} times"
        yield "python check.py", measured, "14 times or more", otter / ours >= 14

    def gradescope(self) -> Iterator[Line]:
        def container(archive: Path) -> Cost:
            """What `run_autograder` runs once its environment is active, in Gradescope's layout."""
            root = Path(tempfile.mkdtemp(dir=self.root))
            zipfile.ZipFile(archive).extractall(root / "source")
            for name in ("submission", "results"):
                (root / name).mkdir()
            shutil.copy(self.root / "planning.py", root / "submission")
            (root / "submission_metadata.json").write_text("{}")
            script = root / "source/run_otter.py"
            script.write_text(script.read_text().replace('"/autograder"', repr(str(root))))
            cost = run("python", script, cwd=root)
            tests = json.loads((root / "results/results.json").read_text())["tests"]
            assert round(sum(test.get("score", 0) for test in tests), 2) == 100
            return cost

        assert self.publishing
        ours = typical(lambda: container(self.root / "dist/autograder.zip"))
        stock = typical(lambda: container(self.root / "stock/autograder.zip"))
        measured = f"{ours:.2f} s against Otter's {stock:.2f} s: {ours / stock:.2f} times"
        yield (
            "One submission on Gradescope's path",
            measured,
            "1.2 times or less",
            ours / stock <= 1.2,
        )

    def readers(self) -> Iterator[Line]:
        for lms, small, large in scaling.lms_readers(self.root):
            measured = f"{small * 1e6:.0f} µs a student of 500, {large * 1e6:.0f} µs of 5,000"
            yield f"Reading {lms}", measured, "no more than twice", large <= 2 * small

    def bank(self) -> Iterator[Line]:
        for question, freezing, grading in scaling.bank_questions(find_course(self.course)):
            measured = f"{freezing:.2f} s to freeze, {grading * 1000:.0f} ms to grade"
            yield f"Question {question}", measured, "under 1 s to grade", grading < 1


JOBS: list[Callable[[Bench], Iterator[Line]]] = [
    *(Bench.commands, Bench.check, Bench.gradescope, Bench.throughput, Bench.regrade),
    *(Bench.realistic, Bench.large, Bench.readers, Bench.bank),
]


def main(names: list[str]) -> int:
    jobs = {job.__name__: job for job in JOBS}
    if unknown := set(names) - jobs.keys():
        sys.exit(f"There is no benchmark {min(unknown)}. Choose from: {', '.join(jobs)}.")
    missed = 0
    with tempfile.TemporaryDirectory() as root:
        bench = Bench(Path(root))
        for name in names or jobs:
            for job, measured, target, holds in jobs[name](bench):
                print(
                    f"{job:<36} {measured:<58} {target:<20} {'ok' if holds else 'MISSED'}",
                    flush=True,
                )
                missed += not holds
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
