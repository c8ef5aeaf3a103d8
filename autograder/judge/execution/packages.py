"""The installed packages that a course allows, besides NumPy, and all that they depend on."""

import importlib
import os
import pkgutil
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder

from autograder.errors import InputError

# The engine's own installed copy holds the bundled course's answers.
NEVER = {"autograder", "solutions", "environments", "tests", "__pycache__", ".."}
NOT_LIBRARY = re.compile(r"_.*|tests?|testing|conftest|setup")


def name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def install_command(requirements: Iterable[str]) -> str:
    words = (each if each == name_in(each) else f'"{each}"' for each in requirements)
    return f"python -m pip install {' '.join(words)}"


@cache
def installed(requirements: tuple[str, ...]) -> dict[str, str]:
    """The path of each top-level folder and file of these packages, by its name."""
    if not requirements:
        return {}
    from importlib import metadata

    paths: dict[str, str] = {}
    names, seen = list(map(name_in, requirements)), set()
    while names:
        if (name := names.pop()) not in seen:
            seen.add(name)
            with suppress(metadata.PackageNotFoundError):  # It may be for another platform.
                package = metadata.distribution(name)
                names += [
                    name_in(each)
                    for each in package.requires or []
                    if "extra" not in each.partition(";")[2]
                ]
                tops = {file.parts[0] for file in package.files or []}
                tops.update(
                    (package.read_text("top_level.txt") or "").split()
                )  # Debian lists no files.
                for top in tops - NEVER:
                    paths[top] = os.path.realpath(str(package.locate_file(top)))
    if missing := [
        each for each in requirements if not any(metadata.distributions(name=name_in(each)))
    ]:
        raise InputError(
            f"This homework needs {' and '.join(missing)}, which this Python doesn't have. "
            f"Run: {install_command(missing)}"
        )
    for module in modules_of(paths):
        PathFinder.find_spec(module)  # Python then knows its folder's list, which a sandbox hides.
    return paths


def modules_of(paths: dict[str, str]) -> list[str]:
    """The names to import them by."""
    return sorted({module for top in paths if (module := top.partition(".")[0]).isidentifier()})


def modules_named(requirements: tuple[str, ...], code: Iterable[str]) -> list[str]:
    """The modules of these packages that the code may import: all whose every name it holds."""
    if not (paths := installed(requirements)):
        return []
    words = set(re.findall(r"\w+", "\n".join(code)))

    def named(module: str, folder: str) -> Iterator[str]:
        yield module
        for each in pkgutil.iter_modules([folder]):
            if each.name in words and not NOT_LIBRARY.fullmatch(each.name):
                yield from named(f"{module}.{each.name}", os.path.join(folder, each.name))

    tops = [top for top in modules_of(paths) if top in words and top != "numpy"]
    return [module for top in tops for module in named(top, paths.get(top, os.devnull))]


def import_early(modules: Iterable[str]) -> None:
    """Before any limit is set, so that a package's import costs neither time nor memory."""
    for module in modules:
        with suppress(Exception):  # If the code does import it, the error comes again.
            importlib.import_module(module)
