"""The bundled course, and the record of which version of it a course was copied from."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from autograder import __version__
from autograder.authoring.config import FILE, load_config
from autograder.authoring.course_files import files_under
from autograder.errors import InputError
from autograder.judge.suite.arguments import SHARED

ENGINE = Path(__file__).parents[1]
FOLDERS = ("assignment", SHARED, "solutions")
SEED_FILE = "solutions/seed.txt"
LOCK = "homework.lock"
FIRST_RELEASE = Path(__file__).with_name("origin_0.1.0.json")  # It wrote no record of its own.


def bundled_course() -> Path:
    """The course that came with the engine: inside a wheel, or beside it in a checkout."""
    return ENGINE / "course" if (ENGINE / "course" / FILE).exists() else ENGINE.parent


def course_files(root: Path) -> dict[str, bytes]:
    """All but the seed, which is each course's own."""
    files = files_under(root, FILE)
    for folder in FOLDERS:
        files |= files_under(root, f"{folder}/**/*")
    return {name: content for name, content in files.items() if name != SEED_FILE}


def digest(content: bytes) -> str:
    """The same after Git or an editor has changed the line endings, or added a byte-order mark."""
    plain = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").rstrip()
    return hashlib.sha256(plain).hexdigest()[:16]


@dataclass
class Origin:
    version: str
    files: dict[str, str]  # Each file's digest, as it was released.
    points: dict[str, float | dict[str, float]]  # As homework.yaml gave them then.

    @staticmethod
    def of_release(root: Path, version: str = __version__) -> "Origin":
        files = {name: digest(content) for name, content in course_files(root).items()}
        return Origin(version, files, load_config(root / FILE).questions)

    def dumps(self) -> bytes:
        return (json.dumps(asdict(self), indent=1) + "\n").encode()


def origin_of(root: Path) -> Origin | None:
    """None for a course that wasn't copied from ours."""
    if (root / LOCK).exists():
        try:
            return Origin(**json.loads((root / LOCK).read_bytes()))
        except (ValueError, TypeError):
            raise InputError(f"{LOCK} is damaged. Restore it from a copy of the course.") from None
    if root == bundled_course().resolve():
        return None
    first = Origin(**json.loads(FIRST_RELEASE.read_bytes()))
    kept = (name for name in first.files if (root / name).is_file())
    is_ours = any(digest((root / name).read_bytes()) == first.files[name] for name in kept)
    return first if is_ours else None
