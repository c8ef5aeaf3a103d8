"""A course's folder: finding it, copying it, and importing its code."""

import hashlib
import importlib
import secrets
import shutil
import sys
import tokenize
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from autograder.authoring.config import FILE, Config, load_config, suggestion
from autograder.authoring.mistakes import Mistake, mistakes_in
from autograder.authoring.question import Question
from autograder.errors import InputError
from autograder.judge.execution.child.importer import share
from autograder.judge.suite.arguments import SHARED

ENGINE = Path(__file__).parents[1]
PARTS = (FILE, "assignment", SHARED, "solutions")
SEED_FILE = "solutions/seed.txt"
UNSET_POINTS = 10.0


def bundled_course() -> Path:
    """The course that came with the engine: inside a wheel, or beside it in a checkout."""
    return ENGINE / "course" if (ENGINE / "course" / FILE).exists() else ENGINE.parent


def copy_course(target: Path) -> None:
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} is not an empty folder. Name a new one for the course.")
    target.mkdir(parents=True, exist_ok=True)
    # Each course draws a seed of its own.
    unwanted = shutil.ignore_patterns("__pycache__", ".cache", Path(SEED_FILE).name)
    shutil.copyfile(bundled_course() / FILE, target / FILE)
    for part in PARTS[1:]:
        source = bundled_course() / part
        shutil.copytree(source, target / part, ignore=unwanted, copy_function=shutil.copyfile)
    (target / ".gitignore").write_text("__pycache__/\n.cache/\n/dist/\n/out/\n")
    _draw_seed(target)


def _draw_seed(root: Path) -> None:
    (root / SEED_FILE).write_text(secrets.token_hex(16) + "\n")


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
        sources = {name: self._read(name) for name in names if "/." not in name}
        if self.reference not in sources:
            raise self.config.error(("module",), f"names {self.reference}, which doesn't exist")
        return sources

    def _read(self, name: str) -> str:
        try:
            with tokenize.open(self.root / name) as file:
                return file.read()
        except (SyntaxError, UnicodeDecodeError):
            raise InputError(f"Python can't read {name}. Save it as UTF-8.") from None

    @property
    def reference(self) -> str:
        return f"solutions/{self.config.module}.py"

    def under(self, folder: str) -> dict[str, str]:
        return {name: text for name, text in self.sources.items() if name.startswith(f"{folder}/")}

    def public_modules(self, folder: str) -> list[str]:
        return [stem for name in self.under(folder) if (stem := Path(name).stem)[0] != "_"]

    def with_every_question(self) -> "Course":
        unset = dict.fromkeys(self.public_modules("solutions/questions"), UNSET_POINTS)
        return self._setting(self.config.questions | unset | self.config.questions)

    def with_only(self, question: str) -> "Course":
        if question not in (known := self.with_every_question().config.questions):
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
        parts = [self.config.model_dump_json(exclude={"late"}), self.seed]
        parts += [path.read_text(encoding="utf-8") for path in sorted(engine)]
        parts += [
            name + text for name, text in self.sources.items() if "/alternatives/" not in name
        ]
        return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:20]

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Imports come from this course as it was read, never from an installed or cached copy."""

        def unload() -> dict[str, object]:
            names = [name for name in sys.modules if name.split(".")[0] in (SHARED, "solutions")]
            return {name: sys.modules.pop(name) for name in names}

        others, importer = unload(), share(self.sources)
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            frames = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
            if isinstance(error, SyntaxError):
                frames.append((error.filename or "", error.lineno))
            places = [f"{name}, line {line}" for name, line in frames if name in self.sources]
            if not places:
                raise
            caller = f" (reached from {places[0]})" if places[0] != places[-1] else ""
            what = error.msg if isinstance(error, SyntaxError) else error
            raise InputError(f"{places[-1]}: {type(error).__name__}: {what}{caller}") from None
        finally:
            sys.meta_path.remove(importer)
            unload()
            sys.modules.update(others)  # type: ignore[arg-type]

    def load_mistakes(self, function: str) -> list[Mistake]:
        """Only inside `importable`."""
        if f"solutions/mistakes/{function}.py" not in self.sources:
            return []
        return mistakes_in(importlib.import_module(f"solutions.mistakes.{function}"))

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
