"""Taking the solutions out of a reference, by Otter's and nbgrader's markers."""

import ast
import io
import re
import tokenize

from autograder.errors import InputError

GONE = "#\N{NO-BREAK SPACE}"  # Holds a removed line's place, so that errors give the right line.
BLOCK = re.compile(r"[#\s]*(BEGIN|END)\s+SOLUTION(\s+NO\s+PROMPT)?[#\s]*", re.IGNORECASE)
LINE = re.compile(r".*#\s*SOLUTION(\s+NO\s+PROMPT)?\s*", re.IGNORECASE)
GIVEN = re.compile(r"#+\s*GIVEN\s*", re.IGNORECASE)
PROMPT = re.compile(r"""\s*("{3}|'{3});?\s*#\s*(BEGIN|END) PROMPT\s*""", re.IGNORECASE)
MISSPELT = re.compile(r"SOLUTION|(?i:^[#\s]*(begin|start|end)[\s_-]*(of )?solutions?\W*$)")


class Unsolved:
    """The reference's lines with blanks for the marked solutions. Each line keeps its number."""

    def __init__(self, path: str, source: str) -> None:
        self.path, self.lines = path, source.split("\n")
        self.statements = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.stmt)]
        self.marked: set[int] = set()  # The lines where a solution was taken out.
        self.given: set[int] = set()  # The lines that are marked GIVEN, or follow that mark.
        opened: tuple[int, bool] | None = None
        for token in tokenize.generate_tokens(io.StringIO(source).readline):
            if token.type != tokenize.COMMENT:
                continue
            (number, column), comment = token.start, token.string
            code = self.lines[number - 1][:column].rstrip()
            if block := BLOCK.fullmatch(comment):
                if code or (block[1].upper() == "BEGIN") != (opened is None):
                    raise self.error(
                        number, "BEGIN and END SOLUTION go in pairs, on their own lines"
                    )
                if opened:
                    self.blank_block(opened[0], number, prompt=opened[1])
                opened = None if opened else (number, not block[2])
            elif opened:
                continue
            elif code and (line := LINE.fullmatch(comment)):
                self.blank_statement(number, prompt=not line[1])
            elif GIVEN.fullmatch(comment):
                self.given.add(number if code else number + 1)
                self.lines[number - 1] = code or GONE
            elif MISSPELT.search(comment):  # Passing over it would hand out the answer.
                markers = "# BEGIN SOLUTION, # END SOLUTION, or # SOLUTION after a line"
                raise self.error(number, f"this looks like a marker, but isn't one. Use {markers}")
        if opened:
            raise self.error(opened[0], "this solution has no # END SOLUTION. Add one")
        self.lines = [GONE if PROMPT.fullmatch(line) else line for line in self.lines]
        try:
            self.tree = ast.parse("\n".join(self.lines))
        except SyntaxError as error:
            problem = f"without the solutions, this isn't Python ({error.msg}). Move the markers"
            raise self.error(error.lineno or 1, problem) from None

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {problem}.")

    def replace(self, first: int, last: int, *new: str) -> None:
        self.marked.add(first)
        self.lines[first - 1 : last] = [*new, *[GONE] * (last - first + 1 - len(new))]

    def blank_block(self, first: int, last: int, prompt: bool) -> None:
        code = (line for line in self.lines[first : last - 1] if line.strip()[:1] not in ("", "#"))
        indent = _indent(next(code, self.lines[first - 1]))
        in_function = any(
            node.lineno < first <= (node.end_lineno or 0)
            for node in self.statements
            if isinstance(node, ast.FunctionDef)
        )
        blank = ["# YOUR CODE HERE", "raise NotImplementedError"] if in_function else ["..."]
        self.replace(first, last, *(indent + line for line in blank if prompt))

    def blank_statement(self, number: int, prompt: bool) -> None:
        found = [
            node
            for node in self.statements
            if not hasattr(node, "body")
            if node.lineno <= number <= (node.end_lineno or 0)
        ]
        if len(found) != 1 or self.lines[found[0].lineno - 1][: found[0].col_offset].strip():
            problem = "# SOLUTION marks one simple statement. Use BEGIN and END SOLUTION for more"
            raise self.error(number, problem)
        node = found[0]
        blank = "..."
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Return):
            node.value = ast.Constant(...)
            blank = ast.unparse(node)
        new = [_indent(self.lines[node.lineno - 1]) + blank] * prompt
        self.replace(node.lineno, node.end_lineno or number, *new)

    def text(self, first: int, last: int | None) -> str:
        return "\n".join(line for line in self.lines[first - 1 : last] if line != GONE)

    def is_given(self, node: ast.stmt) -> bool:
        body = getattr(node, "body", None)
        end = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno or 0
        # A mark above the first member is that member's.
        end = min(end, first_line(body[0]) - 1) if body and end > node.lineno else end
        return not self.given.isdisjoint(range(first_line(node), end + 1))

    def has_markers(self, node: ast.stmt) -> bool:
        ends = (n.end_lineno or 0 for n in self.statements if n.lineno == node.lineno)
        return not self.marked.isdisjoint(range(node.lineno, max(ends, default=0) + 1))


def first_line(node: ast.stmt) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
