"""Which adjustments files a run applies: those that it is given, and those of earlier runs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.atomic_write import write_atomically
from autograder.classroom.intake.adjustments import Sheet, read_adjustments
from autograder.classroom.run.saved_state import load, save
from autograder.errors import InputError
from autograder.judge.suite.model import Suite

_LIST = "adjustments.json"
_DOWNLOADED_AGAIN = re.compile(r" ?\(\d+\)$")  # A browser's "ana (1).csv"


@dataclass(slots=True)
class _Remembered:
    title: str
    path: Path
    others: list[Path] = field(default_factory=list)


@dataclass(slots=True)
class AdjustmentsFile:
    path: Path  # Where the TA keeps it.
    source: Path  # That, or our copy if it is gone.
    sheet: Sheet
    remembered: bool


def files_to_apply(
    given: Sequence[Path], state: Path, suite: Suite, *, only_given: bool
) -> list[AdjustmentsFile]:
    files: list[AdjustmentsFile] = []

    def add(path: Path, source: Path, remembered: bool) -> None:
        name = _name(path)
        if any(file.sheet.name == name for file in files):
            name = f"{path.stem}-{len(files) + 1}.csv"
        sheet = read_adjustments(source, suite, name)
        files.append(AdjustmentsFile(path, source, sheet, remembered))

    for path, source in {path.resolve(): path for path in given}.items():
        add(path, source, remembered=False)
    if only_given or any(file.sheet.drops_all for file in files):
        return files
    earlier = load(state / _LIST, _Remembered)
    if earlier and earlier.title == suite.title:
        for number, path in enumerate([earlier.path, *earlier.others], 1):
            if not any(_replaces(new.resolve(), path) for new in given):
                add(path, path if path.is_file() else _copy(state, number), remembered=True)
    elif earlier and not given:
        raise InputError(
            f"{state.parent} holds the adjustments of {earlier.title!r}. Choose another --out, "
            "or pass --adjustments if they apply to this homework too."
        )
    return files


def remember(files: Sequence[AdjustmentsFile], state: Path, title: str) -> None:
    contents = [file.source.read_bytes() for file in files]  # First, as a copy's number may change.
    for number, content in enumerate(contents, 1):
        write_atomically(_copy(state, number), content)
    if paths := [file.path for file in files]:
        save(state / _LIST, {"title": title, "path": paths[0], "others": paths[1:]})
    else:
        (state / _LIST).unlink(missing_ok=True)


def _replaces(new: Path, old: Path) -> bool:
    """Whether it is the same file, saved again or moved. Two TAs may each have a marks.csv."""
    return _name(new) == _name(old) and (new.parent == old.parent or not old.is_file())


def _name(path: Path) -> str:
    return _DOWNLOADED_AGAIN.sub("", path.stem) + ".csv"


def _copy(state: Path, number: int) -> Path:
    return state / ("adjustments.csv" if number == 1 else f"adjustments-{number}.csv")
