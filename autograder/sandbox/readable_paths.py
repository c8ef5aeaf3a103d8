"""Which files student code needs: Python, the allowed packages, and the libraries they load."""

import re
import site
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.judge.execution.child.restrictions import LIBRARIES, PACKAGES

DEVICES = ["/dev/urandom", "/etc/ld.so.cache", "/etc/localtime"]


def library_roots() -> list[Path]:
    folders = {Path(folder) for folder in LIBRARIES}
    if sys.platform == "linux":
        # Wherever the loaded libraries came from, the standard library's others come from too.
        maps = Path("/proc/self/maps").read_text().splitlines()
        mapped = (line.split(maxsplit=5)[-1] for line in maps)
        folders |= {_place(path) for path in map(Path, mapped) if path.match("lib*.so*")}
    folders.add(Path(sys.base_prefix, "lib").resolve())
    outer = {f for f in folders if not folders.intersection(f.parents) or "numpy" in f.name}
    return sorted(filter(Path.exists, outer | set(map(Path, PACKAGES))))


def _place(library: Path) -> Path:
    """Its folder, unless that is an ordinary one such as a home, put on LD_LIBRARY_PATH."""
    for_libraries = any(re.fullmatch(r"lib\d*|.*\.libs", part) for part in library.parts[-4:-1])
    return library.parent if for_libraries else library


def off_limits(private: Iterable[str]) -> set[Path]:
    """Places that stay shut even inside a library's folder. Installed packages hold the answers."""
    packages = [*site.getsitepackages(), *site.getsitepackages([sys.base_prefix])]
    packages += [path for path in sys.path if path.endswith("-packages")]
    packages += map(str, Path(sys.base_prefix, "lib").glob("python*/*-packages"))
    return {Path(path).resolve() for path in (*packages, *private)}


def without(root: Path, holes: set[Path]) -> Iterator[Path]:
    """The fewest files and folders that cover `root` and none of the `holes` inside it."""
    if not any(root in hole.parents for hole in holes):
        yield root
        return
    for entry in root.iterdir():
        if entry not in holes and not entry.is_symlink():
            yield from without(entry, holes)
