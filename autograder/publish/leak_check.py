"""Making sure that `student.zip` holds no solver, no hidden case and no seed."""

import ast
import json
import re
from collections.abc import Iterator

from autograder.authoring.course import Course
from autograder.judge.student_check import SUITE_FILE
from autograder.judge.submission.parse import is_stub, statements
from autograder.judge.submission.program import Cell
from autograder.judge.suite.model import Suite, checks_of

TELLING_LENGTH = 24  # A shorter line of code could be anyone's.


def leaks(course: Course, suite: Suite, files: dict[str, bytes]) -> Iterator[str]:
    public = Suite.loads(files[SUITE_FILE.as_posix()])
    if any(row.hidden for task in public.tasks for row in task.rows):
        yield f"{SUITE_FILE} holds a hidden test"
    texts = {name: _text(name, content) for name, content in files.items()}
    texts |= {f"{SUITE_FILE} ({name})": text for name, text in public.staff.items()}
    cases = [case for task in public.tasks for row in task.rows for case in row.cases]
    shown = " ".join(case.retry for case in cases)
    # A checking function may be named after the function that it checks.
    checks = {f"{SUITE_FILE} ({path})": names for path, names in checks_of(cases).items()}
    # A hidden case that the seed shapes has a call of its own. A short one could match by chance.
    hidden = {
        case.retry.lstrip()
        for task in suite.tasks
        for row in task.rows
        for case in row.cases
        if row.hidden and case.retry not in shown and case.arguments
    }
    answers = {suite.reference: suite.staff[suite.reference]} | course.under(
        "solutions/alternatives"
    )
    solvers = [function for source in answers.values() for function in _functions(source)]
    # What the author marked as starter code is no answer.
    starter = _squeeze(ast.unparse(ast.parse(suite.starter)))
    handed_out = set(map(ast.dump, _functions(suite.starter)))
    solvers = [each for each in solvers if ast.dump(each) not in handed_out]
    shapes = {_shape(solver): solver.name for solver in solvers if _is_distinctive(solver)}
    lines = [(s.name, [line for line in _telling_lines(s) if line not in starter]) for s in solvers]
    for name, text in texts.items():
        if course.seed in text:
            yield f"{name} holds the hidden cases' seed"
        if any(call in text for call in hidden):
            yield f"{name} holds a hidden case"
        # A short answer could match some line of the engine by chance.
        if name.startswith("autograder/") and name in files and name not in course.handed_out:
            continue
        if re.search(r"^\s*(from|import) solutions\b", text, re.MULTILINE):
            yield f"{name} imports from solutions/"
        own = _functions(text) if ".py" in name or ".ipynb" in name else []
        own = [function for function in own if ast.dump(function) not in handed_out]
        copied = {shapes.get(_shape(function), "") for function in own}
        graded = set(suite.functions) - checks.get(name, set())
        copied |= {f.name for f in own if f.name in graded and not is_stub(f)}
        squeezed = _squeeze(text)
        for solver, telling in lines:
            if len(telling) > 1 and sum(line in squeezed for line in telling) > len(telling) / 2:
                copied.add(solver)
        yield from (f"{name} holds a solution of {solver}" for solver in sorted(copied) if solver)


def _text(name: str, content: bytes) -> str:
    text = content.decode(errors="replace")
    if not name.endswith(".ipynb"):
        return text
    return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])


def _functions(source: str) -> list[ast.FunctionDef]:
    trees = [each for each in statements(Cell("", source)) if isinstance(each, ast.stmt)]
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def _body(function: ast.FunctionDef) -> str:
    body = function.body[1:] if ast.get_docstring(function) else function.body
    return "\n".join(map(ast.unparse, body))


def _shape(function: ast.FunctionDef) -> str:
    """A function's body with every word numbered, so that renaming doesn't hide a copy."""
    words: dict[str, int] = {}
    return re.sub(r"[^\W\d]\w*", lambda w: str(words.setdefault(w[0], len(words))), _body(function))


def _is_distinctive(function: ast.FunctionDef) -> bool:
    """Whether it has enough arithmetic that another function wouldn't share its shape by chance."""
    steps = (ast.BinOp, ast.Call, ast.Compare)
    return sum(isinstance(node, steps) for line in function.body for node in ast.walk(line)) >= 3


def _squeeze(text: str) -> str:
    return re.sub(r"""[\s'"()]""", "", text)


def _telling_lines(function: ast.FunctionDef) -> list[str]:
    return [
        line for line in map(_squeeze, _body(function).split("\n")) if len(line) >= TELLING_LENGTH
    ]
