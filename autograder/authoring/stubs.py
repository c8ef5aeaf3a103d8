"""The student's starting file: the reference's signatures and docstrings, without the bodies."""

import ast
import re
from dataclasses import dataclass

from autograder.errors import InputError
from autograder.judge.suite.model import Suite


@dataclass
class Stubs:
    docstring: str
    imports: str
    functions: dict[str, str]

    @property
    def script(self) -> str:
        opening = "\n\n".join(filter(None, [self.docstring, self.imports]))
        return "\n\n\n".join(filter(None, [opening, *self.functions.values()])) + "\n"


def stubs_of(suite: Suite) -> Stubs:
    source = suite.staff[suite.reference]
    lines, tree = source.split("\n"), ast.parse(source)

    def text(first: ast.stmt, last: ast.stmt) -> str:
        return "\n".join(lines[first.lineno - 1 : last.end_lineno])

    defined = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    functions, used = {}, {"np"}
    for name in suite.functions:
        node = defined.get(name)
        if not node or not ast.get_docstring(node) or node.body[0].lineno == node.lineno:
            raise InputError(
                f"{suite.reference}: {name} needs a def with a docstring, to make its stub from."
            )
        indent = " " * node.body[0].col_offset
        functions[name] = f"{text(node, node.body[0])}\n{indent}raise NotImplementedError"
        used.update(
            re.findall(r"\w+", ast.unparse(node.args) + ast.unparse(node.returns or node.args))
        )
    # An import that only a body needs would hint at the answer.
    imports: list[str] = []
    for statement in tree.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            statement.names = [a for a in statement.names if (a.asname or a.name) in used]
            if statement.names:
                gap = "\n" if imports and not lines[statement.lineno - 2] else ""
                imports.append(gap + ast.unparse(statement))
    docstring = text(tree.body[0], tree.body[0]) if ast.get_docstring(tree) else ""
    return Stubs(docstring, "\n".join(imports), functions)
