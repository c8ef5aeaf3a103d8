"""Tells a student which written answers are still empty."""

from collections.abc import Collection
from pathlib import Path

from autograder.judge.submission.file_tree import on_disk, why_locked
from autograder.judge.submission.unpack import MAX_NOTEBOOK_BYTES, NOTEBOOKS
from autograder.judge.submission.writing import ANSWERS_FILE, TEXTS, writings_in


def written_status(folder: Path, questions: Collection[str]) -> str:
    if not questions:
        return ""
    files, locked = {}, []
    for node in on_disk(folder).children():
        if node.kind == "file" and node.name.lower().endswith(NOTEBOOKS + TEXTS):
            if problem := why_locked(node):
                locked.append(f"Note: {problem}")
            else:
                files[node.name] = node.read(MAX_NOTEBOOK_BYTES)
    writings = list(writings_in(files, questions))
    lines = ["Written answers, in the files saved here (staff mark them by hand):"]
    for question in questions:
        if places := " and ".join(each.file for each in writings if each.answers.get(question)):
            lines.append(f"✓ {question} · answered in {places}, which you must submit")
        else:
            where = f'under "## {question}", in the notebook or in {ANSWERS_FILE}'
            lines.append(f"· {question} · still empty. Write {where}.")
    return "\n".join(lines + locked)
