"""The modules and data that a course gives to students' code."""

from pathlib import Path, PurePosixPath

from autograder.judge.submission.read import MAX_DATA
from autograder.judge.suite.arguments import SHARED

MAX_FILES = 400
DOCUMENTS = (".md", ".pdf", ".html", ".ipynb")  # For people to read.
MADE = (".py", ".ipynb")
OURS = ("check.py", "conftest.py")  # In student.zip, these are the engine's.


def files_under(folder: Path, pattern: str = "**/*") -> dict[str, bytes]:
    names = (path.relative_to(folder) for path in sorted(folder.glob(pattern)) if path.is_file())
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }


def handed_out(root: Path, modules: set[str]) -> dict[str, bytes]:
    """The files that students get as they are, by their place in a student's folder."""
    # The stubs and the notebook are made from the reference, so these are only copies: those of
    # `modules`, and the pair that an earlier reference has left.
    stems = (path.stem for path in root.glob("solutions/*.py"))
    earlier = {
        stem for stem in stems if all((root / "assignment" / (stem + e)).exists() for e in MADE)
    }
    copies = [stem + ending for stem in modules | earlier for ending in MADE]
    return {
        name: content
        for name, content in files_under(root / "assignment").items()
        if name not in (*copies, *OURS, "handout.md") and not name.startswith("questions/")
    } | files_under(root, f"{SHARED}/**/*")


def is_data(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() not in (".py", *DOCUMENTS)


def split_data(files: dict[str, bytes]) -> tuple[dict[str, bytes], list[str]]:
    """The data files that grading has room for, and the names of the rest: the largest."""
    kept, room = {}, MAX_DATA
    names = sorted(filter(is_data, files), key=lambda name: len(files[name]))
    for name in names[:MAX_FILES]:
        if (room := room - len(files[name])) >= 0:
            kept[name] = files[name]
    return dict(sorted(kept.items())), [name for name in names if name not in kept]


def no_room_for(names: list[str]) -> str:
    return (
        f"Graded code can't open {', '.join(names[:5])}{' and more' * (len(names) > 5)}: "
        f"it gets at most {MAX_DATA // 10**6} MB of data, in {MAX_FILES} files."
    )
