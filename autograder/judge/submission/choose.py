"""Which of a student's files holds their work. The choice rests on what each file defines."""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

from autograder.errors import SeveralSolutions
from autograder.judge.submission.parse import Broken, defined_by, gist, gists, is_stub, statements
from autograder.judge.submission.program import Cell
from autograder.judge.suite.model import Suite

SET_ASIDE = re.compile(
    r"(?<![a-z])(old|backups?|bak|drafts?|scratch|notes?|untitled|checkpoints?|tests?)(?![a-z])"
)
MAX_CANDIDATES = 50
Work = dict[str, str]  # The gist of each definition, by its name.


@dataclass(eq=False)
class Source:
    """A file that holds code."""

    path: PurePosixPath
    cells: list[Cell]
    notebook: bool = False

    @cached_property
    def text(self) -> str:
        return "\n".join(cell.text for cell in self.cells if not cell.ignored)

    @cached_property
    def imports(self) -> set[str]:
        """The words on the lines that import or `%run` something."""
        text = re.sub(r"import *\([^()]*", lambda m: m[0].replace("\n", " "), self.text)
        lines = text.replace("\\\n", " ").split("\n")
        loading = " ".join(line for line in lines if "import" in line or "'run'" in line)
        return {*re.findall(r"\w+", loading), *re.findall(r"[\w-]+", loading)}

    @cached_property
    def statements(self) -> list[ast.stmt | Broken]:
        return [each for cell in self.cells if not cell.ignored for each in statements(cell)]

    @cached_property
    def definitions(self) -> Work:
        """What it defines with more than a stub."""
        last: Work = {}
        for statement in self.statements:
            if isinstance(statement, Broken):
                last[statement.name or ""] = statement.text
            else:
                text = "" if is_stub(statement) else gist(statement)
                last.update(dict.fromkeys(defined_by(statement), text))
        return {name: text for name, text in last.items() if name and text}

    def work_beyond(self, starter: str) -> Work:
        return {name: text for name, text in self.definitions.items() if text not in gists(starter)}

    def takes_from(self, other: "Source") -> set[str]:
        """The names that it imports from `other`, with "*" for all."""
        names = (
            {"*"} if re.search(rf"'run', .*\b{re.escape(other.path.stem)}\b", self.text) else set()
        )
        for statement in self.statements:
            match statement:
                case ast.ImportFrom(str(module), aliases) if (
                    module.rpartition(".")[2] == other.path.stem
                ):
                    names.update(alias.name for alias in aliases)
        return names


def is_expected(path: PurePosixPath, module: str) -> bool:
    return path.name.lower() in (f"{module.lower()}.py", f"{module.lower()}.ipynb")


def is_set_aside(path: PurePosixPath, module: str) -> bool:
    """Whether its name says that it is a backup, a test or notes, and not the work."""
    words = str(path).lower().replace(module.lower(), " ")
    return bool(SET_ASIDE.search(words)) or not re.search(r"\.(py|ipynb)\b", words)


class Choice:
    def __init__(self, sources: list[Source], suite: Suite) -> None:
        self.sources, self.module, self.graded = sources, suite.module, set(suite.functions)
        self.starter = suite.starter
        self.handed_out = set(re.findall(r"(?m)^(?:def|class) (\w+)", suite.starter))
        names = "|".join(suite.functions)
        defines = re.compile(rf"^[ \t]*((def|class)\s+({names})\b|({names})[ \t]*=)", re.MULTILINE)
        defining = {source for source in sources if defines.search(source.text)}
        # A file of the expected name may only gather the functions, or make them in another way.
        gathering = {
            source
            for source in sources
            if self.expected(source) and (defining or re.search(names, source.text))
        }
        self.candidates = sorted(defining | gathering, key=self.preference)
        if len(self.candidates) > MAX_CANDIDATES:
            raise SeveralSolutions(f"More than {MAX_CANDIDATES} files define graded functions.")
        self.work: Callable[..., Work] = cache(self._work)

    def expected(self, source: Source) -> bool:
        return is_expected(source.path, self.module)

    def preference(self, source: Source) -> tuple[bool, bool, int, PurePosixPath]:
        path = source.path
        return not self.expected(source), path.suffix.lower() != ".py", len(path.parts), path

    def _work(self, source: Source, depth: int = 3) -> Work:
        """What it defines, and what it imports from the other candidates."""
        work: Work = {}
        for other in self.candidates:
            imported = other.path.stem in source.imports and other is not source
            if imported and depth and (names := source.takes_from(other)):
                theirs = self.work(other, depth - 1)
                work |= {name: theirs[name] for name in theirs if names & {name, "*"}}
        return work | source.work_beyond(self.starter)

    def written(self, source: Source) -> set[str]:
        """With starter code, the work may be in a helper that was handed out with blanks."""
        return (self.graded | self.handed_out) & self.work(source).keys()

    def best(self) -> Source:
        if len(self.candidates) == 1:
            return self.candidates[0]
        working = [each for each in self.candidates if self.written(each)] or self.candidates[:1]
        working = [each for each in working if not is_set_aside(each.path, self.module)] or working
        helpers = set().union(*map(self.helpers_of, working))
        rivals = [each for each in working if each not in helpers] or working
        for candidate in rivals:
            if all(self.outranks(candidate, other) for other in rivals if other is not candidate):
                return candidate
        names = " and ".join(str(each.path) for each in rivals)
        raise SeveralSolutions(f"{names} hold different work, and only one file can be graded.")

    def helpers_of(self, source: Source) -> set[Source]:
        """What it imports, and what those import. The expected file is nobody's helper."""
        helpers, unread = {source}, [source]
        while unread:
            imports = unread.pop().imports
            unread += (new := {s for s in self.sources if s.path.stem in imports} - helpers)
            helpers |= new
        return {each for each in helpers - {source} if not self.expected(each)}

    def outranks(self, one: Source, other: Source) -> bool:
        """Whether `one` can be graded without passing over any work in `other`."""
        ours, theirs = self.work(one), self.work(other)
        if all(ours[name] == theirs[name] for name in ours.keys() & theirs.keys()):
            return self.written(one) >= self.written(other)
        # An attempt that was given up, unless it is in the file that the handout names first.
        further = self.written(one) > self.written(other)
        return further and self.preference(one)[:2] <= self.preference(other)[:2]
