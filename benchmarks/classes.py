"""Made-up classes to time. No two submissions are the same file."""

import json
import random
from pathlib import Path

from solutions import demo

ALTERNATIVES = {
    path.name: path.read_text(encoding="utf-8")
    for path in Path(demo.__file__).with_name("alternatives").glob("*.py")
}


def vectorised(number: int) -> str:
    return ALTERNATIVES[demo.VECTORISED].replace("look_ahead", f"look_ahead_{number}")


def write_vectorised(folder: Path, size: int) -> Path:
    folder.mkdir()
    for number in range(size):
        (folder / f"student{number}.py").write_text(vectorised(number))
    return folder


def write_realistic(folder: Path, size: int) -> Path:
    """Mostly Python loops; a third wrong; 2% hang; 10% notebooks."""
    folder.mkdir()
    rng = random.Random(1)
    for number in range(size):
        source = demo.submission(rng, ALTERNATIVES, hangs=number % 50 == 7)
        if number % 10:
            (folder / f"student{number}.py").write_text(source)
        else:
            cells = ["!pip install numpy", *source.split("\n\n\n")]
            book = {"cells": [{"cell_type": "code", "source": cell} for cell in cells]}
            (folder / f"student{number}.ipynb").write_text(json.dumps(book))
    return folder
