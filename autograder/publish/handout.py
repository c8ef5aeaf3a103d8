"""The handout, put together from `assignment/` for the questions that are set.

`assignment/handout.md` is the frame, and `assignment/questions/NAME.md` is a question's section.
A code block marked `python setup` or `python figure` is a cell in the notebook. A figure's caption
is the paragraph before it, and its last line gives a Matplotlib figure.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autograder.authoring import deductions
from autograder.authoring.course import Course
from autograder.authoring.public_suite import rows_of
from autograder.authoring.stubs import stubs_of
from autograder.authoring.written import TEXT
from autograder.errors import InputError
from autograder.judge.execution.packages import install_command, name_in
from autograder.judge.submission.writing import ANSWERS_FILE
from autograder.judge.suite.model import Suite, total

QUESTIONS, POINTS = "<!-- questions -->", "<!-- points -->"
PLAIN_FRAME = f"{QUESTIONS}\n\n## Points\n\n{POINTS}"
CELL = re.compile(r"^```python (setup|figure)\n(.*?)\n```$", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"#{1,6}\s|<h[1-6]\b|.+\n(=+|-+) *$", re.MULTILINE)


@dataclass
class Block:
    kind: Literal["text", "setup", "stub", "check", "figure", "answer"]
    text: str
    caption: str = ""


def handout(course: Course, suite: Suite) -> list[Block]:
    points = _points(suite) + deductions.as_markdown(course.config, suite.tasks)
    limits = course.config.limits
    points += (
        f"\n\nEach call may use {limits.seconds:g} s of CPU time and {limits.memory_mb} MB of "
        "memory. A long case gets more time."
    )
    points += f"\n\n{course.config.late}" if course.config.late else ""
    frame = read_text(course, "assignment/handout.md", PLAIN_FRAME).replace(POINTS, points)
    before, _, after = frame.partition(QUESTIONS)
    blocks = [Block("text", _top(course, suite)), *_blocks(before)]
    for question in suite.questions:
        blocks += _section(course, suite, question)
    for question, its_points in suite.written.items():
        blocks += _written_section(course, question, its_points)
    reference = ast.parse(suite.staff[suite.reference]).body
    unset = {n.name for n in reference if isinstance(n, ast.FunctionDef | ast.ClassDef)} - {
        *suite.functions
    }
    unset -= set(re.findall(r"(?m)^(?:def|class) (\w+)", suite.starter))
    return [
        block
        for block in (*blocks, *_blocks(after))
        # A picture is drawn with the student's own functions, so they must all be set.
        if block.kind != "figure" or not unset.intersection(re.findall(r"(\w+)\(", block.text))
    ]


def _top(course: Course, suite: Suite) -> str:
    config = course.config
    due = config.late.deadline if config.late else config.due
    facts = " · ".join(filter(None, [config.course, due and f"Due {due}"]))
    lines = [
        f"# {suite.title}",
        re.sub(r"([][\\`*_<>#$&|]|^[-+]|(?<=\d)[.)](?= ))", r"\\\1", facts),
    ]
    if suite.packages:
        names = ", ".join(f"`{name_in(each)}`" for each in suite.packages)
        command = install_command(["numpy", *suite.packages])
        lines.append(f"Besides NumPy, your code may use {names}. To install all of it: `{command}`")
    return "\n\n".join(filter(None, lines))


def read_text(course: Course, name: str, default: str) -> str:
    """With the students' file under its present name."""
    path = course.root / name
    path = next((p for p in path.parent.glob("*") if p.name.lower() == path.name.lower()), path)
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else default
        old_name = rf"(?<![\w/]){Path(course.reference).stem}(?=\.(py|ipynb)\b)"
        return re.sub(old_name, course.config.module, text)
    except UnicodeDecodeError:
        raise InputError(f"{name} isn't UTF-8. Save it again in that encoding.") from None


def _blocks(markdown: str) -> Iterator[Block]:
    pieces = iter(CELL.split(markdown))
    for text in pieces:
        kind, code, caption = next(pieces, None), next(pieces, ""), ""
        if kind == "figure":
            text, _, caption = text.strip().rpartition("\n\n")
        if text.strip():
            yield Block("text", text.strip())
        if kind:
            yield Block("figure" if kind == "figure" else "setup", code, caption)


def _headed(text: str, question: str) -> str:
    """Without a heading, a question would run on from the last, and be left out of the contents."""
    if HEADING.match(re.sub(r"(?s)<!--.*?-->", "", text).lstrip()):
        return text
    words = question.replace("_", " ")
    return f"## {words[0].upper()}{words[1:]}\n\n{text}"


def _section(course: Course, suite: Suite, question: str) -> list[Block]:
    blocks = list(_blocks(_headed(read_text(course, TEXT.format(question), ""), question)))
    stubs, rows = stubs_of(suite).functions, rows_of(suite, question)
    tasks = [task for task in suite.tasks if task.question == question]
    work = [Block("stub", stubs[task.function]) for task in tasks]
    unchecked = [task.function for task in tasks if all(row.hidden for row in task.rows)]
    if unchecked:
        names = ", ".join(f"`{name}`" for name in unchecked)
        work.append(
            Block("text", f"There is **no local check** for {names}: only staff run those tests.")
        )
    if any(not row.hidden for row in rows):
        work.append(Block("check", question))
    figures = [block for block in blocks if block.kind == "figure"]
    return [*(block for block in blocks if block.kind != "figure"), *work, *figures]


def _written_section(course: Course, question: str, points: float) -> list[Block]:
    """Its heading has the points, which also keeps it from being read as the answer's heading."""
    text = read_text(course, TEXT.format(question), "").strip()
    heading, _, text = text.partition("\n") if text.startswith("#") else (question, "", text)
    heading = f"## {heading.strip('# ')} (written, {points:g} point{'s' * (points != 1)})"
    return [*_blocks(f"{heading}\n{text}"), Block("answer", question)]


def _points(suite: Suite) -> str:
    lines = ["| Question and its tests | Points | Local check |", "| --- | --: | --: |"]
    for question in suite.questions:
        rows = rows_of(suite, question)
        local = total(row.points for row in rows if not row.hidden)
        lines.append(
            f"| **`{question}`** | **{total(r.points for r in rows):g}** | **{local:g}** |"
        )
        for row in rows:
            title = row.title.replace("|", r"\|")
            lines.append(f"| {title} | {row.points:g} | {'no' if row.hidden else 'yes'} |")
    for question, points in suite.written.items():
        lines.append(f"| **`{question}`** (written, marked by hand) | **{points:g}** | no |")
    public = total(row.points for task in suite.tasks for row in task.rows if not row.hidden)
    lines.append(f"| **Total** | **{suite.full_marks:g}** | **{public:g}** |")
    return "\n".join(lines)


def as_markdown(block: Block) -> str:
    if block.kind == "check":
        return f"Check it with `python check.py {block.text}`."
    if block.kind == "answer":
        return (
            f"Answer under the heading `## {block.text}`, in the notebook or in `{ANSWERS_FILE}`, "
            "and submit that file. Put mathematics between dollar signs, as in `$\\gamma^k$`."
        )
    return (
        block.text
        if block.kind == "text"
        else f"{block.caption}\n\n```python\n{block.text}\n```".strip()
    )


def markdown(blocks: list[Block]) -> str:
    return "\n\n".join(map(as_markdown, blocks)) + "\n"
