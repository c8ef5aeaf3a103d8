"""`homework.yaml`. Every error in it gives the line."""

import difflib
import keyword
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

import yaml
from charset_normalizer import from_bytes
from packaging.requirements import InvalidRequirement, Requirement
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    PrivateAttr,
    Tag,
    ValidationError,
    field_validator,
    model_validator,
)

from autograder.errors import InputError

FILE = "homework.yaml"
RESERVED = ("autograder", "environments", "solutions", "check", "conftest", "numpy")
Place = tuple[str, ...]
Points = Annotated[float, Field(ge=0, le=10_000)]
QuestionPoints = Annotated[
    Annotated[Points, Tag("[total]")] | Annotated[dict[str, Points], Tag("[rows]")],
    Discriminator(lambda value: "[rows]" if isinstance(value, dict) else "[total]"),
]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Limits(Section):
    seconds: float = Field(default=2, gt=0, le=600)  # Of CPU time, for one call.
    memory_mb: int = Field(default=400, ge=50)


class Late(Section):
    due: datetime
    zone: ZoneInfo
    grace_minutes: float = Field(0, ge=0)
    percent_per_day: float = Field(ge=0, le=100)
    max_percent: float = Field(100, ge=0, le=100)

    @field_validator("due", mode="before")
    @classmethod
    def _in_full(cls, due: object) -> object:
        if not re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)? ?(Z|[+-][\d:]+)?$", str(due)):
            raise ValueError("write the date and a 24-hour time, like 2031-03-04 23:59")
        return re.sub(r" (?=[Z+-])", "", str(due))

    @model_validator(mode="after")
    def _in_its_zone(self) -> Self:
        self.due = self.due if self.due.tzinfo else self.due.replace(tzinfo=self.zone)
        return self

    @property
    def deadline(self) -> str:
        return f"{self.due.astimezone(self.zone):%Y-%m-%d %H:%M %Z}"

    def __str__(self) -> str:
        grace = f" Up to {self.grace_minutes:g} minutes late is free." * bool(self.grace_minutes)
        most = f", up to {self.max_percent:g}%" * (self.max_percent < 100)
        return (
            f"Due {self.deadline}. "
            f"Each started day after that costs {self.percent_per_day:g}% of the score{most}."
            f"{grace}"
        )


class Config(Section):
    format: Annotated[Literal[1], BeforeValidator(int)] = 1
    title: str = Field(min_length=1)
    course: str | None = None  # These two are only shown, at the top of the handout.
    due: str | None = None
    module: str  # The student's file, without ".py".
    packages: tuple[str, ...] = ()  # What graded code may import besides NumPy, as pip names it.
    questions: dict[str, QuestionPoints] = Field(min_length=1)
    written: dict[str, Annotated[Points, Field(gt=0)]] = {}  # Questions that are marked by hand.
    deductions: dict[str, Points] = {}  # By "function.mistake".
    point_at_lines: bool = True  # Whether students are told which line to look at.
    limits: Limits = Limits()
    late: Late | None = None
    _lines: dict[Place, int] = PrivateAttr(default_factory=dict)

    @field_validator("module")
    @classmethod
    def _importable(cls, module: str) -> str:
        if not (module.isascii() and module.isidentifier()):
            raise ValueError("use letters, digits and _, without .py")
        if keyword.iskeyword(module) or module in RESERVED:
            raise ValueError("Python or the grader uses that name. Choose another")
        return module

    @field_validator("packages", mode="before")
    @classmethod
    def _requirements(cls, packages: str | list[str] | None) -> list[str]:
        if not isinstance(packages, list):  # Without brackets. A comma may be part of a version.
            packages = re.split(r"[,\s]\s*(?=[a-zA-Z])", str(packages or ""))
        try:
            requirements = [Requirement(each) for each in packages if each]
        except InvalidRequirement:
            raise ValueError("write names as pip does, like [scipy, gymnasium>=1.1]") from None
        if any(each.url or each.extras or each.marker for each in requirements):
            raise ValueError("give only names and versions. List an extra's packages by name")
        return [f"{each.name}{each.specifier}" for each in requirements]

    def error(self, place: Place, problem: str) -> InputError:
        return InputError(_located(self._lines, place, problem))


SECTIONS: dict[Place, type[Section]] = {(): Config, ("limits",): Limits, ("late",): Late}


def config_text(path: Path) -> str:
    try:  # On a short file, a guess can take UTF-8 for another encoding.
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        guesses = from_bytes(path.read_bytes())
        western = (each for each in guesses if "cp1252" in each.could_be_from_charset)
        text = str(next(western, guesses.best()) or "")
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    return re.sub(r"(?m)^( *[a-zA-Z][\w.]*:)(?=[\w[])", r"\1 ", text)  # To YAML, `a:5` is one word.


def load_config(path: Path) -> Config:
    lines: dict[Place, int] = {}
    try:
        root = yaml.compose(config_text(path), yaml.SafeLoader)
        if not isinstance(root, yaml.MappingNode):
            raise InputError(f"{FILE} should be lines of `key: value`, starting with `title:`.")
        config = Config.model_validate(_plain(root, (), lines))
    except yaml.YAMLError as error:
        # An unfinished key or quotation is noticed only later than where it begins.
        scanning = isinstance(error, yaml.scanner.ScannerError) and error.context_mark
        mark = scanning or getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise InputError(
            f"{FILE}{line}: {getattr(error, 'problem', error)}. "
            "Indent with spaces, and put quotes around text that holds a colon."
        ) from None
    except ValidationError as error:
        raise InputError("\n".join(_complaints(error, lines))) from None
    config._lines = lines
    if config.due and config.late:  # Two deadlines could disagree.
        raise config.error(
            ("due",), "is also given under `late`, which the handout shows. Keep that"
        )
    return config


def _plain(node: yaml.Node, place: Place, lines: dict[Place, int]) -> Any:
    """Scalars stay text, for Pydantic to read: YAML alone takes `010` for 8 and `no` for false."""
    if isinstance(node, yaml.ScalarNode):
        if place in [("title",), ("course",), ("due",)] and _cut_by_a_comment(node):
            raise InputError(_located(lines, place, "ends at the #. Put quotes around all of it"))
        return None if node.tag.endswith(":null") else node.value
    if isinstance(node, yaml.SequenceNode) and place == ("packages",):
        return [str(_plain(each, (*place, "", ""), lines) or "") for each in node.value]
    if isinstance(node, yaml.SequenceNode) or len(place) > 2:
        raise InputError(_located(lines, place, "is a list or a block. Write `key: value`"))
    mapping = {}
    for key, value in node.value:
        name = str(key.value).lower()
        lines[*place, name] = key.start_mark.line + 1
        if name in mapping:
            raise InputError(_located(lines, (*place, name), "is given twice. Keep one"))
        mapping[name] = _plain(value, (*place, name), lines)
    return mapping


def _cut_by_a_comment(node: yaml.ScalarNode) -> bool:
    """As `Homework #3` is."""
    after = (node.end_mark.buffer or "")[node.end_mark.pointer :]
    return not node.style and bool(re.match(r" +#(\S| \d)", after))


def _complaints(error: ValidationError, lines: dict[Place, int]) -> Iterator[str]:
    for detail in error.errors():
        place = tuple(str(part) for part in detail["loc"] if not str(part).startswith("["))
        if detail["type"] == "extra_forbidden":
            section = SECTIONS[place[:-1]]
            problem = f"is not a setting. {suggestion(place[-1], section.model_fields)}"
            problem += " If it is a question, indent it." * (section is Config)
        elif detail["type"] == "missing":
            problem = "is missing. Add it"
        else:
            given = "empty" if detail["input"] is None else repr(detail["input"])
            problem = f"is {given}: {detail['msg'].removeprefix('Value error, ')}"
        yield _located(lines, place, problem)


def _located(lines: dict[Place, int], place: Place, problem: str) -> str:
    key = tuple(map(str.lower, place))
    line = next((lines[key[:n]] for n in range(len(key), 0, -1) if key[:n] in lines), None)
    ending = "" if problem.endswith((".", "?")) else "."
    return f"{FILE}{f', line {line}' if line else ''}: {'.'.join(place)} {problem}{ending}"


def suggestion(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, known := list(known), 1, 0.75)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(known)}."
