"""Builds the downloads of made-up classes, and reads what a run wrote."""

import csv
import io
import zipfile
from pathlib import Path
from zoneinfo import ZoneInfo

from autograder.authoring.config import Late
from autograder.classroom.output.summary import listings

ROOT = Path(__file__).parents[2]
RIGHT = (ROOT / "solutions/planning.py").read_bytes()
STUB = (ROOT / "assignment/planning.py").read_bytes()
ZONE = ZoneInfo("America/New_York")


def zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def save(path: Path, content: dict[str, bytes] | bytes | str, encoding: str = "utf-8") -> Path:
    """Writes a file, or several as a zip or a folder, as the path's name says."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        path.write_bytes(content.encode(encoding))
    elif isinstance(content, bytes):
        path.write_bytes(content)
    elif path.suffix == ".zip":
        path.write_bytes(zipped(content))
    else:
        for name, each in content.items():
            save(path / name, each)
    return path


def scores(summary) -> dict[str, float | None]:
    return {student.id: student.score for student in summary.students}


def student(summary, id: str):
    return next(each for each in summary.students if each.id == id)


def listed(summary, words: str) -> list[str]:
    """The items of the summary's one list whose heading has these words."""
    (items,) = (each.items for each in listings(summary) if words in each.heading)
    return list(map(str, items))


def grades(out: Path) -> dict[str, dict[str, str]]:
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def returned(out: Path) -> dict[str, str]:
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def late_policy(**changes):
    settings = {
        "due": "2031-03-04T23:59:00-05:00",
        "zone": ZONE,
        "grace_minutes": 15,
        "percent_per_day": 10,
        "max_percent": 50,
    }
    return Late.model_validate(settings | changes)
