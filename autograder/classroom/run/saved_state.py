"""The JSON files that one run leaves for the next."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from autograder.atomic_write import write_atomically
from autograder.errors import InputError

Saved = TypeVar("Saved")


def save(path: Path, value: object) -> None:
    write_atomically(path, json.dumps(value, default=str).encode())


def load(path: Path, kind: type[Saved]) -> Saved | None:
    try:
        return TypeAdapter(kind).validate_python(json.loads(path.read_bytes()))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except ValueError:
        raise InputError(
            f"{path} is damaged. Delete it, and run again with --adjustments if you have any. "
            "Check that each `score` there is for the student's latest work."
        ) from None
