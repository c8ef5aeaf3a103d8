"""A course's folder: finding it, copying it, and importing its code."""

import hashlib
import importlib
import re
import secrets
import sys
import tempfile
import tokenize
import traceback
from collections.abc import Collection, Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autograder import __version__
from autograder.authoring.config import FILE, Config, load_config, suggestion
from autograder.authoring.course_files import (
    files_under,
    handed_out,
    is_data,
    no_room_for,
    split_data,
)
from autograder.authoring.mistakes import Mistake, mistakes_in
from autograder.authoring.origin import (
    ENGINE,
    LOCK,
    SEED_FILE,
    Origin,
    bundled_course,
    course_files,
)
from autograder.authoring.question import Question
from autograder.errors import InputError
from autograder.judge.execution.child.importer import share
from autograder.judge.submission.program import module_name
from autograder.judge.submission.read import decode
from autograder.judge.suite.arguments import SHARED
from autograder.judge.suite.model import packages_in

UNSET_POINTS = 10.0


def copy_course(target: Path) -> None:
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} is not an empty folder. Name a new one for the course.")
    files = course_files(bundled_course()) | {
        LOCK: Origin.of_release(bundled_course()).dumps(),
        ".gitignore": b"__pycache__/\n.cache/\n/dist/\n/out/\n",
    }
    for name, content in files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(content)
    _draw_seed(target)


def _draw_seed(root: Path) -> None:
    (root / SEED_FILE).write_text(secrets.token_hex(16) + "\n")


def _spelt_as_in(known: Collection[str], name: str) -> str:
    """With the capitals that it has there."""
    return name if name in known else next((k for k in known if k.lower() == name.lower()), name)


def find_course(given: Path | None = None) -> "Course":
    for folder in [given] if given else [Path.cwd(), *Path.cwd().parents]:
        if (folder / FILE).is_file():
            return Course(folder.resolve(), load_config(folder / FILE))
    where = f"in {given}" if given else "here or in a folder above"
    raise InputError(
        f"There is no {FILE} {where}. Run `homework init DIR` to start a course, "
        "or name one with --course DIR."
    )


@dataclass
class Course:
    root: Path
    config: Config
    fixed_seed: str | None = None

    def __post_init__(self) -> None:
        """A question is named as its file is, whatever capitals homework.yaml gives it."""
        files = [path.stem for path in self.root.glob("solutions/questions/*.py")]
        questions = {_spelt_as_in(files, n): each for n, each in self.config.questions.items()}
        self.config = self.config.model_copy(update={"questions": questions})

    @cached_property
    def seed(self) -> str:
        """The hidden cases' secret, which `init` draws. A course without one draws it now."""
        if self.fixed_seed:
            return self.fixed_seed
        path = self.root / SEED_FILE
        if not path.exists():
            _draw_seed(self.root)
        if not (seed := path.read_text(encoding="utf-8-sig", errors="replace").strip()):
            raise InputError(f"{SEED_FILE} is empty. Restore it, or delete it to get a new one.")
        return seed

    @cached_property
    def sources(self) -> dict[str, str]:
        paths = sorted(
            p for part in (SHARED, "solutions") for p in self.root.glob(f"{part}/**/*.py")
        )
        names = (path.relative_to(self.root).as_posix() for path in paths)
        return {name: self._read(name) for name in names if "/." not in name}

    @cached_property
    def handed_out(self) -> dict[str, bytes]:
        return handed_out(self.root, {self.config.module, Path(self.reference).stem})

    @cached_property
    def given(self) -> dict[str, str]:
        """The modules in assignment/."""
        names = (name for name in self.handed_out if name.endswith(".py"))
        return {n: decode(self.handed_out[n]) for n in names if not n.startswith(f"{SHARED}/")}

    @cached_property
    def data(self) -> dict[str, bytes]:
        """What graded code may open."""
        return split_data(self.handed_out)[0]

    @cached_property
    def data_left_out(self) -> list[str]:
        return split_data(self.handed_out)[1]

    @cached_property
    def staff_data(self) -> dict[str, bytes]:
        """What a question's file may open, to make its cases from."""
        files = files_under(self.root, "solutions/**/*")
        files |= {
            f"assignment/{n}": each for n, each in self.data.items() if n.split("/")[0] != SHARED
        }
        return {name: each for name, each in files.items() if is_data(name) and name != SEED_FILE}

    def _read(self, name: str) -> str:
        try:
            with tokenize.open(self.root / name) as file:
                return file.read()
        except (SyntaxError, UnicodeDecodeError):
            raise InputError(f"Python can't read {name}. Save it as UTF-8.") from None

    @cached_property
    def reference(self) -> str:
        """The file named after the module. Without one, the only file that it could be."""
        if (named := f"solutions/{self.config.module}.py") in self.sources:
            return named
        others = [
            name for name in self.sources if re.fullmatch(r"solutions/(?!_|demo\.)\w+\.py", name)
        ]
        if len(others) != 1:
            advice = f"Name one of {', '.join(others)}" if others else "Write the reference there"
            raise self.config.error(("module",), f"names {named}, which doesn't exist. {advice}")
        return others[0]

    def under(self, folder: str) -> dict[str, str]:
        return {name: text for name, text in self.sources.items() if name.startswith(f"{folder}/")}

    def public_modules(self, folder: str) -> list[str]:
        return [stem for name in self.under(folder) if (stem := Path(name).stem)[0] != "_"]

    def with_every_question(self) -> "Course":
        unset = dict.fromkeys(self.public_modules("solutions/questions"), UNSET_POINTS)
        return self._setting(self.config.questions | unset | self.config.questions)

    def with_only(self, question: str) -> "Course":
        known = self.with_every_question().config.questions
        if (question := _spelt_as_in(known, question)) not in known:
            raise InputError(f"There is no question {question}. {suggestion(question, known)}")
        return self._setting({question: known[question]})

    def _setting(self, questions: dict[str, float | dict[str, float]]) -> "Course":
        deductions = self.config.deductions if len(questions) >= len(self.config.questions) else {}
        return replace(
            self,
            config=self.config.model_copy(
                update={"questions": questions, "deductions": deductions}
            ),
        )

    @cached_property
    def hash(self) -> str:
        """Covers all that a mark depends on: the rubric, the seed and the engine."""
        engine = [
            path
            for part in ENGINE.iterdir()
            if part.name != "course"
            for path in part.rglob("*.py")
        ]
        parts = [
            self.config.model_dump_json(exclude={"late", "course", "due"}),
            self.seed,
            __version__,
        ]
        parts += [path.read_text(encoding="utf-8") for path in sorted(engine)]
        parts += [
            name + text for name, text in self.sources.items() if "/alternatives/" not in name
        ]
        parts += [name + text for name, text in self.given.items()]
        files = self.data | self.staff_data
        parts += [name + hashlib.sha256(content).hexdigest() for name, content in files.items()]
        return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Imports come from this course as it was read, never from an installed or cached copy."""

        # Its handout may use any given module, but none may hide one that the engine needs.
        taken = {*sys.stdlib_module_names, *sys.modules}
        given = {
            n: text for n, text in self.given.items() if module_name(n).split(".")[0] not in taken
        }
        sources = given | self.sources
        ours = {SHARED, "solutions", *packages_in(given)}

        def unload() -> dict[str, object]:
            names = [name for name in sys.modules if name.split(".")[0] in ours]
            return {name: sys.modules.pop(name) for name in names}

        others, importer = unload(), share(sources)
        try:
            with tempfile.TemporaryDirectory(prefix="homework-") as folder, chdir(folder):
                for name, content in (self.data | self.staff_data).items():
                    Path(name).parent.mkdir(parents=True, exist_ok=True)
                    Path(name).write_bytes(content)
                yield
        except InputError:
            raise
        except Exception as error:
            frames = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
            if isinstance(error, SyntaxError):
                frames.append((error.filename or "", error.lineno))
            places = [f"{name}, line {line}" for name, line in frames if name in sources]
            if not places:
                raise
            caller = f" (reached from {places[0]})" if places[0] != places[-1] else ""
            what = error.msg if isinstance(error, SyntaxError) else error
            raise InputError(
                f"{places[-1]}: {type(error).__name__}: {what}{caller}{self.advice_on(error)}"
            ) from None
        finally:
            sys.meta_path.remove(importer)
            unload()
            sys.modules.update(others)  # type: ignore[arg-type]

    def advice_on(self, error: Exception) -> str:
        if isinstance(error, FileNotFoundError):
            where = 'Put a data file in assignment/, and open it by its name alone: open("x.csv").'
            return f". {no_room_for(self.data_left_out) if self.data_left_out else where}"
        missing = str(error.name) if isinstance(error, ModuleNotFoundError) else ""
        if re.fullmatch(r"solutions\.\w+", missing):
            return ". If you renamed the reference, undo that: changing `module` is enough."
        if missing and "." not in missing:
            return ". Install that package, or put your own module in assignment/."
        return ""

    def load_mistakes(self, function: str) -> list[Mistake]:
        """Only inside `importable`."""
        module = self.mistakes_module(function)
        return mistakes_in(importlib.import_module(module)) if module else []

    def mistakes_module(self, function: str) -> str | None:
        path = _spelt_as_in(self.sources, f"solutions/mistakes/{function}.py")
        return module_name(path) if path in self.sources else None

    def load_question(self, name: str) -> list[Question]:
        """Only inside `importable`."""
        known = self.public_modules("solutions/questions")
        if name not in known:
            problem = f"has no file in solutions/questions. {suggestion(name, known)}"
            raise self.config.error(("questions", name), problem)
        path = f"solutions/questions/{name}.py"
        module = importlib.import_module(f"solutions.questions.{name}")
        found = [each for each in vars(module).values() if isinstance(each, Question)]
        if not (found := [each for each in found if each.place.startswith(path)]):
            raise InputError(f'{path} has no question. Add `question = Question("its_function")`.')
        return found
